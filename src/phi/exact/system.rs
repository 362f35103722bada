//! System integrated information, φ_s: what the weakest partition of a system loses.
//!
//! Partitions are ranked by their loss for each ordered pair of units that they cut. They are far too
//! many to list, and need not be:
//!
//! 1. The least ratio is the lesser of the two sides' least ratios, so the sides are treated apart.
//! 2. Dinkelbach's iteration (1967) finds a least ratio by minimizing loss − r · pairs a few times.
//! 3. Fix O, the union of the parts whose outputs are cut. A part outside O keeps only itself. A part
//!    inside keeps itself, and either nothing else or all that is outside O. Parts then add up.
//! 4. So a dynamic programme over O's subsets finds its best split: 4ⁿ / 2 steps for all O.

use std::ops::Range;

use super::{
    Candidate, SIDES, ZERO,
    candidate::pairs_with_rest,
    greatest,
    masks::{bits, expand, size, subsets},
    slack,
};
use crate::{Control, Result, control::Part, math::parallel::in_stage};

const STAGE: &str = "cutting the system";
/// A search is shared among threads, and can be stopped, in pieces of about this many steps.
const PIECE: f64 = 4e6;
/// How many searches a side usually takes. Progress is reckoned by it.
const USUAL_ROUNDS: f64 = 2.0;

/// A partition, as what it leaves of each unit's inputs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cut {
    /// Each part, and the units whose outputs still reach it.
    pub parts: Vec<(usize, usize)>,
    pairs: usize,
    loss: f64,
}

/// What was found of a system.
#[derive(Debug, Clone)]
pub(crate) struct System {
    pub phi: f64,
    /// The pairs of a cause state and an effect state that give it, each with its weakest partition.
    /// There is none if the system specifies no cause or no effect.
    pub readings: Vec<([usize; 2], Cut)>,
    /// Whether several states were equally informative.
    pub had_tied_states: bool,
}

impl Cut {
    fn new(parts: Vec<(usize, usize)>, losses: &[Vec<f64>]) -> Self {
        let pairs =
            parts.iter().map(|&(part, kept)| size(part) * (losses.len() - size(kept))).sum();
        Self {
            loss: parts.iter().map(|&(part, kept)| loss_of(part, kept, losses)).sum(),
            parts,
            pairs,
        }
    }

    fn ratio(&self) -> f64 {
        if self.loss > ZERO { self.loss / self.pairs as f64 } else { 0.0 }
    }

    /// Of two that lose nothing, the one that changes less is the plainer reason.
    fn is_weaker_than(&self, other: &Self) -> bool {
        match (self.ratio(), other.ratio()) {
            (0.0, 0.0) => self.loss.abs() < other.loss.abs() - ZERO,
            (own, others) if (own - others).abs() <= slack(own) => self.pairs > other.pairs,
            (own, others) => own < others,
        }
    }
}

fn loss_of(part: usize, kept: usize, losses: &[Vec<f64>]) -> f64 {
    bits(part).map(|unit| losses[unit][kept]).sum()
}

/// Tied states go to those with the greater φ_s.
pub(crate) async fn evaluate(candidate: &Candidate, control: &dyn Control) -> Result<System> {
    let mut sides = [Vec::new(), Vec::new()];
    for (place, side) in SIDES.into_iter().enumerate() {
        let tied = candidate.specified(side);
        for (done, &specified) in tied.iter().enumerate() {
            let [start, end] =
                [done, done + 1].map(|done| (place as f64 + done as f64 / tied.len() as f64) / 2.0);
            let part = Part { whole: control, stage: STAGE, shares: start..end };
            part.pause().await?;
            sides[place]
                .push((specified.state, weakest(&candidate.losses(side, specified), &part).await?));
        }
    }
    let [causes, effects] = &sides;
    let both = causes.iter().flat_map(|cause| effects.iter().map(move |effect| (cause, effect)));
    let both = both.map(|((cause, a), (effect, b))| {
        ([*cause, *effect], if b.is_weaker_than(a) { b } else { a })
    });
    let phi_of = |cut: &Cut| if cut.loss > ZERO { cut.loss } else { 0.0 };
    let best = greatest(both.collect(), |(_, cut)| phi_of(cut));
    Ok(System {
        phi: best.first().map_or(0.0, |(_, cut)| phi_of(cut)),
        readings: best.into_iter().map(|(states, cut)| (states, cut.clone())).collect(),
        had_tied_states: causes.len() * effects.len() > 1,
    })
}

/// One side's weakest partition, or the first that is found to lose nothing.
async fn weakest(losses: &[Vec<f64>], control: &dyn Control) -> Result<Cut> {
    let all = (1 << losses.len()) - 1;
    if all == 1 {
        return Ok(Cut::new(vec![(1, 0)], losses));
    }
    // A cut in two, one way, is a good first guess. It also catches a system that is not strongly connected.
    let alone = Vec::from_iter((0..=all).map(|part| loss_of(part, part, losses)));
    let halves = (1..all).map(|part| {
        (part, Cut { parts: Vec::new(), pairs: pairs_with_rest(part, all), loss: alone[part] })
    });
    let (part, _) = halves
        .reduce(|best, next| if next.1.is_weaker_than(&best.1) { next } else { best })
        .expect("there are two units");
    let mut best = Cut::new(vec![(part, part), (all & !part, all)], losses);

    let mut round = 0.0;
    while best.ratio() > 0.0 {
        // A little over the ratio, so that of the partitions that tie, the one with most pairs wins.
        let priced = Priced::new(losses, &alone, best.ratio() + slack(best.ratio()) / 2.0);
        let shares =
            [round, round + 1.0].map(|round: f64| 1.0 - libm::pow(0.1, round / USUAL_ROUNDS));
        let found = priced
            .cheapest(&Part { whole: control, stage: STAGE, shares: shares[0]..shares[1] })
            .await?;
        let has_fallen = found.pairs > 0 && found.ratio() < best.ratio() - slack(best.ratio());
        if found.pairs > 0 && found.is_weaker_than(&best) {
            best = found;
        }
        if !has_fallen {
            break;
        }
        round += 1.0;
    }
    Ok(best)
}

