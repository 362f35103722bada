//! Relations among distinctions, summed and counted without being listed.

use super::{
    Distinction,
    masks::{bits, compress, size},
};
use crate::math::statistics::argsort;

/// A distinction's cause and its effect as sets of unit-states: the units that are off, then those on.
fn unit_states(distinction: &Distinction, units: usize) -> [usize; 2] {
    distinction.purviews.map(|own| own.units & !own.state | (own.units & own.state) << units)
}

impl Distinction {
    /// The unit-states in its cause or its effect, in a system of so many units.
    pub(crate) fn support(&self, units: usize) -> usize {
        let [cause, effect] = unit_states(self, units);
        cause | effect
    }
}

/// The sum of all relations' φ.
pub(super) fn total_phi(distinctions: &[Distinction], units: usize) -> f64 {
    let sets = Vec::from_iter(distinctions.iter().map(|own| unit_states(own, units)));
    let falling = Vec::from_iter(
        distinctions
            .iter()
            .zip(&sets)
            .map(|(own, [cause, effect])| -own.phi / size(cause | effect) as f64),
    );
    // For each unit-state, 2 to the power of the stronger distinctions that have it.
    let (mut total, mut choices) = (0.0, vec![1.0; 2 * units]);
    for place in argsort(&falling) {
        let ([cause, effect], share) = (sets[place], -falling[place]);
        total += share * size(cause & effect) as f64;
        for unit_state in bits(cause | effect) {
            total += share * (choices[unit_state] - 1.0);
            choices[unit_state] *= 2.0;
        }
    }
    total
}

/// How many relations there are, by inclusion and exclusion over what they share. It is exact up to 2⁵³.
pub(super) fn count(distinctions: &[Distinction], units: usize) -> f64 {
    let sets = Vec::from_iter(distinctions.iter().map(|own| unit_states(own, units)));
    let used = sets.iter().fold(0, |used, [cause, effect]| used | cause | effect);
    // For each set of unit-states, how many distinctions have all of it.
    let mut holders = vec![0u16; 1 << size(used)];
    sets.iter().for_each(|[cause, effect]| holders[compress(cause | effect, used)] += 1);
    for bit in 0..size(used) {
        for pair in holders.chunks_exact_mut(2 << bit) {
            let (without, with) = pair.split_at_mut(1 << bit);
            without.iter_mut().zip(with).for_each(|(without, with)| *without += *with);
        }
    }
    // The signs are summed first, as whole numbers, so that nothing large cancels.
    let mut signs = vec![0i32; distinctions.len() + 1];
    for (shared, &count) in holders.iter().enumerate().skip(1) {
        signs[usize::from(count)] += if size(shared) % 2 == 1 { 1 } else { -1 };
    }
    let groups = signs.iter().enumerate().filter(|(_, sign)| **sign != 0);
    let several: f64 = groups
        .map(|(count, &sign)| f64::from(sign) * (libm::exp2(count as f64) - count as f64 - 1.0))
        .sum();
    several + sets.iter().filter(|[cause, effect]| cause & effect != 0).count() as f64
}
