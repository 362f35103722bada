//! The training loop's state, one step at a time.

use std::f64::consts::LN_2;

use super::{Shape, Transformer};
use crate::{
    corpus::Splits,
    math::{parallel::in_parallel, random::Stream},
    nn::{Adam, Buffer, Curve, SHARDS, sum_shards},
    settings::TransformerSettings,
};

const MAX_GRADIENT_NORM: f64 = 1.0;

/// The public fields are all that a run needs to go on from any step to the same result.
#[derive(Debug)]
pub(crate) struct Training {
    pub model: Transformer,
    pub adam: Adam<f32>,
    /// The parameters at the best validation so far.
    pub best: Vec<f32>,
    pub curve: Curve,
    settings: TransformerSettings,
    gradients: Vec<Buffer<f32>>,
}

impl Training {
    pub(crate) fn new(settings: &TransformerSettings) -> Self {
        let model = Transformer::new(Shape::of(settings), settings.seed);
        let adam = Adam::new(model.parameters.len(), settings.learning_rate)
            .with_weight_decay(settings.weight_decay)
            .with_clipping(MAX_GRADIENT_NORM);
        let (best, gradients) = (model.parameters.to_vec(), vec![model.parameters.zeros(); SHARDS]);
        Self { model, adam, best, curve: Curve::default(), settings: settings.clone(), gradients }
    }

    /// About how many bytes it takes on this many threads.
    pub(crate) fn peak_bytes(shape: Shape, threads: usize) -> f64 {
        // Beside the shards' gradients: the parameters, their best values and Adam's two moments.
        4.0 * ((SHARDS + 4) * shape.parameters() + threads * shape.activations()) as f64
    }

    pub(crate) fn is_over(&self) -> bool {
        self.curve.steps >= self.settings.steps
            || self.curve.has_diverged()
            || self.curve.validations_without_gain() >= self.settings.patience as usize
    }

    /// Takes a step, and validates if that is due. The training text is longer than the context.
    pub(crate) fn step(&mut self, text: Splits) {
        let bpc = self.descend(text.train);
        self.curve.add_step(bpc);
        let is_due =
            self.curve.steps.is_multiple_of(self.settings.validate_every) || self.is_over();
        if is_due && self.curve.add_validation(self.model.bpc(text.valid)) {
            self.best.copy_from_slice(&self.model.parameters);
        }
    }

    /// The model at its best validation.
    pub(crate) fn finish(mut self) -> (Transformer, Curve) {
        self.model.parameters.copy_from_slice(&self.best);
        (self.model, self.curve)
    }

    /// One step of Adam on random crops. Returns their bits per character before it.
    fn descend(&mut self, train: &[u8]) -> f64 {
        let (model, context) = (&self.model, self.model.network.shape.context);
        // A stream for each step, so that a resumed run has no generator to restore.
        let mut stream = Stream::new(self.settings.seed, &format!("crops {}", self.curve.steps));
        let starts = (0..self.settings.batch).map(|_| stream.below((train.len() - context) as u32));
        let crops: Vec<&[u8]> = starts.map(|start| &train[start as usize..][..=context]).collect();

        // As even as can be, so that no thread waits long for another.
        let count = crops.len().min(SHARDS);
        let shard =
            |index: usize| &crops[crops.len() * index / count..crops.len() * (index + 1) / count];
        let shards = (0..count).map(shard).zip(&mut self.gradients);
        let losses = in_parallel(shards, |(crops, gradients)| {
            gradients.fill(0.0);
            model.with_pass(|pass| {
                let mut loss = 0.0;
                for crop in crops {
                    loss += model.network.loss(&model.parameters, crop, pass);
                    model.network.backward(&model.parameters, gradients, crop, pass);
                }
                loss
            })
        });

        let characters = (crops.len() * context) as f64;
        let total = sum_shards(&mut self.gradients[..losses.len()]);
        total.iter_mut().for_each(|sum| *sum *= characters.recip() as f32);
        let norm = self.adam.step(&mut self.model.parameters, total);
        if norm.is_finite() { losses.iter().sum::<f64>() / characters / LN_2 } else { norm }
    }
}
