//! The training loop: epochs, validation and the early stop.

use std::ops::ControlFlow;

use super::{
    Budget, Whitening,
    block::{Block, CLASSES, Format},
    bytes,
    descent::{Descent, Loss},
    states::{Source, States},
};
use crate::{
    Control, Result,
    corpus::{SYMBOLS, Splits},
    math::{dense::Dense, random::Stream},
    nn::Curve,
    reservoir::Weights,
    settings::{LogisticSettings, StateFormat},
};

/// The most epochs whose weights wait to be validated.
const MAX_UNCHECKED: usize = 4;

/// Everything that a fit depends on.
pub(crate) struct Fit<'a> {
    pub weights: &'a Weights,
    pub text: Splits<'a>,
    pub warm_up: usize,
    pub seed: u32,
    pub settings: &'a LogisticSettings,
    pub budget: Budget,
    pub whitening: Option<Whitening>,
    pub control: &'a dyn Control,
    /// Called after each step, with the share of the epochs that is done.
    pub watch: &'a dyn Fn(&Curve, f64),
}

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    /// From [h; 1] to the next character's logits, as it was after the best epoch.
    pub readout: Dense,
    /// A point for each epoch.
    pub curve: Curve,
    /// The bits that each state was kept in: 8 or 32.
    pub state_bits: u32,
}

impl Fit<'_> {
    pub(crate) async fn run(&self) -> Result<Fitted> {
        match self.attempt(Format::Bytes).await? {
            Some(fitted) => Ok(fitted),
            None => Ok(self.attempt(Format::Floats).await?.expect("f32 is never too coarse")),
        }
    }

    /// `None` if the format proves too coarse.
    async fn attempt(&self, format: Format) -> Result<Option<Fitted>> {
        let Self { weights, warm_up, control, .. } = *self;
        let source = Source { weights, warm_up, batch: self.budget.batch(), control };
        let [mut train, mut valid] =
            [self.text.train, self.text.valid].map(|text| States::new(source, text, format));
        if format == Format::Bytes
            && (self.settings.state_format == StateFormat::F32
                || train.spread() < bytes::MIN_SPREAD)
        {
            return Ok(None);
        }
        let mut buffer = self.budget.share(format, [&mut train, &mut valid]);
        let mut descent = Descent::new(
            weights.units(),
            self.settings.learning_rate,
            self.whitening.as_ref(),
            format,
        );
        let (mut curve, mut unchecked) = (Curve::default(), Vec::new());
        let mut best = descent.end_epoch();
        let mut order = Stream::new(self.seed, "logistic order");
        let (mut seen, work) = (0, f64::from(self.settings.epochs) * train.blocks() as f64);
        let patience = self.settings.patience as usize;
        let max_unchecked = if valid.is_all_kept() { 1 } else { MAX_UNCHECKED };

        for epoch in 1..=self.settings.epochs {
            let learn = |batch: &[&Block]| {
                curve.add_step(descent.step(batch));
                seen += batch.len() as u64;
                (self.watch)(&curve, seen as f64 / work);
                let stop = curve.has_diverged() || descent.is_too_coarse(&curve);
                if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            train.visit(&mut buffer, Some(&mut order), learn).await?;
            if descent.is_too_coarse(&curve) {
                return Ok(None);
            }

            // Validation states that must be made again serve several epochs at once: as many as
            // patience would let run, whatever their figures.
            unchecked.push((curve.end_span(), descent.end_epoch(), Loss::default()));
            let sure_to_run = max_unchecked.min(patience - curve.validations_without_gain());
            let is_last = epoch == self.settings.epochs || curve.has_diverged();
            if unchecked.len() < sure_to_run && !is_last {
                continue;
            }
            let check = |batch: &[&Block]| {
                unchecked.iter_mut().for_each(|(_, readout, loss)| loss.add(readout.loss(batch)));
                ControlFlow::Continue(())
            };
            valid.visit(&mut buffer, None, check).await?;
            for (span, readout, loss) in unchecked.drain(..) {
                if curve.add_point(span, loss.bpc()) {
                    best = readout;
                }
            }
            (self.watch)(&curve, seen as f64 / work);
            if curve.has_diverged() || curve.validations_without_gain() >= patience {
                break;
            }
        }
        let weight = |symbol, feature| f64::from(best.weights[feature * CLASSES + symbol]);
        let readout = Dense::from_fn(SYMBOLS, self.weights.units() + 1, weight);
        Ok(Some(Fitted { readout, curve, state_bits: format.bits() }))
    }
}
