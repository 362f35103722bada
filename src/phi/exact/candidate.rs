//! Some units of a network in their present state, with the others as their background.

use faer::{Accum, Mat, Par, linalg::matmul::matmul};

use super::{
    Network, Side, ZERO, greatest,
    masks::{bits, compress, size, subsets},
};
use crate::{Error, Result};

/// How many states' distributions go into one matrix product.
const BATCH: usize = 256;
/// With fewer units, plain sums are done before a matrix product has been set up.
const MIN_PRODUCT_UNITS: usize = 8;

/// A candidate system. Its own units count from 0.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(super) state: usize,
    /// `[unit][state]`: the chances of being off and on next, with the background as it is.
    pub(super) effects: Vec<Vec<[f64; 2]>>,
    /// `[unit][past state]`: the chance of the unit's present value, over the background's likely pasts.
    pub(super) causes: Vec<Vec<f64>>,
}

/// A state that a mechanism picks out.
#[derive(Debug, Clone, Copy)]
pub(super) struct Specified {
    pub state: usize,
    pub selectivity: f64,
}

impl Candidate {
    pub(crate) fn new(network: &Network, units: usize, state: usize) -> Result<Self> {
        Ok(Self::given(network, units, state, &Self::likelihoods(network, state)?))
    }

    /// Each past state's chance of leading to the present one.
    pub(super) fn likelihoods(network: &Network, state: usize) -> Result<Vec<f64>> {
        let all = Vec::from_iter((0..1 << network.units()).map(|past| network.chance(past, state)));
        let is_reached = state < all.len() && all.iter().any(|&chance| chance > 0.0);
        is_reached
            .then_some(all)
            .ok_or(Error::Input("the state cannot be reached, so it has no causes".into()))
    }

    pub(super) fn given(
        network: &Network,
        units: usize,
        state: usize,
        likelihoods: &[f64],
    ) -> Self {
        let (background, total) =
            ((likelihoods.len() - 1) & !units, likelihoods.iter().sum::<f64>());
        let weight =
            |past: usize| subsets(units).map(|own| likelihoods[past | own]).sum::<f64>() / total;
        let pasts = Vec::from_iter(subsets(background).map(|past| (past, weight(past))));
        let effects = |unit: usize| {
            subsets(units).map(|own| network.chances[unit][own | state & background]).collect()
        };
        let causes = |unit: usize| {
            let (chances, value) = (&network.chances[unit], state >> unit & 1);
            let averaged = |own: usize| {
                pasts.iter().map(|&(past, weight)| weight * chances[own | past][value]).sum()
            };
            subsets(units).map(averaged).collect()
        };
        Self {
            state: compress(state, units),
            effects: bits(units).map(effects).collect(),
            causes: bits(units).map(causes).collect(),
        }
    }

    pub(crate) fn units(&self) -> usize {
        self.causes.len()
    }

    pub(super) fn all(&self) -> usize {
        (1 << self.units()) - 1
    }

    /// The system's own states on one side. Several may tie, and there is none if it specifies nothing.
    pub(super) fn specified(&self, side: Side) -> Vec<Specified> {
        let all = self.all();
        match side {
            Side::Cause => specified_causes(&Vec::from_iter(
                (0..=all).map(|past| self.causes.iter().map(|own| own[past]).product()),
            )),
            Side::Effect => {
                let now = joint(self.effects.iter().map(|own| own[self.state]));
                specified_effects(
                    &now,
                    &mean_joint(self.units(), all + 1, |unit, state| self.effects[unit][state]),
                )
            }
        }
    }

