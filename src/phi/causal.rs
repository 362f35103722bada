//! Causal integration: how much each part of a network acts on the other.
//!
//! One part keeps its state and its input, and the other is given the state of an unrelated moment.
//! The kept part's *share* is half the mean square of the change in its next activations, over their
//! variance. That is the total Sobol index of one part on the other, by Jansen's estimator (1999). A
//! cut's figure is the smaller of its two shares, since influence must run both ways, and causal
//! integration is the least figure among the cuts. Using the index so is phiscope's own idea.
//!
//! ```
//! use phiscope::phi::{Partition, causal::{Interventions, donor}};
//! use phiscope::{math::random::Stream, ndarray::Array2};
//!
//! // Two units. Each one's next activation is its own state plus half of the other's.
//! let step = |h: &Array2<f32>| Array2::from_shape_fn(h.dim(), |(unit, s)| h[(unit, s)] + h[(1 - unit, s)] / 2.0);
//! let (streams, mut random) = (16, Stream::new(0, "states"));
//! let mut interventions = Interventions::new(vec![Partition::halves(2)], streams);
//! for _ in 0..500 {
//!     let h = Array2::from_shape_simple_fn((2, streams), || random.normal() as f32);
//!     interventions.add(step(&h).view(), |_, swapped| {
//!         let from = |unit, stream| if swapped.contains(&unit) { donor(stream, streams) } else { stream };
//!         step(&Array2::from_shape_fn(h.dim(), |(unit, stream)| h[(unit, from(unit, stream))]))
//!     });
//! }
//! // The other unit gives 0.25 of a variance of 1.25.
//! assert!((interventions.finish()?.percent - 20.0).abs() < 1.5);
//! # Ok::<(), String>(())
//! ```

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::Partition;
use crate::{
    Measured, Undefined,
    math::statistics::{argsort, mean_interval},
};

/// A variance under this is the rounding of f32 activations.
const MIN_VARIANCE: f64 = 1e-12;
/// Unrelated moments differ by twice the variance. Under this share of that, they are not unrelated.
const MIN_UNRELATED: f64 = 0.2;

/// The stream whose state `stream` is given.
pub fn donor(stream: usize, streams: usize) -> usize {
    (stream + ((streams - 1) / 2).max(1)) % streams
}

/// What was found at the weakest cut.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Causal {
    /// Causal integration, in per cent.
    pub percent: f64,
    /// Its 95 % interval, from the spread between the streams.
    pub interval: [f64; 2],
    /// The place of that cut among those that were tried.
    pub cut: usize,
}

/// Sums over the moments of several streams: runs of one network that have nothing to do with each
/// other, such as far-apart stretches of its input.
#[derive(Debug, Clone)]
pub struct Interventions {
    cuts: Vec<Partition>,
    steps: usize,
    /// Units × streams: the sums of the activations, and of their squares.
    sums: Array2<f64>,
    squares: Array2<f64>,
    /// The squared differences between the streams' activations and their donors'.
    differences: f64,
    /// For each part of each cut, each stream's squared changes while that part was kept.
    changes: Array2<f64>,
}

impl Interventions {
    /// # Panics
    /// Unless there are two streams or more, and one cut or more, each of the same units into two parts.
    pub fn new(cuts: Vec<Partition>, streams: usize) -> Self {
        let units = cuts[0].variables();
        assert!(
            streams > 1
                && cuts.iter().all(|cut| cut.parts().len() == 2 && cut.variables() == units)
        );
        let (sums, changes) =
            (Array2::zeros((units, streams)), Array2::zeros((2 * cuts.len(), streams)));
        Self { cuts, steps: 0, squares: sums.clone(), sums, differences: 0.0, changes }
    }

    /// The units that are swapped in each intervention: every cut's second part, and then its first.
    pub fn swaps(&self) -> impl Iterator<Item = &[usize]> {
        self.cuts.iter().flat_map(|cut| cut.parts().iter().rev().map(Vec::as_slice))
    }

