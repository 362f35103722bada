//! The search for the cut in two that loses least.

use std::f64::consts::LN_2;

use super::{
    determinants::Determinants,
    influence::Influence,
    queyranne::{self, Sides},
};
use crate::{
    Control, Measured, Result, Unattended, Undefined,
    control::at_once,
    error::measured,
    math::{parallel::in_stage, statistics::argsort, tails::chi_square_score},
    phi::{Dynamics, Partition},
    settings::PhiMeasure,
};

/// Every cut is tried up to this many variables, for a closed-form measure and an iterative one.
const MAX_EXHAUSTIVE: usize = 22;
const MAX_EXHAUSTIVE_IF_ITERATIVE: usize = 12;
/// The multiplications that one round of cuts may take, where a cut's cost goes by its smaller side.
const ROUND_WORK: f64 = 1e9;
/// At most so many cuts are kept as the weakest's rivals, at this many multiplications in all.
const MAX_RIVALS: usize = 7;
const RIVALS_WORK: f64 = 2e7;
const STAGE: &str = "searching for the weakest cut";

/// The weakest cut that a search found.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// Its two parts.
    pub partition: Partition,
    /// How it was found.
    pub method: Method,
    /// Whether no other cut can lose less.
    pub is_exact: bool,
    /// Other cuts that the estimate's noise cannot tell from it.
    pub(crate) rivals: Vec<Partition>,
    /// The cut whose Φ chance explains most easily. A wide cut may be that and not be the weakest,
    /// since its Φ scatters more.
    pub(crate) doubtful: Partition,
}

/// A cut that has been measured.
#[derive(Debug, Clone)]
pub(super) struct Tried {
    pub partition: Partition,
    pub bits: f64,
    /// What the search minimizes.
    pub cost: f64,
}

/// A way to search.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    /// Every cut was tried.
    Exhaustive,
    /// Queyranne's algorithm offered some cuts, and small moves improved the best.
    Queyranne,
}

impl Method {
    /// As a result spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exhaustive => "exhaustive",
            Self::Queyranne => "queyranne",
        }
    }
}

/// What a search minimizes.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// A system of two variables or more.
    pub dynamics: &'a Dynamics,
    /// The Φ to go by.
    pub measure: PhiMeasure,
    /// Divide Φ by the size of the smaller part. Raw Φ favours cutting off one variable.
    pub normalized: bool,
}

