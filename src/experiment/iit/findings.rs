//! What was found of a network, and how it is written down.

use serde_json::{Value as Json, json};

use super::{Analysis, Distinction, Named, Sums};
use crate::{
    experiment::{Outcome, Sheet},
    figure::{Bound, Censored, Figure, Note, Unit, Value},
    math::statistics::mean,
    wording::grouped,
};

/// The terminal lists this many distinctions or states, and the JSON all.
const MAX_LINES: usize = 64;

/// What was found of a network.
#[derive(Debug, Clone)]
pub struct Findings {
    /// One for each state.
    pub analyses: Vec<Analysis>,
    /// What each unit is called.
    pub names: Vec<String>,
    pub(super) states: Vec<String>,
    pub(super) is_every_state: bool,
    /// Whether `auto` left something out.
    pub(super) is_cut_short: bool,
}

impl Analysis {
    /// The Φ-structure's figures, and φ_s by listing, as far as they were asked for.
    fn further_quantities(&self) -> Vec<Quantity> {
        let of_structure = self.sums.into_iter().flat_map(
            |sums @ Sums { distinctions_phi, relations, relations_phi }| {
                [
                    Quantity::new("structure_phi", "Structure Φ", Unit::Bits, sums.phi())
                        .headline(),
                    Quantity::new(
                        "distinctions",
                        "Distinctions",
                        Unit::Count,
                        self.distinctions.len() as f64,
                    ),
                    Quantity::new(
                        "distinctions_phi",
                        "The distinctions' summed φ",
                        Unit::Bits,
                        distinctions_phi,
                    ),
                    Quantity::new("relations", "Relations", Unit::Count, relations),
                    Quantity::new(
                        "relations_phi",
                        "The relations' summed φ",
                        Unit::Bits,
                        relations_phi,
                    ),
                ]
            },
        );
        let listed = |phi| {
            Quantity::new("listed_system_phi", "System φ, trying every partition", Unit::Bits, phi)
        };
        of_structure.chain(self.listed_phi.map(listed)).collect()
    }
}

/// One state's figure, as a plain number that can be averaged over states.
#[derive(Clone, Copy)]
struct Quantity {
    name: &'static str,
    label: &'static str,
    unit: Unit,
    number: f64,
    is_headline: bool,
}

impl Quantity {
    fn new(name: &'static str, label: &'static str, unit: Unit, number: f64) -> Self {
        Self { name, label, unit, number, is_headline: false }
    }

    fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }
}

/// A thousand distinctions can have more relations than a number holds.
fn value(number: f64) -> Value {
    let too_large =
        || Censored {
            bound: Bound::AtLeast(f64::MAX), words: "over 10³⁰⁸".into(), reason: None
        };
    if number.is_finite() { number.into() } else { Value::Censored(too_large()) }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        let first = &self.analyses[0];
        let state = if self.is_every_state {
            format!("the mean of {} reachable states", grouped(self.states.len()))
        } else {
            format!("in the state {}", self.states[0])
        };
        sheet.line("System", format!("{}, {state}", self.names_of(&first.units).join(", ")));
        sheet.fact("units", self.names_of(&first.units));
        let system_phi = |own: &Analysis| {
            Quantity::new("system_phi", "System φ", Unit::Bits, own.system_phi).headline()
        };
        self.describe_quantity(&Vec::from_iter(self.analyses.iter().map(system_phi)), sheet);
        if !self.is_every_state {
            self.describe_system(first, sheet);
        }
        let further = Vec::from_iter(self.analyses.iter().map(Analysis::further_quantities));
        for place in 0..further[0].len() {
            self.describe_quantity(&Vec::from_iter(further.iter().map(|own| own[place])), sheet);
        }
        if self.is_every_state {
            self.describe_states(sheet);
        } else {
            self.describe_parts(first, sheet);
        }
        self.analyses
            .iter()
            .flat_map(|own| &own.ties)
            .for_each(|&tie| sheet.note(Note::new("ties", tie)));
        if self.is_cut_short {
            let text = "The Φ-structure or the complexes take longer to find at this size, so they were left out. Ask for them with the setting measure.";
            sheet.note(Note::new("measure", text));
        }
    }
}

impl Findings {
    fn names_of(&self, units: &[usize]) -> Vec<&str> {
        units.iter().map(|&unit| &*self.names[unit]).collect()
    }

    /// The units' names, and their states as digits.
    fn split(&self, named: &Named) -> (Vec<&str>, String) {
        named
            .iter()
            .map(|&(unit, is_on)| (&*self.names[unit], if is_on { '1' } else { '0' }))
            .unzip()
    }

    fn said(&self, named: &Named) -> String {
        let (names, digits) = self.split(named);
        format!("{} = {digits}", names.join(","))
    }

