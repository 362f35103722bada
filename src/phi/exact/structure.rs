//! The Φ-structure of a system: its distinctions and their relations, with ties settled.

use super::{
    Candidate, SIDES, System,
    distinctions::{Purview, purviews},
    greatest,
    masks::size,
    relations,
    repertoires::Repertoires,
    slack,
};
use crate::{Control, Result, math::parallel::in_stage};

/// Tied purviews are tried in every combination, while that takes at most about this many steps.
const MAX_STEPS: f64 = 3e7;

/// A mechanism with its cause and its effect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Distinction {
    pub mechanism: usize,
    pub purviews: [Purview; 2],
    pub phi: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Structure {
    /// The place, among the system's readings, of the states that it agrees with.
    pub reading: usize,
    /// Smaller mechanisms first.
    pub distinctions: Vec<Distinction>,
    pub distinctions_phi: f64,
    pub relations: f64,
    pub relations_phi: f64,
    /// Whether a mechanism had several purviews of the same φ.
    pub had_tied_purviews: bool,
    /// Whether those were too many to try in every combination.
    pub is_tie_unsure: bool,
}

impl Structure {
    /// Φ.
    pub(crate) fn phi(&self) -> f64 {
        self.distinctions_phi + self.relations_phi
    }
}

/// Of the system's tied readings, it is the one with the greatest Φ.
pub(crate) async fn unfold(
    candidate: &Candidate,
    system: &System,
    control: &dyn Control,
) -> Result<Structure> {
    if system.readings.is_empty() {
        return Ok(Structure::default());
    }
    let (tables, units) = (Repertoires::new(candidate), candidate.units());
    let both = |mechanism| {
        let causes = purviews(candidate, &tables, mechanism, SIDES[0]);
        let effects = if causes.is_empty() {
            Vec::new()
        } else {
            purviews(candidate, &tables, mechanism, SIDES[1])
        };
        (mechanism, [causes, effects])
    };
    let mut found = in_stage(control, "finding distinctions", 1..=candidate.all(), both).await?;
    found.sort_by_key(|(mechanism, _)| size(*mechanism));

    let mut structures = Vec::new();
    for (reading, (states, _)) in system.readings.iter().enumerate() {
        control.pause().await?;
        structures.push(Structure { reading, ..agreeing_with(*states, &found, units) });
    }
    // The counts settle what Φ leaves open, so that the units' order does not.
    let mut best = greatest(greatest(structures, Structure::phi), |own| own.distinctions_phi);
    best.iter_mut().for_each(|own| own.relations = relations::count(&own.distinctions, units));
    Ok(greatest(greatest(best, |own| own.distinctions.len() as f64), |own| own.relations)
        .swap_remove(0))
}

/// Tied purviews go to those that agree with the system's states, then to the larger, then to those
/// that make the most relations, and then to the greater Φ.
fn agreeing_with(
    states: [usize; 2],
    found: &[(usize, [Vec<Purview>; 2])],
    units: usize,
) -> Structure {
    let (mut options, mut had_tied_purviews) = (Vec::new(), false);
    for (mechanism, sides) in found {
        let agreeing = [0, 1].map(|side| {
            Vec::from_iter(sides[side].iter().filter(|own| own.state == states[side] & own.units))
        });
        if agreeing.iter().all(|side| !side.is_empty()) {
            had_tied_purviews |= agreeing.iter().any(|side| side.len() > 1);
            let [causes, effects] =
                agreeing.map(|side| greatest(side, |own| size(own.units) as f64));
            let pairs = causes
                .iter()
                .flat_map(|&&cause| effects.iter().map(move |&&effect| [cause, effect]));
            let distinction = |purviews: [Purview; 2]| Distinction {
                mechanism: *mechanism,
                phi: purviews[0].phi.min(purviews[1].phi),
                purviews,
            };
            options.push(Vec::from_iter(pairs.map(distinction)));
        }
    }
    let combinations: f64 = options.iter().map(|own| own.len() as f64).product();
    let is_tie_unsure = combinations > 1.0
        && combinations * (50 * options.len() + (1 << (2 * units))) as f64 > MAX_STEPS;
    let distinctions = if is_tie_unsure {
        climb(&options, units)
    } else {
        try_all(&options, combinations as usize, units)
    };
    Structure {
        distinctions_phi: distinctions.iter().fold(0.0, |sum, own| sum + own.phi),
        relations_phi: relations::total_phi(&distinctions, units),
        distinctions,
        had_tied_purviews,
        is_tie_unsure,
        ..Default::default()
    }
}

fn try_all(options: &[Vec<Distinction>], combinations: usize, units: usize) -> Vec<Distinction> {
    let combination = |mut number: usize| {
        Vec::from_iter(options.iter().map(|own| {
            let chosen = own[number % own.len()];
            number /= own.len();
            chosen
        }))
    };
    let best_by = |numbers: Vec<usize>, key: fn(&[Distinction], usize) -> f64| {
        // Most often nothing is tied, and counting relations is slow.
        if numbers.len() == 1 {
            return numbers;
        }
        let scored = numbers.into_iter().map(|number| (number, key(&combination(number), units)));
        Vec::from_iter(greatest(scored.collect(), |own| own.1).into_iter().map(|own| own.0))
    };
    let most_related = best_by((0..combinations).collect(), relations::count);
    combination(best_by(most_related, relations::total_phi)[0])
}

/// Changes one distinction at a time, for as long as that raises Φ.
fn climb(options: &[Vec<Distinction>], units: usize) -> Vec<Distinction> {
    let mut chosen = Vec::from_iter(options.iter().map(|own| own[0]));
    let (mut best, mut has_risen) = (relations::total_phi(&chosen, units), true);
    while std::mem::take(&mut has_risen) {
        for (place, own) in options.iter().enumerate().filter(|(_, own)| own.len() > 1) {
            for &option in own {
                let before = std::mem::replace(&mut chosen[place], option);
                match relations::total_phi(&chosen, units) {
                    phi if phi > best + slack(best) => (best, has_risen) = (phi, true),
                    _ => chosen[place] = before,
                }
            }
        }
    }
    chosen
}
