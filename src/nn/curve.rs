//! A learning curve, and the two reasons to stop early: no more gain, and divergence.

use serde::{Deserialize, Serialize};

use crate::{Measured, Undefined};

/// Twice the cost of guessing among 27 symbols. Adam's steps are bounded, so a run that has blown up
/// seldom reaches infinity: it stays above this.
const HOPELESS_BPC: f64 = 9.51;
/// A sound run can overshoot for a few steps at its start.
const HOPELESS_STEPS: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curve {
    /// One for each validation.
    pub points: Vec<Point>,
    pub steps: u32,
    /// The summed training loss since the last span ended, and the step at which it did.
    recent_bpc: f64,
    recent_start: u32,
    hopeless_steps: u32,
}

/// One validation on a learning curve. Its losses are in bits per character.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Point {
    /// The steps taken so far.
    pub step: u32,
    /// The mean over the steps since the last point.
    pub train_bpc: f64,
    /// On the validation text.
    pub valid_bpc: f64,
}

/// Some steps of training: the last of them, and their mean loss.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    step: u32,
    train_bpc: f64,
}

impl Curve {
    pub(crate) fn add_step(&mut self, bpc: f64) {
        self.steps += 1;
        self.recent_bpc += bpc;
        self.hopeless_steps = match bpc {
            ..HOPELESS_BPC => 0,
            ..f64::INFINITY => self.hopeless_steps + 1,
            _ => HOPELESS_STEPS,
        };
    }

    /// Records a validation after one step or more, and returns whether it is the best so far.
    pub(crate) fn add_validation(&mut self, valid_bpc: f64) -> bool {
        let span = self.end_span();
        self.add_point(span, valid_bpc)
    }

    /// Ends one step or more, whose weights can be validated later.
    pub(crate) fn end_span(&mut self) -> Span {
        let steps = self.steps - std::mem::replace(&mut self.recent_start, self.steps);
        let train_bpc = std::mem::take(&mut self.recent_bpc) / f64::from(steps);
        Span { step: self.steps, train_bpc }
    }

    /// [`Self::add_validation`] for the oldest span that has none.
    pub(crate) fn add_point(&mut self, Span { step, train_bpc }: Span, valid_bpc: f64) -> bool {
        if !(train_bpc + valid_bpc).is_finite() {
            self.hopeless_steps = HOPELESS_STEPS;
            return false;
        }
        self.points.push(Point { step, train_bpc, valid_bpc });
        self.validations_without_gain() == 0
    }

    /// The first of the best points.
    pub(crate) fn best(&self) -> Option<Point> {
        self.points.iter().copied().min_by(|a, b| a.valid_bpc.total_cmp(&b.valid_bpc))
    }

    pub(crate) fn validations_without_gain(&self) -> usize {
        let best = self.best().map_or(0, |best| best.step);
        self.points.iter().filter(|point| point.step > best).count()
    }

    pub(crate) fn has_diverged(&self) -> bool {
        self.hopeless_steps >= HOPELESS_STEPS
    }

    /// The best point of a finished run, or why it has no figure. A run too short to be stopped for
    /// diverging is judged by its best.
    pub(crate) fn verdict(&self) -> Measured<Point> {
        let best = self.best().filter(|best| best.valid_bpc < HOPELESS_BPC && !self.has_diverged());
        best.ok_or_else(|| Undefined {
            words: format!("diverged at step {}", self.steps),
            reason: "the learning rate is too high".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_best_point_and_counts_those_after_it() {
        let mut curve = Curve::default();
        for (valid_bpc, is_best) in [(4.0, true), (3.0, true), (3.0, false), (3.5, false)] {
            curve.add_step(1.0);
            curve.add_step(2.0);
            assert_eq!(curve.add_validation(valid_bpc), is_best);
        }
        assert_eq!(curve.verdict(), Ok(Point { step: 4, train_bpc: 1.5, valid_bpc: 3.0 }));
        assert_eq!(curve.validations_without_gain(), 2);
    }

    #[test]
    fn a_spike_is_not_divergence_but_a_plateau_or_a_nan_is() {
        let after = |losses: &[f64]| {
            let mut curve = Curve::default();
            losses.iter().for_each(|&bpc| curve.add_step(bpc));
            curve.has_diverged()
        };
        assert!(!after(&[50.0, 50.0, 50.0, 50.0, 4.0, 50.0, 50.0, 50.0, 50.0]));
        assert!(after(&[50.0; 8]) && after(&[f64::NAN]) && after(&[f64::INFINITY]));
    }
}
