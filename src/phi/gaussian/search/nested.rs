//! Candidates for the main complex: the whole, the two sides of its weakest cut, their sides, and so
//! on down. A subset that straddles a cut seldom loses more than that cut does.

use super::{
    influence::Influence,
    queyranne::Sides,
    weakest::{Search, Tried, least},
};
use crate::{
    Control, Measured, Result,
    math::{
        parallel::{in_parallel, side_by_side},
        statistics::argsort,
    },
    phi::Dynamics,
    settings::PhiMeasure,
};

/// So many variables of a subset are each tried as one side of its cut.
const MAX_ALONE: usize = 32;
pub(super) const STAGE: &str = "searching for the main complex";

/// Some variables, with the Φ less its bias of the weakest cut that is known of them.
pub(super) struct Candidate {
    pub variables: Vec<usize>,
    pub bits: f64,
    /// Whether that cut is what a full search finds.
    pub is_checked: bool,
}

/// The search by which subsets are compared.
pub(super) fn search(dynamics: &Dynamics) -> Search<'_> {
    Search { dynamics, measure: PhiMeasure::Geometric, normalized: false }
}

pub(super) async fn nested(whole: &Dynamics, control: &dyn Control) -> Result<Vec<Candidate>> {
    let n = whole.variables();
    let mut waiting = vec![Influence::new(whole)?.strongest_pair(), Vec::from_iter(0..n)];
    let (mut candidates, mut foreseen) = (Vec::new(), None);
    while let Some(variables) = waiting.pop() {
        control.progress(STAGE, candidates.len() as f64 / n as f64);
        control.pause().await?;
        let part = foreseen.take().filter(|part: &Part| part.variables == variables);
        let part = part.map_or_else(|| Part::new(whole, variables), Ok)?;
        let cut;
        (cut, foreseen) = part.likely_weakest(whole)?;
        waiting.extend(part.sides_of(&cut));
        let Part { variables, .. } = part;
        candidates.push(Candidate { is_checked: variables.len() <= 3, variables, bits: cut.cost });
    }
    Ok(candidates)
}

/// Some of the whole's variables, as a system of their own.
struct Part {
    variables: Vec<usize>,
    dynamics: Dynamics,
    influence: Influence,
}

impl Part {
    fn new(whole: &Dynamics, variables: Vec<usize>) -> Measured<Self> {
        let dynamics = whole.of_part(&variables)?;
        Ok(Self { variables, influence: Influence::new(&dynamics)?, dynamics })
    }

    /// Of the most loosely tied variables, each alone, and of one wider cut if the graph of influence
    /// shows a weaker one. It seldom does, so meanwhile another thread fits what the weakest lone
    /// variable leaves, which is given too.
    fn likely_weakest(&self, whole: &Dynamics) -> Measured<(Tried, Option<Self>)> {
        let search = search(&self.dynamics);
        let singles = search.neighbours(&vec![false; self.variables.len()]);
        let ties = self.ties(&singles);
        let mut loosest = argsort(&ties);
        let least_tie = ties[loosest[0]];
        loosest.truncate(MAX_ALONE);
        loosest.sort_unstable();
        let alone = || -> Measured<_> {
            let tried = in_parallel(loosest, |variable| search.try_cut(&singles[variable]));
            let cut = least(&Measured::<Vec<_>>::from_iter(tried)?).clone();
            let rest = self.sides_of(&cut).next().and_then(|rest| Self::new(whole, rest).ok());
            Ok((cut, rest))
        };
        let (wider, alone) = side_by_side(|| self.wider_cut(least_tie), alone);
        let (alone, rest) = alone?;
        Ok((wider?.filter(|wider| wider.cost < alone.cost).unwrap_or(alone), rest))
    }

    /// The balanced cut with the least influence across it, if that is under `limit`.
    fn wider_cut(&self, limit: f64) -> Measured<Option<Tried>> {
        let balanced = self.influence.balanced_cuts()?;
        let ties = self.ties(&balanced);
        let likeliest = argsort(&ties)[0];
        let try_it = || search(&self.dynamics).try_cut(&balanced[likeliest]);
        (ties[likeliest] < limit).then(try_it).transpose()
    }

    fn ties(&self, cuts: &[Sides]) -> Vec<f64> {
        cuts.iter().map(|sides| self.influence.across(sides)).collect()
    }

    /// Those that can be cut again, as the whole numbers its variables.
    fn sides_of(&self, cut: &Tried) -> impl Iterator<Item = Vec<usize>> {
        let sides = cut.partition.parts().iter().filter(|side| side.len() > 1);
        sides.map(|side| side.iter().map(|&place| self.variables[place]).collect())
    }
}