    /// Adds one moment of each stream. `plain` has the next activations, units × streams. `step` is
    /// given an intervention's place among the [`swaps`](Self::swaps) and its units, and returns the
    /// next activations when those units have their [`donor`]'s state.
    pub fn add(
        &mut self,
        plain: ArrayView2<f32>,
        mut step: impl FnMut(usize, &[usize]) -> Array2<f32>,
    ) {
        let streams = self.sums.ncols();
        assert_eq!(plain.dim(), self.sums.dim());
        let plain = plain.as_standard_layout();
        let plain = values(&plain);
        let totals = self.sums.iter_mut().zip(&mut self.squares);
        for ((sum, square), &value) in totals.zip(plain) {
            *sum += f64::from(value);
            *square += f64::from(value).powi(2);
        }
        for unit in plain.chunks(streams) {
            let donors = unit.iter().cycle().skip(donor(0, streams));
            self.differences +=
                f64::from(unit.iter().zip(donors).map(|(a, b)| (a - b).powi(2)).sum::<f32>());
        }
        for (swap, mut changes) in self.changes.rows_mut().into_iter().enumerate() {
            let parts = self.cuts[swap / 2].parts();
            let after = step(swap, &parts[1 - swap % 2]);
            let after = after.as_standard_layout();
            for first in parts[swap % 2].iter().map(|unit| unit * streams) {
                let pairs = plain[first..][..streams].iter().zip(&values(&after)[first..]);
                changes
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(sum, (a, b))| *sum += f64::from(a - b).powi(2));
            }
        }
        self.steps += 1;
    }

    /// Adds the moments of other sums, of the same cuts and streams.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.steps += other.steps;
        self.sums += &other.sums;
        self.squares += &other.squares;
        self.differences += other.differences;
        self.changes += &other.changes;
    }

    /// What each stream adds to the least share, in no particular unit.
    pub(crate) fn by_stream(&self) -> Vec<f64> {
        let shares = Vec::from_iter((0..self.changes.nrows()).map(|swap| self.share(swap).0));
        self.changes.row(argsort(&shares)[0]).to_vec()
    }

    /// Causal integration over the moments so far.
    pub fn finish(&self) -> Measured<Causal> {
        let all = Vec::from_iter(0..self.sums.nrows());
        let spread: f64 = self.spreads(&all).iter().sum();
        if self.steps == 0 || spread <= MIN_VARIANCE * (self.steps * self.sums.len()) as f64 {
            return Err(Undefined::new(
                "the state never changes, so there is no other state to swap in",
            ));
        }
        if self.differences < MIN_UNRELATED * 2.0 * spread {
            return Err(Undefined::new(
                "the state is the same in far-apart stretches of the input, so there are no unrelated moments to swap",
            ));
        }
        let mut weakest = Causal { percent: f64::INFINITY, interval: [f64::INFINITY; 2], cut: 0 };
        for swap in 0..self.changes.nrows() {
            let (percent, ends) = self.share(swap);
            if percent < weakest.percent {
                (weakest.percent, weakest.cut) = (percent, swap / 2);
            }
            // Any share may be the least in truth.
            weakest.interval = [0, 1].map(|end| weakest.interval[end].min(ends[end]));
        }
        Ok(weakest)
    }

    /// For each stream, the squared deviations of some units from their means over all streams.
    fn spreads(&self, units: &[usize]) -> Vec<f64> {
        let (steps, streams) = (self.steps as f64, self.sums.ncols());
        let mut spreads = vec![0.0; streams];
        for &unit in units {
            let mean = self.sums.row(unit).sum() / (steps * streams as f64);
            for (stream, spread) in spreads.iter_mut().enumerate() {
                let (sum, square) = (self.sums[(unit, stream)], self.squares[(unit, stream)]);
                *spread += square - 2.0 * mean * sum + steps * mean * mean;
            }
        }
        spreads
    }

    /// The kept part's share in per cent, with its interval by the delta method. A stream moves the
    /// share both as itself and as a donor.
    fn share(&self, swap: usize) -> (f64, [f64; 2]) {
        let (changes, spreads) =
            (self.changes.row(swap), self.spreads(&self.cuts[swap / 2].parts()[swap % 2]));
        let streams = spreads.len();
        let [change, spread] =
            [changes.sum(), spreads.iter().sum()].map(|sum| sum / streams as f64);
        if change == 0.0 || spread <= 0.0 {
            return (0.0, [0.0; 2]);
        }
        let percent = 50.0 * change / spread;
        let influence = |receiver: usize| {
            let stream = donor(receiver, streams);
            percent * ((changes[stream] + changes[receiver]) / change - spreads[stream] / spread)
        };
        let ends = mean_interval(&Vec::from_iter((0..streams).map(influence)));
        (percent, ends.expect("there are two streams or more").map(|end| end.max(0.0)))
    }
}

