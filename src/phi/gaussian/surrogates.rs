//! Three ways to make data like a recording's, in which no part acts on another.

use std::{collections::VecDeque, ops::Range};

use faer::{Accum, Mat, MatMut, MatRef, Par, linalg::matmul::matmul};

use super::{
    blocks::{Errors, all_of},
    dynamics::Dynamics,
    fit::{apart, by_parts},
    lagged::Lagged,
    sample::Sample,
};
use crate::{
    Control, Measured, Result,
    math::{parallel::in_stage, radius::spectral_radius, random::Stream},
    phi::Partition,
};

/// No part is rotated by less than one in this many of the transitions.
const LEAST_TURN: usize = 20;
/// The runs by which a simulation's weights are corrected.
const REFITS: usize = 20;

/// The nearest model with no weight across the cut, run on its own residuals. Each row of those
/// keeps its place and takes a random sign, which keeps shared noise and shared bursts.
pub(super) struct Simulation<'a> {
    sample: &'a Sample<'a>,
    /// A column for each variable, over the past as it lies in memory: the earliest row first.
    weights: Mat<f64>,
    /// A column for each step.
    residuals: Mat<f64>,
}

impl<'a> Simulation<'a> {
    pub(super) async fn new(
        sample: &'a Sample<'a>,
        partition: &Partition,
        stream: &mut Stream,
        control: &dyn Control,
    ) -> Result<Self> {
        let (steps, n, order) = (sample.at(1, sample.order), sample.variables(), sample.order);
        let lagged = steps.lagged();
        let standard = Dynamics::rough(&lagged)?.cut_weights(partition)?;
        let weights = Mat::from_fn(n, order * n, |to, from| {
            standard[(to, from)] * (lagged.present()[(to, to)] / lagged.past()[(from, from)]).sqrt()
        });
        let residuals = steps.residuals(weights.as_ref()).transpose().to_owned();

        // A fit forgets faster than what it is fitted to. Fits to its own runs show by how much, and
        // that is given back, as in Kilian's bootstrap after the bootstrap.
        let weights = bounded(weights);
        let trial = Self { sample, weights: as_in_memory(&weights), residuals };
        let refit = |mut own: Stream| {
            let fits = apart(&trial.at_lag(1, &mut own), partition)?;
            Ok(by_parts(partition, order, |part| fits[part].weights.clone()))
        };
        let streams = Vec::from_iter((0..REFITS).map(|_| stream.fork()));
        let refits = all_of(in_stage(control, "fitting the surrogates", streams, refit).await?)?;
        let corrected = refits.iter().fold(&weights * 2.0, |sum, own| sum - own / REFITS as f64);
        Ok(Self { weights: as_in_memory(&bounded(corrected)), ..trial })
    }

    pub(super) fn draw(&self, stream: &mut Stream) -> Lagged {
        self.at_lag(self.sample.lag, stream)
    }

    /// Each stretch begins as the recording's does.
    fn at_lag(&self, lag: usize, stream: &mut Stream) -> Lagged {
        let (sample, (past, n)) = (self.sample, self.weights.shape());
        let (mut values, mut stretches) = (Vec::new(), Vec::new());
        values.reserve_exact(n * (self.residuals.ncols() + sample.runs.len() * sample.order));
        let mut steps = 0..self.residuals.ncols();
        for run in &sample.runs {
            let (first, start) = (run.start - sample.reach(), values.len() / n);
            (first..first + sample.order)
                .for_each(|row| values.extend(sample.values.row(row).iter()));
            for step in steps.by_ref().take(run.end - first - sample.order) {
                let (known, sign) = (values.len(), stream.sign());
                for (to, noise) in self.residuals.col_as_slice(step).iter().enumerate() {
                    let expected = dot(self.weights.col_as_slice(to), &values[known - past..known]);
                    values.push(expected + sign * noise);
                }
            }
            stretches.push(start..values.len() / n);
        }
        let values = MatRef::from_row_major_slice(&values, values.len() / n, n);
        Sample::new(values, stretches, lag, sample.order).lagged()
    }
}

