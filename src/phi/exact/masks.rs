//! Sets of units, as bit masks.

use std::iter::successors;

pub(super) fn size(set: usize) -> usize {
    set.count_ones() as usize
}

/// The units of a set, from the first.
pub(crate) fn bits(set: usize) -> impl Iterator<Item = usize> + Clone {
    let rests = successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Every subset of a set, in rising order from the empty one. The n-th is `expand(n, set)`.
pub(super) fn subsets(set: usize) -> impl Iterator<Item = usize> + Clone {
    successors(Some(0), move |&last: &usize| (last != set).then(|| last.wrapping_sub(set) & set))
}

/// Spreads the low bits of `packed` over the units of a set.
pub(crate) fn expand(packed: usize, set: usize) -> usize {
    bits(set).enumerate().map(|(place, unit)| (packed >> place & 1) << unit).sum()
}

/// Gathers the bits of a set's units at the low end.
pub(super) fn compress(spread: usize, set: usize) -> usize {
    bits(set).enumerate().map(|(place, unit)| (spread >> unit & 1) << place).sum()
}
