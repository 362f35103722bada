//! A mechanism's purview: the units on one side for which its weakest partition loses most.
//!
//! Some units' chances are scored, the *targets*, and others are their inputs, the *sources*. For an
//! effect the purview is the targets, and for a cause the mechanism is. Once the sources are split, each
//! target chooses its part on its own, at a price for each pair that it cuts (Dinkelbach, 1967). So only
//! the splits are searched, and most of them are ruled out by a bound.

use super::{
    Candidate, MAX_STRUCTURE_UNITS, Side, ZERO,
    candidate::{Specified, joint, mean_joint, specified_causes, specified_effects},
    greatest,
    masks::{bits, compress, expand, size, subsets},
    repertoires::Repertoires,
    slack,
};

/// A number for each target, with zeros after the last.
type Targets = [f64; MAX_STRUCTURE_UNITS];

/// Some units in a state, and what the mechanism's weakest partition loses of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Purview {
    pub units: usize,
    pub state: usize,
    pub phi: f64,
}

/// Those that tie for the greatest φ. There is none if that is 0.
pub(super) fn purviews(
    candidate: &Candidate,
    tables: &Repertoires,
    mechanism: usize,
    side: Side,
) -> Vec<Purview> {
    let (present, all) = (candidate.state, candidate.all());
    let next = |unit, state| [0, 1].map(|value| tables.effect(unit, value, mechanism, state).0);
    let states = Vec::from_iter(subsets(mechanism));
    let usual = match side {
        Side::Effect => marginals(mean_joint(candidate.units(), states.len(), |unit, place| {
            next(unit, states[place])
        })),
        Side::Cause => Vec::new(),
    };

    let (mut found, mut best, mut search) = (Vec::new(), ZERO, Search::default());
    // Small purviews come first. They are quick, and the best so far cuts the others' searches short.
    for units in (1..=candidate.units())
        .flat_map(|count| (1..=all).filter(move |&units| size(units) == count))
    {
        let tied = match side {
            Side::Effect => specified_effects(
                &joint(bits(units).map(|unit| next(unit, present))),
                &usual[units],
            ),
            Side::Cause => {
                let likelihood =
                    |past| bits(mechanism).map(|unit| tables.cause(unit, units, past).0).product();
                specified_causes(&Vec::from_iter(subsets(units).map(likelihood)))
            }
        };
        for Specified { state, selectivity } in tied {
            let state = expand(state, units);
            let (sources, targets) =
                if side == Side::Effect { (mechanism, units) } else { (units, mechanism) };
            let log = |target: usize, kept| match side {
                Side::Effect => tables.effect(target, state >> target & 1, kept, present).1,
                Side::Cause => tables.cause(target, kept, state).1,
            };
            let losses = |kept| {
                let mut losses = Targets::default();
                for (loss, target) in losses.iter_mut().zip(bits(targets)) {
                    *loss = selectivity * (log(target, sources) - log(target, kept));
                }
                losses
            };
            // No partition's φ is above that of the one that cuts everything.
            let floor = best - slack(best);
            if losses(0).iter().sum::<f64>() >= floor {
                search.begin(side, size(targets), subsets(sources).map(losses));
                let phi = search.weakest(floor.max(ZERO));
                best = best.max(phi.unwrap_or(0.0));
                found.extend(phi.map(|phi| Purview { units, state, phi }));
            }
        }
    }
    greatest(found, |purview| purview.phi)
}

/// For each set of units, the distribution over its own states.
fn marginals(whole: Vec<f64>) -> Vec<Vec<f64>> {
    let all = whole.len() - 1;
    let mut marginals = vec![Vec::new(); all];
    marginals.push(whole);
    for units in (1..all).rev() {
        let lacking = 1 << units.trailing_ones();
        let step = compress(lacking, units | lacking);
        let pairs = marginals[units | lacking].chunks(2 * step);
        marginals[units] =
            pairs.flat_map(|pair| (0..step).map(move |low| pair[low] + pair[step + low])).collect();
    }
    marginals
}

/// The search for one mechanism's and one purview's weakest partition. Sets are of the sources.
#[derive(Default)]
struct Search {
    is_cause: bool,
    targets: usize,
    /// By the set that a target keeps: its loss, that less the price of its cut pairs, and the least of
    /// the latter over the subsets.
    losses: Vec<Targets>,
    costs: Vec<Targets>,
    bounds: Vec<Targets>,
    /// The parts of the split that is being made.
    parts: Vec<usize>,
    /// The least cost so far, and the set that each target keeps for it.
    best: (f64, [usize; MAX_STRUCTURE_UNITS]),
}

