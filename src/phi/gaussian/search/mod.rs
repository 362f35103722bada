//! The minimum-information bipartition: the cut in two that loses least.

mod determinants;
mod influence;
mod queyranne;
#[cfg(test)]
mod tests;

use determinants::Determinants;
use influence::Influence;
use queyranne::Sides;

use crate::{
    Control, Measured, Result, Unattended, Undefined,
    control::at_once,
    error::measured,
    math::{parallel::in_stage, statistics::argsort},
    phi::{Dynamics, Partition},
    settings::PhiMeasure,
};

/// Every cut is tried up to this many variables, for a closed-form measure and an iterative one.
const MAX_EXHAUSTIVE: usize = 22;
const MAX_EXHAUSTIVE_IF_ITERATIVE: usize = 12;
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
        let is_iterative = self.measure.is_iterative();
        let max = if is_iterative { MAX_EXHAUSTIVE_IF_ITERATIVE } else { MAX_EXHAUSTIVE };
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
        let best = self
            .best(masks.map(|mask| self.sides_of(mask, width)).collect(), STAGE, control)
            .await?;
        Ok(found(best.0, Method::Exhaustive, true))
    }

    /// Queyranne's algorithm offers one cut fewer than there are variables. The least is among them
    /// if the function is submodular, which only raw mutual information is. For the rest, more
    /// cuts are tried, and the best is improved by small moves.
    async fn queyranne(&self, control: &dyn Control) -> Result<Found> {
        control.progress(STAGE, 0.0);
        let (variables, influence) = (self.dynamics.variables(), Influence::new(self.dynamics));
        let mut cuts = match Determinants::new(self.dynamics, self.measure)? {
            Some(determinants) => queyranne::candidates(variables, &determinants),
            // The algorithm needs n³/3 values, too many of a measure that takes a minimization.
            None => queyranne::candidates(variables, &influence),
        };
        if self.measure == PhiMeasure::MutualInformation && !self.normalized {
            return Ok(found(self.best(cuts, STAGE, control).await?.0, Method::Queyranne, true));
        }
        cuts.extend(self.neighbours(&vec![false; variables]));
        if self.normalized {
            cuts.extend(influence.balanced_cuts()?);
        }

        let mut best = self.best(self.shortlist(cuts, &influence), STAGE, control).await?;
        for round in 1.. {
            let near = self.shortlist(self.neighbours(&best.0), &influence);
            let stage = format!("improving the cut, round {round}");
            let next = self.best([vec![best.0.clone()], near].concat(), &stage, control).await?;
            if next.1 >= best.1 {
                break;
            }
            best = next;
        }
        Ok(found(best.0, Method::Queyranne, false))
    }

    async fn exhaustive(&self, control: &dyn Control) -> Result<Found> {
        let Some(determinants) = Determinants::new(self.dynamics, self.measure)? else {
            return self.between_groups(1, control).await;
        };
        let (values, variables) = (determinants.of_every_cut(), self.dynamics.variables());
        let cost = |mask: usize| {
            let size = mask.count_ones() as usize;
            self.cost(values[mask], size.min(variables - size))
        };
        let best = (2..values.len()).fold(1, |a, b| if cost(b) < cost(a) { b } else { a });
        Ok(found(self.sides_of(best, 1), Method::Exhaustive, true))
    }

    /// The cuts with one variable moved. Normalizing punishes such a move for the balance that it
    /// upsets, so then two variables may also change places.
    fn neighbours(&self, sides: &Sides) -> Vec<Sides> {
        let pairs = (0..sides.len()).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let moves = pairs.filter(|&(a, b)| a == b || self.normalized && sides[a] != sides[b]);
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
        let guess = |sides: &Sides| {
            self.cost(influence.across(sides), Partition::by_label(sides).min_size())
        };
        let order = argsort(&Vec::from_iter(cuts.iter().map(guess)));
        let minimizations = ((1 << 24) / self.dynamics.variables().pow(3)).max(12);
        let affordable = minimizations * if self.measure.is_iterative() { 1 } else { 50 };
        order.into_iter().take(affordable).map(|index| cuts[index].clone()).collect()
    }

    /// The least costly of some cuts, and its cost.
    async fn best(
        &self,
        mut cuts: Vec<Sides>,
        stage: &str,
        control: &dyn Control,
    ) -> Result<(Sides, f64)> {
        let costs = in_stage(control, stage, &cuts, |sides| {
            let partition = Partition::by_label(sides);
            Ok(self.cost(self.dynamics.phi(self.measure, &partition)?, partition.min_size()))
        });
        let costs: Vec<f64> = costs.await?.into_iter().collect::<Measured<_>>()?;
        let best = argsort(&costs)[0];
        Ok((cuts.swap_remove(best), costs[best]))
    }

    fn cost(&self, phi: f64, smaller_part: usize) -> f64 {
        if self.normalized { phi / smaller_part as f64 } else { phi }
    }

    fn sides_of(&self, mask: usize, width: usize) -> Sides {
        (0..self.dynamics.variables()).map(|variable| mask >> (variable / width) & 1 == 1).collect()
    }
}

fn found(sides: Sides, method: Method, is_exact: bool) -> Found {
    Found { partition: Partition::by_label(sides), method, is_exact }
}
