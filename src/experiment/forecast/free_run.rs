//! A free run: the reservoir is fed its own forecasts, and goes on unaided.

use std::array::from_fn;

use faer::MatRef;
use ndarray::Array2;

use super::{predictions::Predictions, problem::Problem, simulated::LORENZ_EXPONENT};
use crate::{
    Measured, Result, Undefined,
    error::measured,
    experiment::{Sheet, reservoir::Runner},
    figure::{Bound, Censored, Figure, Note, Unit, Value},
    math::{
        simd::Lanes,
        statistics::{Sorted, argsort},
    },
    readout::regression::Readout,
    reservoir::{
        Segmentation, Span, Tape,
        cpu::{STEPS_BETWEEN_PAUSES, State},
    },
    wording::grouped,
};

const STARTS: usize = 10;
const MAX_STEPS: usize = 2000;
/// A run is valid until its RMS error, in standardized units, passes this.
const TOLERANCE: f64 = 0.4;
/// A forecast so many standard deviations from the mean has diverged, unless the data go nearly as far.
const DIVERGED: f64 = 10.0;

/// How long a reservoir follows the test part unaided.
#[derive(Debug, Clone)]
pub struct FreeRun {
    /// The median over ten starts.
    pub valid_steps: Figure,
    /// The same in Lyapunov times, for the Lorenz attractor.
    pub lyapunov_times: Option<Figure>,
    /// The run whose valid steps are nearest the median, and their number.
    pub typical: Option<(Predictions, usize)>,
}

/// For each input, its place among the targets.
pub(super) fn feedback(problem: &Problem) -> Measured<Vec<usize>> {
    let places = problem.columns.feedback().filter(|_| problem.horizon == 1);
    places.ok_or(Undefined::new("only a reservoir that forecasts all of its inputs, one row ahead, can be fed its own forecasts"))
}

