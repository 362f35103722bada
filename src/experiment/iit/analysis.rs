//! A system's φ, its Φ-structure and its complexes in one state, by the network's own units.

use serde::Serialize;

use crate::phi::exact::{Complexes, Structure, System, bits, expand};

/// Some units, each with whether it is on.
pub type Named = Vec<(usize, bool)>;

/// A system in one state.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Analysis {
    /// The network's state, with the first unit as the lowest bit.
    pub state: usize,
    /// The system's units.
    pub units: Vec<usize>,
    /// φ_s, in bits.
    pub system_phi: f64,
    /// The same by listing every partition, if that was asked for.
    pub listed_phi: Option<f64>,
    /// The past state and the next that the system specifies. They are empty if it specifies none.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, boolean][][]"))]
    pub specified: [Named; 2],
    /// The weakest partition's parts.
    pub parts: Vec<Vec<usize>>,
    /// The ordered pairs of units that it cuts, each from one to the other.
    pub cut: Vec<(usize, usize)>,
    /// The Φ-structure's sums, if it was asked for.
    pub sums: Option<Sums>,
    /// Its distinctions.
    pub distinctions: Vec<Distinction>,
    /// Each complex's units and its φ_s, if they were asked for.
    pub complexes: Option<Vec<(Vec<usize>, f64)>>,
    #[serde(skip)]
    pub(super) ties: Vec<&'static str>,
}

/// A Φ-structure in figures.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Sums {
    /// The distinctions' summed φ.
    pub distinctions_phi: f64,
    /// How many relations there are. It is exact up to 2⁵³.
    pub relations: f64,
    /// Their summed φ.
    pub relations_phi: f64,
}

/// A mechanism, with the cause and the effect that it specifies.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Distinction {
    /// Its units, in their present state.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, boolean][]"))]
    pub mechanism: Named,
    /// Its cause and its effect.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, boolean][][]"))]
    pub purviews: [Named; 2],
    /// The φ of each of those. Its own is the lesser.
    pub sides_phi: [f64; 2],
    /// In bits.
    pub phi: f64,
    /// The unit-states in its cause or its effect, as bits. Distinctions that share one are related.
    pub support: usize,
}

impl Sums {
    /// The structure's Φ.
    pub fn phi(&self) -> f64 {
        self.distinctions_phi + self.relations_phi
    }
}

impl Analysis {
    pub(super) fn new(
        units: usize,
        state: usize,
        system: System,
        listed_phi: Option<f64>,
        structure: Option<Structure>,
        complexes: Option<Complexes>,
    ) -> Self {
        let members = |own: usize| Vec::from_iter(bits(expand(own, units)));
        let in_state = |own, state: usize| {
            members(own).into_iter().map(|unit| (unit, state >> unit & 1 == 1)).collect()
        };
        let all = (1 << units.count_ones()) - 1;
        let reading = system.readings.get(structure.as_ref().map_or(0, |own| own.reading));
        let mut parts = reading.map_or(Vec::new(), |(_, cut)| cut.parts.clone());
        parts.sort_by_key(|(part, _)| part.trailing_zeros());
        let cut = parts.iter().flat_map(|&(part, kept)| {
            members(all & !kept)
                .into_iter()
                .flat_map(move |from| members(part).into_iter().map(move |to| (from, to)))
        });
        let distinctions =
            structure.iter().flat_map(|own| &own.distinctions).map(|own| Distinction {
                mechanism: in_state(own.mechanism, state),
                purviews: own.purviews.map(|side| in_state(side.units, expand(side.state, units))),
                sides_phi: own.purviews.map(|side| side.phi),
                phi: own.phi,
                support: own.support(units.count_ones() as usize),
            });
        let (of_structure, of_complexes) = (
            |is: fn(&Structure) -> bool| structure.as_ref().is_some_and(is),
            |is: fn(&Complexes) -> bool| complexes.as_ref().is_some_and(is),
        );
        let ties = [
            (
                system.had_tied_states,
                "Several cause or effect states were equally informative. The tie went to the greater system φ, and then to the greater Φ if that was measured.",
            ),
            (
                of_structure(|own| own.had_tied_purviews),
                "Some mechanisms had several purviews, or sets of units that they tell of, with the same φ. The tie went to the larger purview, then to the one that makes more relations, and then to the greater Φ.",
            ),
            (
                of_structure(|own| own.is_tie_unsure),
                "Those ties were too many to try in every combination, so they were settled one at a time, and Φ may depend on the units' order.",
            ),
            (
                of_complexes(|own| own.had_tie),
                "Overlapping candidates for a complex had the same system φ. The tie went to the greater Φ.",
            ),
            (
                of_complexes(|own| own.had_deadlock),
                "Some overlapping candidates tied in Φ too, or were too large for Φ to be found. By the theory, none of those is a complex.",
            ),
        ];
        Self {
            state,
            units: members(all),
            system_phi: system.phi,
            listed_phi,
            specified: reading.map_or(Default::default(), |(states, _)| {
                states.map(|own| in_state(all, expand(own, units)))
            }),
            cut: cut.collect(),
            parts: parts.iter().map(|&(part, _)| members(part)).collect(),
            sums: structure.as_ref().map(
                |&Structure { distinctions_phi, relations, relations_phi, .. }| Sums {
                    distinctions_phi,
                    relations,
                    relations_phi,
                },
            ),
            distinctions: distinctions.collect(),
            complexes: complexes.as_ref().map(|own| {
                own.found.iter().map(|&(units, phi)| (bits(units).collect(), phi)).collect()
            }),
            ties: ties.into_iter().filter(|tie| tie.0).map(|tie| tie.1).collect(),
        }
    }
}
