//! The logistic readout: softmax regression from [h; 1] to the next character, trained by Adam.
//!
//! States are kept and multiplied as bytes, which is twice as fast as f32 in a quarter of the
//! memory. Where that rounding would show, in states that barely vary or through weights that
//! grow large, the fit starts again in f32.

mod budget;
mod bytes;
mod floats;
mod states;
mod whitening;

use std::{f64::consts::LN_2, ops::ControlFlow};

pub use budget::Budget;
use states::{Block, Format, States};
pub use whitening::Whitening;

use crate::{
    Result,
    corpus::{SYMBOLS, Splits},
    math::{dense::Dense, random::Stream},
    nn::{Adam, Buffer, Curve, SHARDS, add_to, in_parallel},
    reservoir::{Pause, Weights},
    settings::{LogisticSettings, StateFormat},
};

/// Weights and their gradients are `[feature][class]`, with the symbols padded to this many classes.
const CLASSES: usize = SYMBOLS.next_power_of_two();
const LARGEST_GRADIENT_NORM: f64 = 1.0;

/// Everything that a fit depends on.
pub struct Fit<'a> {
    pub weights: &'a Weights,
    pub text: Splits<'a>,
    pub warm_up: usize,
    pub seed: u32,
    pub settings: &'a LogisticSettings,
    pub budget: Budget,
    pub whitening: Option<Whitening>,
    pub pause: Pause<'a>,
    /// Called after each step, with the share of the epochs that is done.
    pub watch: &'a dyn Fn(&Curve, f64),
}

#[derive(Debug, Clone)]
pub struct Fitted {
    /// From [h; 1] to the next character's logits, as it was after the best epoch.
    pub readout: Dense,
    /// A point for each epoch.
    pub curve: Curve,
    /// The bits that each state was kept in: 8 or 32.
    pub state_bits: u32,
}

impl Fit<'_> {
    pub async fn run(&self) -> Result<Fitted> {
        match self.attempt(Format::Bytes).await? {
            Some(fitted) => Ok(fitted),
            None => Ok(self.attempt(Format::Floats).await?.expect("f32 is never too coarse")),
        }
    }

    /// `None` if the format proves too coarse.
    async fn attempt(&self, format: Format) -> Result<Option<Fitted>> {
        let [mut train, mut valid] =
            [self.text.train, self.text.valid].map(|text| States::new(self, text, format));
        if format == Format::Bytes
            && (self.settings.state_format == StateFormat::F32
                || train.spread() < bytes::LEAST_SPREAD)
        {
            return Ok(None);
        }
        let mut buffer = self.budget.share(format, [&mut train, &mut valid]);
        let mut descent = Descent::new(self, format);
        let (mut curve, mut best) = (Curve::default(), descent.readout.clone());
        let mut order = Stream::new(self.seed, "logistic order");
        let (mut seen, work) = (0, f64::from(self.settings.epochs) * train.blocks() as f64);

        for _ in 0..self.settings.epochs {
            let learn = |batch: &[&Block]| {
                curve.add_step(descent.step(batch, self.whitening.as_ref()));
                seen += batch.len() as u64;
                (self.watch)(&curve, seen as f64 / work);
                let stop = curve.has_diverged() || descent.is_too_coarse(&curve);
                if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            train.visit(&mut buffer, Some(&mut order), learn).await?;
            if descent.is_too_coarse(&curve) {
                return Ok(None);
            }

            let mut total = Loss::default();
            let check = |batch: &[&Block]| {
                total.add(descent.sum(batch, false).0);
                ControlFlow::Continue(())
            };
            valid.visit(&mut buffer, None, check).await?;
            if curve.add_validation(total.bpc()) {
                best.copy_from_slice(&descent.readout);
            }
            (self.watch)(&curve, seen as f64 / work);
            if curve.has_diverged()
                || curve.validations_without_gain() >= self.settings.patience as usize
            {
                break;
            }
        }
        let weight = |symbol, feature| f64::from(best[feature * CLASSES + symbol]);
        let readout = Dense::from_fn(SYMBOLS, self.weights.units() + 1, weight);
        Ok(Some(Fitted { readout, curve, state_bits: format.bits() }))
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Loss {
    nats: f64,
    characters: f64,
}

impl Loss {
    fn add(&mut self, other: Self) {
        self.nats += other.nats;
        self.characters += other.characters;
    }

    fn bpc(self) -> f64 {
        self.nats / self.characters / LN_2
    }
}

/// The weights, and the optimizer that moves them.
struct Descent {
    readout: Buffer<f32>,
    /// The readout as the byte kernels take it, if they are the ones in use.
    rounded: Option<bytes::Readout>,
    /// With whitening, what Adam moves in place of the readout, and its gradient.
    whitened: [Buffer<f32>; 2],
    adam: Adam<f32>,
    gradients: Vec<Buffer<f32>>,
}

impl Descent {
    fn new(fit: &Fit, format: Format) -> Self {
        let zeros = Buffer::zeros((fit.weights.units() + 1) * CLASSES);
        Self {
            rounded: (format == Format::Bytes).then(|| bytes::Readout::new(&zeros)),
            whitened: [zeros.clone(), zeros.clone()],
            adam: Adam::new(zeros.len(), fit.settings.learning_rate)
                .with_clipping(LARGEST_GRADIENT_NORM),
            gradients: vec![zeros.clone(); SHARDS],
            readout: zeros,
        }
    }

    /// A run that has diverged would do so in any format.
    fn is_too_coarse(&self, curve: &Curve) -> bool {
        self.rounded.as_ref().is_some_and(|rounded| rounded.shows_rounding) && !curve.has_diverged()
    }

    /// The batch's loss, and how many of the shards' gradients it has set, if asked to.
    fn sum(&mut self, batch: &[&Block], with_gradient: bool) -> (Loss, usize) {
        let shard = batch.len().div_ceil(SHARDS).max(bytes::BLOCKS_AT_A_TIME);
        let losses =
            in_parallel(batch.chunks(shard).zip(&mut self.gradients), |(blocks, gradient)| {
                let mut gradient = with_gradient.then_some(&mut gradient[..]);
                gradient.iter_mut().for_each(|gradient| gradient.fill(0.0));
                match &self.rounded {
                    Some(rounded) => rounded.loss(blocks, gradient),
                    None => floats::loss(&self.readout, blocks, gradient),
                }
            });
        let characters = batch.iter().map(|block| block.next().len()).sum::<usize>() as f64;
        (Loss { nats: losses.iter().sum(), characters }, losses.len())
    }

    /// One step of Adam. Returns the batch's bits per character before it.
    fn step(&mut self, batch: &[&Block], whitening: Option<&Whitening>) -> f64 {
        let (loss, shards) = self.sum(batch, true);
        let (gradient, others) = self.gradients[..shards].split_first_mut().expect("a shard");
        others.iter().for_each(|other| add_to(gradient, other));
        gradient.iter_mut().for_each(|sum| *sum *= loss.characters.recip() as f32);
        if let Some(whitening) = whitening {
            let [weights, d_weights] = &mut self.whitened;
            whitening.gradient(gradient, d_weights);
            self.adam.step(weights, d_weights);
            whitening.readout(weights, &mut self.readout);
        } else {
            self.adam.step(&mut self.readout, gradient);
        }
        if let Some(rounded) = &mut self.rounded {
            *rounded = bytes::Readout::new(&self.readout);
        }
        loss.bpc()
    }
}