impl FreeRun {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        problem: &Problem,
        readout: &Readout,
        is_lorenz: bool,
    ) -> Result<Self> {
        let found = measured(Runs::new(runner, problem, readout).await)?;
        let figure = |label, unit, scale: f64| {
            let value = found.as_ref().map(|runs| runs.median(scale)).map_err(Clone::clone);
            Figure::new(label, unit, value).headline()
        };
        let caveat = found.as_ref().ok().and_then(|runs| runs.divergence(problem));
        Ok(Self {
            valid_steps: figure("Free run, valid for", Unit::Steps, 1.0).with_caveats(caveat),
            lyapunov_times: is_lorenz
                .then(|| figure("Free run, valid for", Unit::LyapunovTimes, LORENZ_EXPONENT)),
            typical: found.ok().map(|runs| runs.typical(problem)),
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.show("valid_steps", &self.valid_steps);
        sheet.status("valid_steps_status", &self.valid_steps);
        if let Some(times) = &self.lyapunov_times {
            sheet.record("lyapunov_times", times);
            times.number().iter().for_each(|_| sheet.line("  which is", times.to_string()));
        }
    }
}

/// Free runs from starts that are spread over the test part.
struct Runs {
    starts: Vec<Span>,
    /// Each one's standardized forecasts, step by step.
    forecasts: Vec<Array2<f64>>,
    /// Each one's valid steps. One that never failed has infinitely many.
    valid: Vec<f64>,
    steps: usize,
}

impl Runs {
    async fn new(runner: &Runner<'_>, problem: &Problem, readout: &Readout) -> Result<Self> {
        let feedback = feedback(problem)?;
        let longest = Tape::from(&problem.signal)
            .spans(problem.test.clone())
            .iter()
            .map(|span| span.positions.len())
            .max();
        let steps = (longest.unwrap_or(0) / 2).min(MAX_STEPS);
        let spans = Tape::Signal { signal: &problem.signal, ahead: steps }
            .spans(problem.test.start..problem.test.end - steps);
        let rows = Vec::from_iter(
            spans.iter().flat_map(|span| span.positions.clone().map(|row| (row, span.trial))),
        );
        if steps == 0 || !problem.has_truth() {
            Err(Undefined::new("the signal has too little to compare it with"))?;
        }
        let starts = Vec::from_iter(
            (0..STARTS)
                .map(|start| rows[(rows.len() - 1) * start / (STARTS - 1)])
                .map(|(row, trial)| Span { positions: row..row + 1, trial }),
        );
        let forecasts = run(runner, problem, readout, &feedback, &starts, steps).await?;

        let valid = starts.iter().zip(&forecasts).map(|(start, forecasts)| {
            let is_wrong = |step: &usize| {
                let pairs = problem.truth(start.positions.end + step).zip(forecasts.row(*step));
                pairs.map(|(truth, forecast)| (truth - forecast).powi(2)).sum::<f64>()
                    > TOLERANCE.powi(2) * forecasts.ncols() as f64
            };
            (0..steps).find(is_wrong).map_or(f64::INFINITY, |step| step as f64)
        });
        Ok(Self { valid: valid.collect(), starts, forecasts, steps })
    }

    fn median(&self, scale: f64) -> Value {
        let median = |cap: f64| {
            Sorted::new(self.valid.iter().map(|steps| steps.min(cap)))
                .expect("there are starts")
                .median()
        };
        if median(f64::INFINITY).is_finite() {
            return (scale * median(f64::INFINITY)).into();
        }
        let least = (scale * median(self.steps as f64)).floor();
        Value::Censored(Censored {
            bound: Bound::AtLeast(least),
            words: format!("{} or more", grouped(least as usize)),
            reason: Some("it was still valid where the comparison ended".into()),
        })
    }

    fn divergence(&self, problem: &Problem) -> Option<Note> {
        let steps = Vec::from_iter(
            self.forecasts.iter().filter_map(|forecasts| diverged_at(forecasts, problem)),
        );
        let text = format!(
            "The free run diverged from {} of its {STARTS} starts, first at step {}: its forecasts left the \
             range of the data by far. The readout was fitted on true inputs only, and magnifies its own \
             errors. A larger lambda or a smaller rho may steady it.",
            steps.len(),
            grouped(*steps.iter().min()?)
        );
        Some(Note::new("free run", text))
    }

    fn typical(mut self, problem: &Problem) -> (Predictions, usize) {
        let place = argsort(&self.valid)[STARTS / 2];
        (
            restored(self.forecasts.swap_remove(place), self.starts[place].positions.end, problem),
            self.valid[place].min(self.steps as f64) as usize,
        )
    }
}

/// A free run from the series's last row, and a note if it diverged.
pub(super) async fn beyond(
    runner: &Runner<'_>,
    problem: &Problem,
    readout: &Readout,
    steps: usize,
) -> Result<(Predictions, Option<Note>)> {
    let (end, trial) = (problem.signal.rows(), problem.signal.trials.len() - 1);
    let start = [Span { positions: end - 1..end, trial }];
    let forecasts =
        run(runner, problem, readout, &feedback(problem)?, &start, steps).await?.remove(0);
    let note = diverged_at(&forecasts, problem).map(|step| {
        let text = format!("The forecasts past the end diverged at step {}: they left the range of the data by far.", grouped(step));
        Note::new("free run", text)
    });
    Ok((restored(forecasts, end, problem), note))
}

/// Each start's standardized forecasts. There are at most 16 starts.
async fn run(
    runner: &Runner<'_>,
    problem: &Problem,
    readout: &Readout,
    feedback: &[usize],
    starts: &[Span],
    steps: usize,
) -> Result<Vec<Array2<f64>>> {
    let segments =
        Segmentation::of((&problem.signal).into(), starts.to_vec(), runner.warm_up).whole();
    let mut state = State::new(&runner.weights);
    let mut forecasts = vec![Array2::zeros((steps, readout.outputs())); starts.len()];
    let column =
        |outputs: MatRef<f64>, target: usize| Lanes(from_fn(|lane| outputs[(lane, target)] as f32));
    for step in segments.steps().start..=steps as isize {
        if step % STEPS_BETWEEN_PAUSES == 0 {
            runner.context.control.pause().await?;
        }
        if step <= 0 {
            state.follow(&segments, 0, step);
            continue;
        }
        let outputs = readout.apply(state.features());
        for (lane, own) in forecasts.iter_mut().enumerate() {
            own.row_mut(step as usize - 1)
                .iter_mut()
                .zip(outputs.row(lane).iter())
                .for_each(|(slot, value)| *slot = *value);
        }
        state.feed(|input| column(outputs.as_ref(), feedback[input]));
    }
    Ok(forecasts)
}

/// The step, from 1, at which some standardized forecasts diverge.
fn diverged_at(forecasts: &Array2<f64>, problem: &Problem) -> Option<usize> {
    let limit = DIVERGED.max(2.0 * problem.extreme);
    forecasts
        .iter()
        .position(|value| value.abs() > limit)
        .map(|place| place / forecasts.ncols() + 1)
}

fn restored(mut values: Array2<f64>, first_row: usize, problem: &Problem) -> Predictions {
    let columns = &problem.columns;
    values.indexed_iter_mut().for_each(|((_, target), value)| {
        *value = columns.restored(columns.targets[target], *value)
    });
    Predictions { rows: (first_row..first_row + values.nrows()).collect(), values }
}
