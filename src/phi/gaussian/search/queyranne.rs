//! Queyranne's algorithm, which minimizes a symmetric submodular function of sets. Kitazono, Kanai
//! and Oizumi applied it to Φ in Entropy 20, 2018.

use crate::math::statistics::argsort;

/// Which side of a cut each variable is on.
pub(super) type Sides = Vec<bool>;

/// A function f of sets, seen from a set W that starts empty and takes in one group at a time.
pub(super) trait Growing {
    /// f(W ∪ group) − f(W).
    fn gain(&self, group: usize) -> f64;
    fn take(&mut self, group: usize);
}

pub(super) trait SetFunction {
    fn start<'a>(&'a self, groups: &'a [Vec<usize>]) -> impl Growing + 'a;
}

/// Each round puts the groups in an order whose last two are a pendant pair: no cut between them is
/// less than the last alone. So that one is a candidate, and the two become one group.
pub(super) fn candidates(variables: usize, function: &impl SetFunction) -> Vec<Sides> {
    let mut groups: Vec<Vec<usize>> = (0..variables).map(|variable| vec![variable]).collect();
    let mut candidates = Vec::new();
    while groups.len() > 1 {
        let [before, last] = pendant_pair(&groups, function);
        candidates.push((0..variables).map(|variable| groups[last].contains(&variable)).collect());
        let joined = groups[last].clone();
        groups[before].extend(joined);
        groups.remove(last);
    }
    candidates
}

fn pendant_pair(groups: &[Vec<usize>], function: &impl SetFunction) -> [usize; 2] {
    let mut set = function.start(groups);
    let mut left: Vec<usize> = (0..groups.len()).collect();
    // Any group may be first. The largest's gain would cost the most to keep asking for.
    let mut latest = left.remove((0..groups.len()).max_by_key(|&g| groups[g].len()).unwrap_or(0));
    let mut alone: Vec<f64> = left.iter().map(|&group| set.gain(group)).collect();
    while left.len() > 1 {
        set.take(latest);
        let keys = left.iter().zip(&alone).map(|(&group, alone)| set.gain(group) - alone);
        let next = argsort(&Vec::from_iter(keys))[0];
        alone.remove(next);
        latest = left.remove(next);
    }
    [latest, left[0]]
}
