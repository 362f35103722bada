//! Complexes: the sets of units whose φ_s is greater than that of any rival that overlaps them.

use super::{Candidate, MAX_STRUCTURE_UNITS, Network, evaluate, greatest, masks::size, unfold};
use crate::{Control, Result, control::Part, math::parallel::in_long_stage};

const STAGE: &str = "finding complexes";

#[derive(Debug, Clone, Default)]
pub(crate) struct Complexes {
    /// Each one's units and its φ_s, from the greatest down.
    pub found: Vec<(usize, f64)>,
    /// Whether overlapping candidates tied in φ_s, so that Φ had to decide.
    pub had_tie: bool,
    /// Whether some tied in Φ too. None of those is a complex.
    pub had_deadlock: bool,
}

/// Among all the subsets of the units `within`.
pub(crate) async fn complexes(
    network: &Network,
    within: usize,
    state: usize,
    control: &dyn Control,
) -> Result<Complexes> {
    let likelihoods = Candidate::likelihoods(network, state)?;
    let candidate = |units| Candidate::given(network, units, state, &likelihoods);
    let one =
        async |units, own: &dyn Control| Ok((units, evaluate(&candidate(units), own).await?.phi));
    // Multiplying by an odd number shuffles the sets, so that the share done says how long is left.
    let count = 1usize << size(within);
    let sets =
        (1..count).map(|place| super::expand(place.wrapping_mul(0x9E37_79B1) % count, within));
    let mut rivals = in_long_stage(control, STAGE, sets, one).await?;
    rivals.retain(|&(_, phi)| phi > 0.0);
    rivals.sort_by_key(|&(units, _)| units);

    let mut outcome = Complexes::default();
    while !rivals.is_empty() {
        let tied = greatest(rivals.clone(), |(_, phi)| *phi);
        let is_contested = |units: usize, among: &[(usize, f64)]| {
            among.iter().any(|&(other, _)| other != units && other & units != 0)
        };
        let mut judged = Vec::new();
        for &(units, phi) in &tied {
            let mut structure_phi = f64::INFINITY;
            if is_contested(units, &tied) && size(units) <= MAX_STRUCTURE_UNITS {
                let (own, quiet) =
                    (candidate(units), Part { whole: control, stage: STAGE, shares: 1.0..1.0 });
                structure_phi = unfold(&own, &evaluate(&own, &quiet).await?, &quiet).await?.phi();
                outcome.had_tie = true;
            }
            judged.push(((units, phi), structure_phi));
        }
        // Those of the greatest Φ go first, and the rest are judged again among what is left.
        let first =
            Vec::from_iter(greatest(judged, |(_, phi)| *phi).into_iter().map(|(rival, _)| rival));
        for &(units, phi) in &first {
            if is_contested(units, &first) {
                outcome.had_deadlock = true;
                rivals.retain(|&(other, _)| other != units);
            } else {
                outcome.found.push((units, phi));
                rivals.retain(|&(other, _)| other & units == 0);
            }
        }
    }
    Ok(outcome)
}