    /// `[unit][K]`: what the unit loses of a specified state when it keeps only the inputs in K.
    pub(super) fn losses(&self, side: Side, specified: Specified) -> Vec<Vec<f64>> {
        let of_unit = |unit: usize| {
            // A table by which inputs agree with the given state, so that the full set is that state.
            let (given, value) = match side {
                Side::Cause => (specified.state, 0),
                Side::Effect => (self.state, specified.state >> unit & 1),
            };
            let mut table = Vec::from_iter((0..=self.all()).map(|agreeing| {
                match (side, given ^ agreeing ^ self.all()) {
                    (Side::Cause, inputs) => self.causes[unit][inputs],
                    (Side::Effect, inputs) => self.effects[unit][inputs][value],
                }
            }));
            for input in 0..self.units() {
                for pair in table.chunks_exact_mut(2 << input) {
                    let (averaged, kept) = pair.split_at_mut(1 << input);
                    averaged
                        .iter_mut()
                        .zip(kept)
                        .for_each(|(other, kept)| *other = (*other + *kept) / 2.0);
                }
            }
            let whole = table[self.all()];
            table.iter().map(|chance| specified.selectivity * libm::log2(whole / chance)).collect()
        };
        (0..self.units()).map(of_unit).collect()
    }
}

/// The distribution over the states of some independent units.
pub(super) fn joint(units: impl IntoIterator<Item = [f64; 2]>) -> Vec<f64> {
    let mut chances = vec![1.0];
    for [off, on] in units {
        let known = chances.len();
        chances.extend_from_within(..);
        chances[..known].iter_mut().for_each(|chance| *chance *= off);
        chances[known..].iter_mut().for_each(|chance| *chance *= on);
    }
    chances
}

/// The mean of several [`joint`]s. Each is the outer product of its two halves', so their sum is one
/// matrix product.
pub(super) fn mean_joint(
    units: usize,
    count: usize,
    chances: impl Fn(usize, usize) -> [f64; 2],
) -> Vec<f64> {
    if units < MIN_PRODUCT_UNITS {
        let mut mean = vec![0.0; 1 << units];
        for state in 0..count {
            let own = joint((0..units).map(|unit| chances(unit, state)));
            mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / count as f64);
        }
        return mean;
    }
    let mut sum = Mat::<f64>::zeros(1 << (units / 2), 1 << units.div_ceil(2));
    for first in (0..count).step_by(BATCH) {
        let [low, high] = [0..units / 2, units / 2..units].map(|half| {
            let mut joints = Mat::<f64>::zeros(1 << half.len(), BATCH.min(count - first));
            for column in 0..joints.ncols() {
                let own = joint(half.clone().map(|unit| chances(unit, first + column)));
                joints.col_as_slice_mut(column).copy_from_slice(&own);
            }
            joints
        });
        matmul(&mut sum, Accum::Add, &low, high.transpose(), 1.0 / count as f64, Par::Seq);
    }
    (0..sum.ncols()).flat_map(|column| sum.col_as_slice(column)).copied().collect()
}

/// The effects of most intrinsic information, from each state's chance now and over all of the mechanism's states.
pub(super) fn specified_effects(now: &[f64], usual: &[f64]) -> Vec<Specified> {
    most_informative(now.iter().zip(usual).map(|(&now, usual)| (now, now / usual)))
}

/// The causes of most intrinsic information, from each state's chance of leading to the mechanism's.
pub(super) fn specified_causes(likelihoods: &[f64]) -> Vec<Specified> {
    let (total, count) = (likelihoods.iter().sum::<f64>(), likelihoods.len() as f64);
    most_informative(likelihoods.iter().map(|chance| (chance / total, count * chance / total)))
}

/// Each state comes with its selectivity, and the ratio whose logarithm is its informativeness.
fn most_informative(states: impl Iterator<Item = (f64, f64)>) -> Vec<Specified> {
    let (mut found, mut best) = (Vec::new(), ZERO);
    for (state, (selectivity, ratio)) in states.enumerate() {
        // log₂ x ≤ (x − 1) / ln 2, which spares most of the logarithms.
        if 1.5 * selectivity * (ratio - 1.0) >= best {
            let information = selectivity * libm::log2(ratio);
            best = best.max(information);
            found.extend(
                (information > ZERO).then_some((information, Specified { state, selectivity })),
            );
        }
    }
    greatest(found, |(information, _)| *information)
        .into_iter()
        .map(|(_, specified)| specified)
        .collect()
}

/// How many ordered pairs a part has with the rest of a set that holds it.
pub(super) fn pairs_with_rest(part: usize, set: usize) -> usize {
    size(part) * size(set & !part)
}
