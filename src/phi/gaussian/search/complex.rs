//! The main complex: the subset of the variables whose weakest cut loses most. Subsets are compared
//! by geometric Φ less its bias.

use super::nested::{Candidate, STAGE, nested, search};
use crate::{
    Control, Measured, Result,
    math::{parallel::in_stage, statistics::argsort},
    phi::Dynamics,
};

/// Every subset is tried up to the first number of variables, and up to the second at a low order.
const ALWAYS_EXHAUSTIVE: usize = 8;
const MAX_EXHAUSTIVE: usize = 12;
/// The subsets, times the cube of the values in the whole's past.
const MAX_EXHAUSTIVE_WORK: f64 = 1e9;
/// So many of the most promising subsets may be searched in full.
const MAX_CHECKED: usize = 4;

/// The most integrated subset that a search found.
#[derive(Debug, Clone)]
pub(crate) struct Subset {
    /// In rising order.
    pub variables: Vec<usize>,
    /// Whether no other subset can be more integrated.
    pub is_exact: bool,
}

pub(crate) async fn main_complex(dynamics: &Dynamics, control: &dyn Control) -> Result<Subset> {
    let n = dynamics.variables();
    let best = most_integrated(dynamics, nested(dynamics, control).await?, control).await?;
    let work = (n as f64).exp2() * (dynamics.lagged.past().nrows() as f64).powi(3);
    if n > MAX_EXHAUSTIVE || n > ALWAYS_EXHAUSTIVE && work > MAX_EXHAUSTIVE_WORK {
        return Ok(Subset { variables: best.variables, is_exact: false });
    }
    let members = |mask: usize| Vec::from_iter((0..n).filter(|v| mask >> v & 1 == 1));
    let subsets = (0..1 << n).map(members);
    let subsets = Vec::from_iter(subsets.filter(|own| own.len() > 1 && *own != best.variables));
    let one = |subset: &Vec<usize>| Ok(-weakest_above(&dynamics.of_part(subset)?, best.bits)?);
    let keys = in_stage(control, STAGE, &subsets, one).await?;
    let keys: Vec<f64> = keys.into_iter().collect::<Measured<_>>()?;
    let better = argsort(&keys).first().copied().filter(|&place| -keys[place] > best.bits);
    let variables = better.map_or(best.variables, |place| subsets[place].clone());
    Ok(Subset { variables, is_exact: true })
}

/// A full search can only lower a candidate, so the highest is searched until it stays the highest.
async fn most_integrated(
    dynamics: &Dynamics,
    mut candidates: Vec<Candidate>,
    control: &dyn Control,
) -> Result<Candidate> {
    for checked in 0.. {
        let key = |own: &Candidate| match own.is_checked || checked < MAX_CHECKED {
            true => -own.bits,
            false => f64::MAX,
        };
        let highest = argsort(&Vec::from_iter(candidates.iter().map(key)))[0];
        let own = &mut candidates[highest];
        if own.is_checked {
            return Ok(candidates.swap_remove(highest));
        }
        let part = dynamics.of_part(&own.variables)?;
        let labels = search(&part).run_under(control).await?.partition.labels();
        let cut = search(&part).try_cut(&labels.into_iter().map(|label| label == 1).collect())?;
        (own.bits, own.is_checked) = (own.bits.min(cut.cost), true);
    }
    unreachable!("the strongest pair is always checked")
}

/// The least Φ of all cuts, less its bias. It gives up at the first cut that is under `floor`.
fn weakest_above(dynamics: &Dynamics, floor: f64) -> Measured<f64> {
    let (search, n) = (search(dynamics), dynamics.variables());
    let is_single = |mask: &usize| [1, n - 1].contains(&(mask.count_ones() as usize));
    let masks = 1..1 << (n - 1);
    let mut weakest = f64::MAX;
    for mask in masks.clone().filter(is_single).chain(masks.filter(|mask| !is_single(mask))) {
        weakest = weakest.min(search.try_cut(&search.sides_of(mask, 1))?.cost);
        if weakest <= floor {
            break;
        }
    }
    Ok(weakest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        Unattended,
        control::at_once,
        settings::PhiMeasure,
        testing::{dynamics, labels, planted, seeded},
    };

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn no_subset_beats_the_one_that_is_called_exact(labels in labels(3..7), bridge in 0.0..1.0, seed: u32) {
            let (whole, n) = (dynamics(&planted(&labels, bridge, 0.2, seed), 1), labels.len());
            let phi = |subset: &[usize]| {
                let own = Dynamics::new(&whole.lagged.of_part(subset)).unwrap();
                own.phi(PhiMeasure::Geometric, &search(&own).run().unwrap().partition).unwrap()
            };
            let subsets = (0..1_usize << n).filter(|mask| mask.count_ones() > 1);
            let all = subsets.map(|mask| phi(&Vec::from_iter((0..n).filter(|v| mask >> v & 1 == 1))));
            let found = at_once(main_complex(&whole, &Unattended)).unwrap();
            prop_assert!(found.is_exact && phi(&found.variables) > 0.999 * all.fold(0.0, f64::max));
        }
    }
}
