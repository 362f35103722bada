//! What drives the units, and whether the reservoir forgets where it started.

use crate::{
    experiment::Sheet,
    figure::{Figure, Note, Unit},
    reservoir::cpu::Probe,
};

/// The standard deviation of each term of the drive, over units and steps, with its gain.
#[derive(Debug, Clone, PartialEq)]
pub struct Drive {
    /// The recurrent weights and the input.
    pub base: f64,
    /// The attention channel.
    pub attention: f64,
    /// The quadratic channel.
    pub quadratic: f64,
    /// Whether two starts come together in the warm-up.
    pub forgets: bool,
    start_difference: f64,
}

impl Drive {
    pub(super) fn new(probe: Probe) -> Self {
        let Probe {
            base_std: base,
            attention_std: attention,
            quadratic_std: quadratic,
            start_difference,
        } = probe;
        Self { base, attention, quadratic, forgets: probe.forgets(), start_difference }
    }

    /// It bears on every figure of the run.
    pub(in crate::experiment) fn caveat(&self) -> Option<Note> {
        let text = format!(
            "This reservoir does not forget: after the warm-up, two runs from different starting \
             states still differ by {:.3} (root mean square). Rounding then shows in the figures, \
             so they vary a little between machines.",
            self.start_difference
        );
        (!self.forgets).then(|| Note::new("reservoir", text))
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        let terms =
            [("base", self.base), ("attention", self.attention), ("quadratic", self.quadratic)];
        for (term, deviation) in terms {
            let figure = Figure::new(format!("Spread of the {term} drive"), Unit::None, deviation);
            sheet.record(&format!("{term}_drive_std"), &figure);
        }
        sheet.line(
            "Spread of unit inputs",
            terms.map(|(term, value)| format!("{value:.2} from the {term} term")).join(", "),
        );
        sheet.fact("forgets", self.forgets);
        self.caveat().into_iter().for_each(|caveat| sheet.note(caveat));
    }
}