fn values<'a>(array: &'a ndarray::CowArray<f32, ndarray::Ix2>) -> &'a [f32] {
    array.as_slice().expect("it is in standard layout")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;

    /// Four units whose states drift slowly and apart, and a linear step. Its shares are known.
    fn measure(weights: [[f32; 4]; 4], cuts: Vec<Partition>, seed: u32) -> Measured<Causal> {
        let (weights, mut random) = (ndarray::arr2(&weights), Stream::new(seed, "test"));
        let mut interventions = Interventions::new(cuts, 16);
        let mut h = Array2::from_shape_simple_fn((4, 16), || random.normal() as f32);
        let step = |h: &Array2<f32>| {
            Array2::from_shape_fn((4, 16), |(unit, s)| (&weights.row(unit) * &h.column(s)).sum())
        };
        for _ in 0..256 {
            h.mapv_inplace(|h| 0.96 * h + 0.28 * random.normal() as f32);
            interventions.add(step(&h).view(), |_, swapped| {
                let from =
                    |unit, stream| if swapped.contains(&unit) { donor(stream, 16) } else { stream };
                step(&Array2::from_shape_fn((4, 16), |(unit, stream)| {
                    h[(unit, from(unit, stream))]
                }))
            });
        }
        interventions.finish()
    }

    const COUPLED: [[f32; 4]; 4] =
        [[1., 1., 1., 0.], [1., 1., 0., 1.], [0.5, 0., 1., 1.], [0., 0.5, 1., 1.]];

    #[test]
    fn the_interval_covers_the_closed_form_on_slow_states() {
        // The halves' shares are 1/3 and 0.25/2.25. The other cut's are 1/3 and 1/2.25 on average.
        let cuts = || vec![Partition::by_label([0, 1, 0, 1]), Partition::halves(4)];
        let found = Vec::from_iter((0..200).map(|seed| measure(COUPLED, cuts(), seed).unwrap()));
        let truth = 100.0 / 9.0;
        let covered =
            found.iter().filter(|one| (one.interval[0]..one.interval[1]).contains(&truth));
        assert!((180..=199).contains(&covered.clone().count()), "{}", covered.count());
        assert!(found.iter().all(|one| one.cut == 1));
        assert!((found.iter().map(|one| one.percent).sum::<f64>() / 200.0 - truth).abs() < 0.3);
    }

    #[test]
    fn influence_must_run_both_ways() {
        let one_way = [COUPLED[0], COUPLED[1], [0., 0., 1., 1.], [0., 0., 1., -1.]];
        let found = measure(one_way, vec![Partition::halves(4)], 0);
        assert_eq!(found, Ok(Causal { percent: 0.0, interval: [0.0; 2], cut: 0 }));
        assert!(measure([[0.0; 4]; 4], vec![Partition::halves(4)], 0).is_err());
    }
}