/// Cutting a model can leave one that grows without bound. It is damped until it does not.
fn bounded(weights: Mat<f64>) -> Mat<f64> {
    let (n, size) = weights.shape();
    let radius = spectral_radius(size, |past, next| {
        let own = MatMut::from_column_major_slice_mut(&mut next[..n], n, 1);
        let column = MatRef::from_column_major_slice(past, size, 1);
        matmul(own, Accum::Replace, &weights, column, 1.0, Par::Seq);
        next[n..].copy_from_slice(&past[..size - n]);
    });
    let damping = radius.map_or(1.0, |radius| radius.max(1.0).recip());
    Mat::from_fn(n, size, |to, from| weights[(to, from)] * damping.powi((from / n) as i32 + 1))
}

fn as_in_memory(weights: &Mat<f64>) -> Mat<f64> {
    let (n, size) = weights.shape();
    Mat::from_fn(size, n, |place, to| weights[(to, size - n - place / n * n + place % n)])
}

/// The library's product would allocate at each of a simulation's millions of small steps.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

/// Each part's transitions, rotated in time against the first's. All within a part is kept, however
/// slow, where a fitted model would forget too fast.
pub(super) fn rotated(sample: &Sample, partition: &Partition, stream: &mut Stream) -> Lagged {
    let (count, reach) = (sample.count(), sample.reach());
    let least = count / LEAST_TURN;
    let mut turn = || least + stream.below((count - 2 * least) as u32) as usize;
    let turns = (0..partition.parts().len()).map(|part| if part == 0 { 0 } else { turn() });
    let mut queues = Vec::from_iter(turns.map(|turn| turned(&sample.runs, turn)));

    // Each piece is unbroken in every part. It has a length, and each part's first row.
    let mut pieces = Vec::<(usize, Vec<usize>)>::new();
    while let Some(length) = queues.iter().filter_map(|runs| Some(runs.front()?.len())).min() {
        let firsts = queues.iter_mut().map(|runs| take(runs, length).start - reach);
        pieces.push((reach + length, firsts.collect()));
    }
    let rows = pieces.iter().map(|(length, _)| length).sum();
    let (mut values, mut stretches) = (Mat::zeros(rows, sample.variables()), Vec::new());
    let (labels, mut start) = (partition.labels(), 0);
    for (length, firsts) in pieces {
        for (variable, &part) in labels.iter().enumerate() {
            let source = sample.values.col(variable).subrows(firsts[part], length);
            values.col_mut(variable).subrows_mut(start, length).copy_from(source);
        }
        stretches.push(start..start + length);
        start += length;
    }
    Sample::new(values.as_ref(), stretches, sample.lag, sample.order).lagged()
}

/// The runs, with their first `turn` rows moved to the end.
fn turned(runs: &[Range<usize>], mut turn: usize) -> VecDeque<Range<usize>> {
    let mut runs = VecDeque::from_iter(runs.iter().cloned());
    while turn > 0 {
        let moved = take(&mut runs, turn);
        turn -= moved.len();
        runs.push_back(moved);
    }
    runs
}

/// At most so many rows, off the first run.
fn take(runs: &mut VecDeque<Range<usize>>, rows: usize) -> Range<usize> {
    let taken = runs[0].start..runs[0].end.min(runs[0].start + rows);
    runs[0].start = taken.end;
    if runs[0].is_empty() {
        runs.pop_front();
    }
    taken
}

/// For a long recording: each part's own weights, plus the blocks' errors under random signs. No
/// row is read again.
pub(super) struct Flips<'a> {
    lagged: &'a Lagged,
    errors: &'a Errors,
    /// The covariance of the whitened past with the present, if each part went by its own past.
    uncoupled: Mat<f64>,
}

impl<'a> Flips<'a> {
    pub(super) fn new(
        lagged: &'a Lagged,
        errors: &'a Errors,
        partition: &Partition,
    ) -> Measured<Self> {
        let fits = apart(lagged, partition)?;
        let weights = by_parts(partition, lagged.order(), |part| fits[part].weights.clone());
        let uncoupled = errors.fit.past.lower().transpose() * weights.transpose();
        Ok(Self { lagged, errors, uncoupled })
    }

    pub(super) fn draw(&self, stream: &mut Stream) -> Lagged {
        let (fit, mut whitened) = (&self.errors.fit, self.uncoupled.clone());
        for share in &self.errors.shares {
            if stream.sign() < 0.0 { whitened -= share } else { whitened += share }
        }
        let noise = fit.noise.lower() * fit.noise.lower().transpose();
        let present = whitened.transpose() * &whitened + noise;
        Lagged::new(self.lagged.past(), (fit.past.lower() * whitened).as_ref(), present.as_ref())
    }
}
