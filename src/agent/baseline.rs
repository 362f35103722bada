//! The agents that the RIIU is compared with: a chain of ordinary layers of one kind.

use super::{
    network::{Inside, LayerInside, Network, input_of, picture},
    world::WORLDS,
};
use crate::nn::{Buffer, Init, Linear, Parameters, Real, gelu};

/// A layer whose output may depend on its own output one step before.
pub(super) trait Layer: Send {
    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self;

    /// Given a step's `input` and `before`, sets the rest of it.
    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>);

    /// Returns the input's gradient. `d_before` is read as the next step left it, then replaced.
    fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        step: &LayerStep<T>,
        d_output: Buffer<T>,
        d_before: &mut [T],
    ) -> Buffer<T>;
}

pub(super) struct LayerStep<T> {
    pub input: Buffer<T>,
    pub before: Buffer<T>,
    pub output: Buffer<T>,
    /// Whatever else the layer's backward pass needs.
    pub kept: Buffer<T>,
}

pub(super) struct Stack<T, L> {
    layers: Vec<L>,
    width: usize,
    /// `[step][layer]`.
    steps: Vec<Vec<LayerStep<T>>>,
}

impl<T: Real, L: Layer> Stack<T, L> {
    pub(super) fn new(parameters: &mut Parameters<T>, layers: usize, width: usize) -> Self {
        let layers = (0..layers).map(|layer| L::new(parameters, input_of(layer, width), width));
        Self { layers: layers.collect(), width, steps: vec![] }
    }
}

impl<T: Real, L: Layer> Network<T> for Stack<T, L> {
    fn width(&self) -> usize {
        self.width
    }

    fn reset(&mut self) {
        self.steps.clear();
    }

    fn forward(&mut self, parameters: &[T], observation: &[T]) -> &[T] {
        let zeros = || Buffer::zeros(self.width * WORLDS);
        let mut steps: Vec<LayerStep<T>> = Vec::with_capacity(self.layers.len());
        for (index, layer) in self.layers.iter().enumerate() {
            let input = Buffer::stacked(&[steps.last().map_or(observation, |below| &below.output)]);
            let before = self.steps.last().map_or_else(zeros, |last| last[index].output.clone());
            let step = LayerStep { input, before, output: zeros(), kept: Buffer::zeros(0) };
            layer.forward(parameters, steps.push_mut(step));
        }
        &self.steps.push_mut(steps)[self.layers.len() - 1].output
    }

    fn backward(&self, parameters: &[T], gradients: &mut [T], d_features: &[Buffer<T>], _: f64) {
        let mut carried = vec![Buffer::zeros(self.width * WORLDS); self.layers.len()];
        for (steps, d_features) in self.steps.iter().zip(d_features).rev() {
            let mut flow = d_features.clone();
            for ((layer, step), d_before) in self.layers.iter().zip(steps).zip(&mut carried).rev() {
                flow = layer.backward(parameters, gradients, step, flow, d_before);
            }
        }
    }

    fn inside(&self) -> Inside {
        let layers = (self.steps.last().into_iter().flatten())
            .map(|step| LayerInside { hidden: picture(&step.output), ..Default::default() });
        Inside { layers: layers.collect(), workspace: vec![] }
    }
}

/// A layer of the MLP: GELU(Wx + b).
pub(super) struct Dense(Linear);

impl Dense {
    pub(super) fn size(input: usize, width: usize) -> usize {
        (input + 1) * width
    }
}

impl Layer for Dense {
    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self {
        Self(Linear::new(parameters, input.0, width, input.1, Some(Init::ZERO)))
    }

    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>) {
        step.kept = Buffer::zeros(step.output.len());
        self.0.forward(parameters, &step.input, &mut step.output);
        gelu::forward(&mut step.output, &mut step.kept);
    }

    fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        step: &LayerStep<T>,
        mut d_output: Buffer<T>,
        _: &mut [T],
    ) -> Buffer<T> {
        let mut d_input = Buffer::zeros(step.input.len());
        gelu::backward(&step.kept, &mut d_output);
        self.0.backward(parameters, gradients, &step.input, &d_output, &mut d_input);
        d_input
    }
}
