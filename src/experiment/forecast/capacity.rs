//! Memory capacity (Jaeger, 2001): how much of a past noise can be read from the state.

use ndarray::Array1;

use crate::{
    Result, Undefined,
    experiment::{
        Sheet,
        reservoir::{Quality, Runner},
    },
    figure::{Figure, Note, Unit},
    math::{moments::Moments, random::Stream, ridge::solve_from},
    readout::{
        regression::{Errors, Features, Readout, Regression, Target},
        task::Job,
    },
    reservoir::Signal,
};

/// No more than the shortest warm-up, from which the oldest inputs are taken.
const LAGS: usize = 200;
/// The capacity grows as the penalty falls, so the penalty is part of its definition.
const PENALTY: f64 = 1e-8;
/// A last lag with a squared correlation over this shows that the memory goes on past it.
const UNFINISHED: f64 = 0.05;

/// How far back a reservoir remembers its first input, when that is noise and any others are at rest.
#[derive(Debug, Clone)]
pub struct Capacity {
    /// The sum of the curve: about how many past values it holds.
    pub total: Figure,
    /// At each lag from 1, the squared correlation between the past input and its readout.
    pub curve: Array1<f64>,
}

impl Capacity {
    pub(super) async fn measure(runner: &Runner<'_>, seed: u32, quality: Quality) -> Result<Self> {
        let (units, width) = (runner.weights.units(), runner.weights.inputs());
        let (fitted, held_out, lags) = match quality {
            Quality::Estimate => ((6 * units).max(1500), 500, LAGS / 2),
            Quality::Settled => ((8 * units).max(10_000), 2000, LAGS),
        };
        let (washout, mut stream) = (runner.warm_up, Stream::new(seed, "memory noise"));
        let (split, rows) = (washout + fitted, washout + fitted + held_out);
        let mut values = vec![0.0; rows * width];
        values
            .iter_mut()
            .step_by(width)
            .for_each(|value| *value = (3_f64.sqrt() * stream.symmetric()) as f32);
        let noise = &Signal { values, width, trials: vec![0..rows; 1], washout };

        let targets = (1..=lags as isize).map(|lag| Target { column: 0, offset: -lag }).collect();
        let regression = Regression { features: Features::State, targets };
        let moments: Moments = runner.sum(noise, 0..split, Job::Fit(regression.clone())).await?;
        let figure = |value| Figure::new("Memory capacity", Unit::None, value).headline();
        // A large reservoir's sums may round by more than the penalty.
        let mut penalties =
            std::iter::successors(Some(PENALTY), |penalty| Some(10.0 * penalty)).take(4);
        let Some(map) = penalties.find_map(|penalty| solve_from(&moments, 0, penalty)) else {
            return Ok(Self {
                total: figure(Err(Undefined::new("singular. The states are too much alike"))),
                curve: Array1::zeros(0),
            });
        };
        let job = Job::Errors {
            regression,
            readout: Readout::stacked([map.as_ref()]).into(),
            keeps: false,
        };
        let errors: Errors = runner.sum(noise, split..rows, job).await?;
        let curve = Array1::from_iter(errors.outputs.iter().map(|lag| lag.squared_correlation()));
        let caveat = (curve[lags - 1] > UNFINISHED).then(|| {
            Note::new("memory", format!("This reservoir remembers more than {lags} steps back, and its memory capacity counts only those."))
        });
        Ok(Self { total: figure(Ok(curve.sum())).with_caveats(caveat), curve })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.show("memory_capacity", &self.total);
        sheet.series("memory_curve", self.curve.iter().copied());
    }
}