fn least(a: &Targets, b: &Targets) -> Targets {
    std::array::from_fn(|target| if a[target] < b[target] { a[target] } else { b[target] })
}

impl Search {
    fn begin(&mut self, side: Side, targets: usize, losses: impl Iterator<Item = Targets>) {
        (self.is_cause, self.targets) = (side == Side::Cause, targets);
        self.losses.clear();
        self.losses.extend(losses);
    }

    /// The weakest partition's loss, unless that is sure to be under `floor`.
    fn weakest(&mut self, floor: f64) -> Option<f64> {
        let all = self.losses.len() - 1;
        let most_pairs = (size(all) * self.targets) as f64;
        let (mut loss, mut pairs) = (self.losses[0].iter().sum::<f64>(), most_pairs);
        // A mechanism of one unit cannot be split, so it can only lose everything.
        let mut may_fall = if self.is_cause { self.targets > 1 } else { all > 1 };
        while may_fall && loss / pairs * most_pairs >= floor {
            // A little over the ratio, so that of the partitions that tie, the one with most pairs wins.
            let ratio = loss / pairs;
            self.price(ratio + slack(ratio) / 2.0);
            self.best.0 = 0.0;
            self.split(all, self.costs[0]);
            if self.best.0 == 0.0 {
                break;
            }
            let kept = &self.best.1[..self.targets];
            loss = kept.iter().enumerate().map(|(target, &kept)| self.losses[kept][target]).sum();
            pairs = kept.iter().map(|&kept| size(all & !kept)).sum::<usize>() as f64;
            may_fall = loss / pairs < ratio - slack(ratio);
        }
        (loss >= floor).then_some(loss)
    }

    fn price(&mut self, price: f64) {
        let all = self.losses.len() - 1;
        let prices: Targets =
            std::array::from_fn(|target| if target < self.targets { price } else { 0.0 });
        self.costs.clear();
        self.bounds.clear();
        for (kept, losses) in self.losses.iter().enumerate() {
            let cut = size(all & !kept) as f64;
            let costs: Targets =
                std::array::from_fn(|target| losses[target] - cut * prices[target]);
            self.bounds.push(
                bits(kept)
                    .fold(costs, |bound, source| least(&bound, &self.bounds[kept ^ 1 << source])),
            );
            self.costs.push(costs);
        }
    }

    /// Tries every split of the sources that are `left`. `so_far` has each target's least cost yet.
    fn split(&mut self, left: usize, so_far: Targets) {
        if least(&so_far, &self.bounds[left]).iter().sum::<f64>() >= self.best.0 {
            return;
        }
        if left == 0 {
            return self.assign();
        }
        let first = left.isolate_lowest_one();
        for part in subsets(left ^ first).map(|others| first | others) {
            // An effect's mechanism may stay whole only if it gets nothing, which any split allows too.
            if self.is_cause || part != self.losses.len() - 1 {
                self.parts.push(part);
                self.split(left ^ part, least(&so_far, &self.costs[part]));
                self.parts.pop();
            }
        }
    }

    /// Gives each target the best part of a finished split, or none.
    fn assign(&mut self) {
        let cost = |target: usize, kept: usize| self.costs[kept][target];
        let best_but = |target, barred| {
            let allowed = self.parts.iter().copied().filter(|&part| part != barred);
            allowed.fold(
                0,
                |best, part| if cost(target, part) < cost(target, best) { part } else { best },
            )
        };
        let mut kept = [0; MAX_STRUCTURE_UNITS];
        (0..self.targets).for_each(|target| kept[target] = best_but(target, 0));
        let shared = kept[0];
        if self.is_cause && shared != 0 && kept[..self.targets].iter().all(|&part| part == shared) {
            // The mechanism would stay whole, so the unit that minds it least goes elsewhere.
            let regret = |target| cost(target, best_but(target, shared)) - cost(target, shared);
            let mover = (0..self.targets)
                .min_by(|&a, &b| regret(a).total_cmp(&regret(b)))
                .expect("there is a target");
            kept[mover] = best_but(mover, shared);
        }
        let total = (0..self.targets).map(|target| cost(target, kept[target])).sum();
        if total < self.best.0 {
            self.best = (total, kept);
        }
    }
}