    /// Its mean over the states, and each state's own if every state was measured.
    fn describe_quantity(&self, by_state: &[Quantity], sheet: &mut Sheet) {
        let Quantity { name, label, unit, is_headline, .. } = by_state[0];
        let figure = |number| Figure::new(label, unit, value(number));
        let each = || by_state.iter().map(|own| own.number);
        sheet
            .show(name, &Figure { is_headline, ..figure(mean(each()).expect("there is a state")) });
        if self.is_every_state {
            sheet.figures(&format!("state_{name}"), each().map(figure));
        }
    }

    fn describe_system(&self, own: &Analysis, sheet: &mut Sheet) {
        sheet.fact("state", &*self.states[0]);
        sheet.fact("partition", Vec::from_iter(own.parts.iter().map(|part| self.names_of(part))));
        sheet.fact(
            "partition_cuts",
            Vec::from_iter(own.cut.iter().map(|&(from, to)| self.names_of(&[from, to]))),
        );
        for (name, side) in ["cause_state", "effect_state"].into_iter().zip(&own.specified) {
            sheet.fact(name, self.split(side).1);
        }
        if own.parts.is_empty() {
            return sheet.line(
                "  because",
                "its state tells nothing of its past, or nothing of its future",
            );
        }
        let part = |part: &Vec<usize>| {
            let lost =
                Vec::from_iter(own.cut.iter().filter(|cut| cut.1 == part[0]).map(|cut| cut.0));
            let lost =
                if lost.is_empty() { "no unit".into() } else { self.names_of(&lost).join(",") };
            format!("{} loses input from {lost}", self.names_of(part).join(","))
        };
        sheet.line("  weakest partition", Vec::from_iter(own.parts.iter().map(part)).join("; "));
        sheet.line(
            "  cause and effect",
            format!(
                "this state says most about the past state {} and the next state {}",
                self.split(&own.specified[0]).1,
                self.split(&own.specified[1]).1
            ),
        );
    }

    fn complexes_json(&self, complexes: &[(Vec<usize>, f64)]) -> Json {
        complexes
            .iter()
            .map(|(units, phi)| json!({ "units": self.names_of(units), "system_phi": phi }))
            .collect()
    }

    fn describe_parts(&self, own: &Analysis, sheet: &mut Sheet) {
        if let Some(complexes) = &own.complexes {
            sheet.fact("complexes", self.complexes_json(complexes));
            let said = complexes.iter().map(|(units, phi)| {
                format!("{} with φ = {phi:.4}", self.names_of(units).join(","))
            });
            sheet.line(
                "Complexes",
                if complexes.is_empty() { "none".into() } else { Vec::from_iter(said).join("; ") },
            );
        }
        if own.sums.is_none() {
            return;
        }
        let each = || own.distinctions.iter();
        sheet.series(
            "distinction_mechanism",
            each().map(|one| self.split(&one.mechanism).0.join(",")),
        );
        for (place, side) in ["cause", "effect"].into_iter().enumerate() {
            sheet.series(
                &format!("distinction_{side}"),
                each().map(|one| self.split(&one.purviews[place]).0.join(",")),
            );
            sheet.series(
                &format!("distinction_{side}_state"),
                each().map(|one| self.split(&one.purviews[place]).1),
            );
            sheet
                .series(&format!("distinction_{side}_phi"), each().map(|one| one.sides_phi[place]));
        }
        sheet.series("distinction_phi", each().map(|one| one.phi));
        list(
            sheet,
            each().map(|Distinction { mechanism, purviews: [cause, effect], phi, .. }| {
                (
                    format!("Distinction {}", self.split(mechanism).0.join(",")),
                    format!(
                        "φ = {phi:.4}; cause {}; effect {}",
                        self.said(cause),
                        self.said(effect)
                    ),
                )
            }),
        );
    }

    fn describe_states(&self, sheet: &mut Sheet) {
        sheet.fact("states", self.states.len());
        sheet.series("state", self.states.iter().map(String::as_str));
        if self.analyses[0].complexes.is_some() {
            let said = |own: &Vec<(Vec<usize>, f64)>| {
                Vec::from_iter(own.iter().map(|(units, _)| self.names_of(units).join(",")))
                    .join("; ")
            };
            sheet.series(
                "state_complexes",
                self.analyses.iter().flat_map(|own| &own.complexes).map(said),
            );
        }
        list(
            sheet,
            self.states.iter().zip(&self.analyses).map(|(state, own)| {
                let whole =
                    own.sums.map_or(String::new(), |sums| format!(", Φ = {:.4}", sums.phi()));
                (format!("State {state}"), format!("system φ = {:.4}{whole}", own.system_phi))
            }),
        );
    }
}

fn list(sheet: &mut Sheet, lines: impl ExactSizeIterator<Item = (String, String)>) {
    let more = lines.len().saturating_sub(MAX_LINES);
    lines.take(MAX_LINES).for_each(|(label, text)| sheet.line(&label, text));
    if more > 0 {
        sheet.line("…", format!("and {} more, which --json lists", grouped(more)));
    }
}