impl Search<'_> {
    /// Tries every cut where the measure can afford that, and else uses Queyranne's algorithm.
    pub fn run(&self) -> Measured<Found> {
        measured(at_once(self.run_under(&Unattended))).expect("only a control stops a search")
    }

    /// The same with progress, and a way to stop it.
    pub async fn run_under(&self, control: &dyn Control) -> Result<Found> {
        // A cut's determinants cost the cube of the moments that each variable has in them.
        let dearer = (self.dynamics.lagged.order() + 1).pow(3).div_ceil(8).ilog2() as usize;
        let max = match self.measure.is_iterative() {
            true => MAX_EXHAUSTIVE_IF_ITERATIVE,
            false => MAX_EXHAUSTIVE.saturating_sub(dearer).max(MAX_EXHAUSTIVE_IF_ITERATIVE),
        };
        match self.dynamics.variables() {
            ..2 => Err(Undefined::new("a cut needs two variables or more").into()),
            count if count <= max => self.exhaustive(control).await,
            _ => self.queyranne(control).await,
        }
    }

    /// Tries every cut between runs of `width` variables.
    pub(crate) async fn between_groups(
        &self,
        width: usize,
        control: &dyn Control,
    ) -> Result<Found> {
        let masks = 1..1 << (self.dynamics.variables() / width - 1);
        let cuts = masks.map(|mask| self.sides_of(mask, width)).collect();
        Ok(self.found(&self.try_each(cuts, STAGE, control).await?, Method::Exhaustive, true))
    }

    /// Queyranne's algorithm offers one cut fewer than there are variables. The least is among them
    /// if the function is submodular, which only raw mutual information is. For the rest, more
    /// cuts are tried, and the best is improved by small moves.
    pub(super) async fn queyranne(&self, control: &dyn Control) -> Result<Found> {
        control.progress(STAGE, 0.0);
        let (variables, influence) = (self.dynamics.variables(), Influence::new(self.dynamics)?);
        let mut cuts = match Determinants::new(self.dynamics, self.measure)? {
            Some(determinants) => queyranne::candidates(variables, &determinants),
            // The algorithm needs n³/3 values, too many of a measure that takes a minimization.
            None => queyranne::candidates(variables, &influence),
        };
        let is_raw = !self.normalized && self.dynamics.sampling.is_none();
        if self.measure == PhiMeasure::MutualInformation && is_raw {
            let tried = self.try_each(cuts, STAGE, control).await?;
            return Ok(self.found(&tried, Method::Queyranne, true));
        }
        cuts.extend(self.neighbours(&vec![false; variables]));
        if !is_raw {
            cuts.extend(influence.balanced_cuts()?);
        }

        let mut tried = self.try_each(self.shortlist(cuts, &influence), STAGE, control).await?;
        for round in 1.. {
            let best = least(&tried).clone();
            let sides = best.partition.labels().into_iter().map(|label| label == 1).collect();
            let mut near = self.shortlist(self.neighbours(&sides), &influence);
            near.retain(|sides| {
                let partition = Partition::by_label(sides);
                tried.iter().all(|known| known.partition != partition)
            });
            let stage = format!("improving the cut, round {round}");
            tried.extend(self.try_each(near, &stage, control).await?);
            if least(&tried).cost >= best.cost {
                break;
            }
        }
        Ok(self.found(&tried, Method::Queyranne, false))
    }

    async fn exhaustive(&self, control: &dyn Control) -> Result<Found> {
        let Some(determinants) = Determinants::new(self.dynamics, self.measure)? else {
            return self.between_groups(1, control).await;
        };
        let (values, variables) = (determinants.of_every_cut(), self.dynamics.variables());
        let mut best = Vec::<(f64, usize)>::new();
        for (mask, twice_nats) in values.iter().enumerate().skip(1) {
            let size = mask.count_ones() as usize;
            let cost = self.cost(twice_nats / (2.0 * LN_2), size.min(variables - size));
            best.insert(best.partition_point(|(other, _)| *other <= cost), (cost, mask));
            best.truncate(MAX_RIVALS + 1);
        }
        let tried = |(cost, mask): (f64, usize)| Tried {
            partition: Partition::by_label(self.sides_of(mask, 1)),
            bits: values[mask] / (2.0 * LN_2),
            cost,
        };
        Ok(self.found(&Vec::from_iter(best.into_iter().map(tried)), Method::Exhaustive, true))
    }

    /// The cuts with one variable moved. Normalizing punishes such a move for the balance that it
    /// upsets, so then two variables may also change places.
    pub(super) fn neighbours(&self, sides: &Sides) -> Vec<Sides> {
        let pairs = (0..sides.len())
            .flat_map(|a| (if self.normalized { 0 } else { a }..=a).map(move |b| (a, b)));
        let moves = pairs.filter(|&(a, b)| a == b || sides[a] != sides[b]);
        let moved =
            |(a, b)| Vec::from_iter((0..sides.len()).map(|v| sides[v] ^ (v == a || v == b)));
        moves.map(moved).filter(|sides| sides.contains(&!sides[0])).collect()
    }

    /// As many cuts as the measure can afford, those with least influence across first.
    fn shortlist(&self, mut cuts: Vec<Sides>, influence: &Influence) -> Vec<Sides> {
        // A cut and its mirror image are one.
        for sides in cuts.iter_mut().filter(|sides| sides[0]) {
            sides.iter_mut().for_each(|side| *side ^= true);
        }
        cuts.sort_unstable();
        cuts.dedup();
        let smaller = |sides: &Sides| Partition::by_label(sides).min_size();
        let guess = |sides: &Sides| self.for_each_variable(influence.across(sides), smaller(sides));
        let order = argsort(&Vec::from_iter(cuts.iter().map(guess)));
        let ordered = order.into_iter().map(|index| cuts[index].clone());
        if self.dynamics.bisects(self.measure) {
            let mut spent = 0.0;
            let is_affordable = |(place, sides): &(usize, Sides)| {
                let work = self.dynamics.work(self.measure, smaller(sides));
                let is_taken = *place < 2 || smaller(sides) == 1 || spent + work < ROUND_WORK;
                spent += if is_taken { work } else { 0.0 };
                is_taken
            };
            return ordered.enumerate().filter(is_affordable).map(|(_, sides)| sides).collect();
        }
        let minimizations = ((1 << 24) / self.dynamics.lagged.past().nrows().pow(3)).max(12);
        ordered.take(minimizations * if self.measure.is_iterative() { 1 } else { 50 }).collect()
    }

    async fn try_each(
        &self,
        cuts: Vec<Sides>,
        stage: &str,
        control: &dyn Control,
    ) -> Result<Vec<Tried>> {
        let tried = in_stage(control, stage, &cuts, |sides| self.try_cut(sides)).await?;
        Ok(tried.into_iter().collect::<Measured<_>>()?)
    }

    pub(super) fn try_cut(&self, sides: &Sides) -> Measured<Tried> {
        let partition = Partition::by_label(sides);
        let bits = self.dynamics.phi(self.measure, &partition)?;
        Ok(Tried { cost: self.cost(bits, partition.min_size()), partition, bits })
    }

    fn found(&self, tried: &[Tried], method: Method, is_exact: bool) -> Found {
        let (best, chance) = (least(tried), self.dynamics.chance());
        let evidence = |cut: &Tried| {
            let bias = self.dynamics.bias(self.measure, cut.partition.pairs());
            chi_square_score(cut.bits / chance, bias / chance)
        };
        let doubtful = match self.dynamics.sampling {
            Some(_) => &tried[argsort(&Vec::from_iter(tried.iter().map(evidence)))[0]],
            None => best,
        };

        // Twice the scatter of a noncentral χ².
        let reach = 4.0 * (chance * best.bits.abs()).sqrt();
        let limit = best.cost + self.for_each_variable(reach, best.partition.min_size());
        let order = argsort(&Vec::from_iter(tried.iter().map(|cut| cut.cost)));
        let mut spent = 0.0;
        let is_rival = |cut: &&Tried| {
            spent += self.dynamics.work(self.measure, cut.partition.min_size());
            cut.cost < limit && spent < RIVALS_WORK
        };
        let rivals = order[1..].iter().map(|&index| &tried[index]).take(MAX_RIVALS);
        Found {
            partition: best.partition.clone(),
            method,
            is_exact,
            rivals: rivals.take_while(is_rival).map(|cut| cut.partition.clone()).collect(),
            doubtful: doubtful.partition.clone(),
        }
    }

    fn cost(&self, bits: f64, smaller_part: usize) -> f64 {
        let pairs = smaller_part * (self.dynamics.variables() - smaller_part);
        self.for_each_variable(bits - self.dynamics.bias(self.measure, pairs), smaller_part)
    }

    fn for_each_variable(&self, bits: f64, smaller_part: usize) -> f64 {
        if self.normalized { bits / smaller_part as f64 } else { bits }
    }

    pub(super) fn sides_of(&self, mask: usize, width: usize) -> Sides {
        (0..self.dynamics.variables()).map(|variable| mask >> (variable / width) & 1 == 1).collect()
    }
}

/// Of one cut or more.
pub(super) fn least(tried: &[Tried]) -> &Tried {
    &tried[argsort(&Vec::from_iter(tried.iter().map(|cut| cut.cost)))[0]]
}