/// The partitions of a side, each at its loss less a price for every pair that it cuts.
struct Priced<'a> {
    losses: &'a [Vec<f64>],
    price: f64,
    all: usize,
    /// For each set, its cost as one part that keeps only itself,
    isolated: Vec<f64>,
    /// and the least cost of splitting it into such parts.
    split: Vec<f64>,
}

impl<'a> Priced<'a> {
    fn new(losses: &'a [Vec<f64>], alone: &[f64], price: f64) -> Self {
        let all = alone.len() - 1;
        let isolated = Vec::from_iter(
            (0..=all).map(|part| alone[part] - price * pairs_with_rest(part, all) as f64),
        );
        let mut split = Vec::new();
        cheapest_splits(&isolated, &mut split);
        Self { losses, price, all, isolated, split }
    }

    /// The cost of a part of O that keeps itself and all that is outside O.
    fn listening(&self, part: usize, silenced: usize) -> f64 {
        loss_of(part, part | self.all & !silenced, self.losses)
            - self.price * pairs_with_rest(part, silenced) as f64
    }

    /// The cost of each part of O, in the order of its [`subsets`].
    fn costs_within(&self, silenced: usize, costs: &mut Vec<f64>) {
        costs.clear();
        costs.extend(
            subsets(silenced).map(|part| self.listening(part, silenced).min(self.isolated[part])),
        );
    }

    /// The least cost among these choices of O, and the O that has it.
    fn cheapest_among(&self, choices: Range<usize>) -> (f64, usize) {
        let (mut best, mut costs, mut splits) = ((f64::INFINITY, 0), Vec::new(), Vec::new());
        for silenced in choices {
            self.costs_within(silenced, &mut costs);
            let cost = self.split[self.all & !silenced] + cheapest_split(&costs, &mut splits);
            if cost < best.0 {
                best = (cost, silenced);
            }
        }
        best
    }

    async fn cheapest(&self, control: &dyn Control) -> Result<Cut> {
        let (mut pieces, mut start, mut steps) = (Vec::new(), 0, 0.0);
        for silenced in 0..=self.all {
            steps += 3f64.powi(size(silenced) as i32);
            if steps > PIECE || silenced == self.all {
                pieces.push(start..silenced + 1);
                (start, steps) = (silenced + 1, 0.0);
            }
        }
        let found = match &pieces[..] {
            [only] => vec![self.cheapest_among(only.clone())],
            _ => in_stage(control, STAGE, pieces, |piece| self.cheapest_among(piece)).await?,
        };
        let (_, silenced) = found
            .into_iter()
            .reduce(|best, next| if next.0 < best.0 { next } else { best })
            .expect("there is a piece");

        let (mut costs, mut splits) = (Vec::new(), Vec::new());
        self.costs_within(silenced, &mut costs);
        cheapest_splits(&costs, &mut splits);
        let inside = parts_of(costs.len() - 1, &costs, &splits).map(|packed| {
            let part = expand(packed, silenced);
            let listens = self.listening(part, silenced) < self.isolated[part];
            (part, if listens { part | self.all & !silenced } else { part })
        });
        let outside =
            parts_of(self.all & !silenced, &self.isolated, &self.split).map(|part| (part, part));
        Ok(Cut::new(inside.chain(outside).collect(), self.losses))
    }
}

/// The least cost of a set, given every subset's least cost and its cost as one part. Also the part
/// that holds its last unit.
#[inline(always)]
fn best_last_part(set: usize, costs: &[f64], splits: &[f64]) -> (f64, usize) {
    let others = set & !(1 << set.ilog2());
    let each = subsets(others).map(|rest| (costs[set ^ rest] + splits[rest], set ^ rest));
    each.fold((f64::INFINITY, set), |best, next| if next.0 < best.0 { next } else { best })
}

/// For every set, the least sum of the costs of parts that make it up.
fn cheapest_splits(costs: &[f64], splits: &mut Vec<f64>) {
    splits.clear();
    splits.push(0.0);
    for set in 1..costs.len() {
        splits.push(best_last_part(set, costs, splits).0);
    }
}

/// The same for the full set alone. No other set that holds the last unit is needed for it.
fn cheapest_split(costs: &[f64], splits: &mut Vec<f64>) -> f64 {
    if costs.len() == 1 {
        return 0.0;
    }
    cheapest_splits(&costs[..costs.len() / 2], splits);
    best_last_part(costs.len() - 1, costs, splits).0
}

fn parts_of(mut set: usize, costs: &[f64], splits: &[f64]) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let part = (set != 0).then(|| best_last_part(set, costs, splits).1)?;
        set ^= part;
        Some(part)
    })
}
