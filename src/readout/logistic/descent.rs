//! One step of training: a batch's gradient, and Adam's move along it.

use std::f64::consts::LN_2;

use super::{
    Whitening,
    block::{Block, CLASSES, Format},
    bytes, floats,
};
use crate::{
    math::parallel::in_parallel,
    nn::{Adam, Buffer, Curve, SHARDS, sum_shards},
};

const MAX_GRADIENT_NORM: f64 = 1.0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Loss {
    nats: f64,
    characters: f64,
}

impl Loss {
    fn of(shards: &[f64], batch: &[&Block]) -> Self {
        let characters = batch.iter().map(|block| block.next().len()).sum::<usize>() as f64;
        Self { nats: shards.iter().sum(), characters }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.nats += other.nats;
        self.characters += other.characters;
    }

    pub(super) fn bpc(self) -> f64 {
        self.nats / self.characters / LN_2
    }
}

pub(super) struct Readout {
    pub weights: Buffer<f32>,
    /// The weights as the byte kernels take them, if they are the ones in use.
    rounded: Option<bytes::Readout>,
}

impl Readout {
    fn new(weights: Buffer<f32>, format: Format) -> Self {
        Self { rounded: (format == Format::Bytes).then(|| bytes::Readout::new(&weights)), weights }
    }

    pub(super) fn loss(&self, batch: &[&Block]) -> Loss {
        Loss::of(&in_parallel(shards(batch), |blocks| self.nats(blocks, None)), batch)
    }

    fn nats(&self, blocks: &[&Block], gradient: Option<&mut [f32]>) -> f64 {
        match &self.rounded {
            Some(rounded) => rounded.loss(blocks, gradient),
            None => floats::loss(&self.weights, blocks, gradient),
        }
    }
}

fn shards<'a>(batch: &'a [&'a Block]) -> impl Iterator<Item = &'a [&'a Block]> {
    batch.chunks(batch.len().div_ceil(SHARDS).max(bytes::BLOCKS_AT_A_TIME))
}

/// The weights, and the optimizer that moves them.
pub(super) struct Descent<'a> {
    readout: Readout,
    format: Format,
    whitened: Option<Whitened<'a>>,
    adam: Adam<f32>,
    /// Each shard's, as its kernels lay it out.
    gradients: Vec<Buffer<f32>>,
    gradient: Buffer<f32>,
}

/// What Adam moves in place of the readout.
struct Whitened<'a> {
    map: &'a Whitening,
    weights: Buffer<f32>,
    gradient: Buffer<f32>,
    /// Whitened steps shake the weights as much in every direction as in the strongest, which costs
    /// several hundredths of a bit. So an epoch's readout is this mean over its steps, the k-th
    /// counted k times.
    mean: Buffer<f32>,
    steps: u32,
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        units: usize,
        learning_rate: f64,
        whitening: Option<&'a Whitening>,
        format: Format,
    ) -> Self {
        let size = (units + 1) * CLASSES;
        let zeros = || Buffer::zeros(size);
        let shard_size = match format {
            Format::Bytes => bytes::gradient_length(size / CLASSES),
            Format::Floats => size,
        };
        let whitened =
            |map| Whitened { map, weights: zeros(), gradient: zeros(), mean: zeros(), steps: 0 };
        Self {
            readout: Readout::new(zeros(), format),
            format,
            whitened: whitening.map(whitened),
            adam: Adam::new(size, learning_rate).with_clipping(MAX_GRADIENT_NORM),
            gradients: vec![Buffer::zeros(shard_size); SHARDS],
            gradient: zeros(),
        }
    }

    /// A run that has diverged would do so in any format.
    pub(super) fn is_too_coarse(&self, curve: &Curve) -> bool {
        let rounded = self.readout.rounded.as_ref();
        rounded.is_some_and(|rounded| rounded.shows_rounding) && !curve.has_diverged()
    }

    /// One step of Adam. Returns the batch's bits per character before it.
    pub(super) fn step(&mut self, batch: &[&Block]) -> f64 {
        let nats = in_parallel(shards(batch).zip(&mut self.gradients), |(blocks, gradient)| {
            gradient.fill(0.0);
            self.readout.nats(blocks, Some(gradient))
        });
        let loss = Loss::of(&nats, batch);
        let total = sum_shards(&mut self.gradients[..nats.len()]);
        let gradient = &mut self.gradient;
        match self.format {
            Format::Bytes => bytes::by_feature(total, gradient),
            Format::Floats => gradient.copy_from_slice(total),
        }
        gradient.iter_mut().for_each(|sum| *sum *= loss.characters.recip() as f32);

        let mut weights = std::mem::take(&mut self.readout.weights);
        if let Some(whitened) = &mut self.whitened {
            whitened.map.gradient(gradient, &mut whitened.gradient);
            self.adam.step(&mut whitened.weights, &mut whitened.gradient);
            whitened.map.readout(&whitened.weights, &mut weights);
            whitened.steps += 1;
            let share = 2.0 / (whitened.steps + 1) as f32;
            for (mean, weight) in whitened.mean.iter_mut().zip(weights.iter()) {
                *mean += share * (weight - *mean);
            }
        } else {
            self.adam.step(&mut weights, gradient);
        }
        self.readout = Readout::new(weights, self.format);
        loss.bpc()
    }

    /// The readout to validate for the steps since the last call.
    pub(super) fn end_epoch(&mut self) -> Readout {
        let weights = self.whitened.as_mut().map_or(&self.readout.weights, |whitened| {
            whitened.steps = 0;
            &whitened.mean
        });
        Readout::new(weights.clone(), self.format)
    }
}
