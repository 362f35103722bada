//! What every model of text reports: its bits per character, and how it learned.

use serde::{Deserialize, Serialize};

use super::Sheet;
use crate::{
    Measured,
    figure::{Figure, Note, Unit},
    nn::{Curve, Point},
    wording::grouped,
};

/// A longer curve is thinned to about this many points for a reader.
const SHOWN_POINTS: usize = 8;

/// How well a model predicts text that it was not trained on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Scores {
    /// On the validation text, which also chose any constants.
    pub valid: Figure,
    /// On the test text, if there was one.
    pub test: Option<Figure>,
}

/// Bits per character on the validation text, and on the test text if there is one.
pub(super) type Bpc = (f64, Option<f64>);

impl Scores {
    /// `model` is empty where a run has only one.
    pub(super) fn new(model: &str, bpc: Measured<Bpc>, caveat: Option<Note>) -> Self {
        let figure = |alone: &str, value: Measured<f64>| {
            let label = match model {
                "" => alone.into(),
                _ => format!("{model}, {}", alone.to_lowercase()),
            };
            Figure::new(label, Unit::BitsPerCharacter, value).with_caveats(caveat.clone())
        };
        Self {
            valid: figure("Validation", bpc.clone().map(|(valid, _)| valid)).headline(),
            test: bpc.map(|(_, test)| test).transpose().map(|test| figure("Test", test)),
        }
    }

    /// Under names that begin with `prefix`.
    pub(super) fn record(&self, prefix: &str, sheet: &mut Sheet) {
        sheet.record(&format!("{prefix}valid_bpc"), &self.valid);
        sheet.status(&format!("{prefix}status"), &self.valid);
        self.test.iter().for_each(|test| sheet.record(&format!("{prefix}test_bpc"), test));
    }

    /// The same, with a line for each. One reason serves both.
    pub(super) fn show(&self, prefix: &str, sheet: &mut Sheet) {
        self.record(prefix, sheet);
        let test = self.test.iter().filter(|test| test.number().is_some());
        [&self.valid]
            .into_iter()
            .chain(test)
            .for_each(|one| sheet.line(&one.label, one.to_string()));
    }
}

/// How a model that learns by steps got there.
#[derive(Debug, Clone, PartialEq)]
pub struct Learning {
    /// One for each validation.
    pub points: Vec<Point>,
    /// How many steps were taken.
    pub steps: u32,
    /// The step whose weights were kept.
    pub best_step: Measured<u32>,
}

impl Learning {
    pub(super) fn new(curve: &Curve) -> Self {
        let best_step = curve.verdict().map(|best| best.step);
        Self { points: curve.points.clone(), steps: curve.steps, best_step }
    }

    pub(super) fn show(&self, prefix: &str, label: &str, sheet: &mut Sheet) {
        sheet.fact(&format!("{prefix}steps"), self.steps);
        let best = Figure::new("Best step", Unit::Steps, self.best_step.clone().map(f64::from));
        sheet.record(&format!("{prefix}best_step"), &best);
        // A count stays a whole number in the JSON.
        sheet.fact(&format!("{prefix}best_step"), self.best_step.clone().ok());
        record_points(&self.points, prefix, sheet);

        let stride = self.points.len().div_ceil(SHOWN_POINTS).max(1);
        let words =
            |point: &Point| format!("{:.3} ({})", point.valid_bpc, grouped(point.step as usize));
        let shown = Vec::from_iter(self.points.iter().rev().step_by(stride).rev().map(words));
        if !shown.is_empty() {
            sheet.line(label, format!("validation (step): {}", shown.join(", ")));
        }
    }
}

pub(super) fn record_points(points: &[Point], prefix: &str, sheet: &mut Sheet) {
    sheet.series(&format!("{prefix}step"), points.iter().map(|point| point.step));
    sheet.series(&format!("{prefix}train_bpc"), points.iter().map(|point| point.train_bpc));
    sheet.series(&format!("{prefix}valid_bpc"), points.iter().map(|point| point.valid_bpc));
}
