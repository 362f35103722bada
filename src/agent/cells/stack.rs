//! The agents that the RIIU is compared with: a chain of ordinary layers of one kind.

use super::{
    Sizes,
    network::{Inside, LayerInside, Network, picture},
};
use crate::nn::{Buffer, Init, Parameters, Real};

/// A layer whose state may depend on its own state one step before.
pub(super) trait Layer: Send {
    /// Its state is this many times its width. The first of those parts is what it passes on.
    const STATES: usize = 1;

    /// How many parameters it has.
    fn size(input: usize, width: usize) -> usize;

    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self;

    /// Given a step's `input` and `before`, sets the rest of it.
    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>);

    /// Returns the input's gradient, given that of what it passed on. `d_before` is read as the next
    /// step left it, then replaced.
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

/// Its state is each layer's in turn.
pub(super) struct Stack<T, L> {
    layers: Vec<L>,
    width: usize,
    /// `[step][layer]`.
    steps: Vec<Vec<LayerStep<T>>>,
}

impl<T: Real, L: Layer> Stack<T, L> {
    pub(super) fn new(parameters: &mut Parameters<T>, sizes: Sizes, width: usize) -> Self {
        let layer = |layer| L::new(parameters, sizes.input_of(layer, width), width);
        Self { layers: (0..sizes.layers).map(layer).collect(), width, steps: vec![] }
    }

    fn step(&self, parameters: &[T], state: &[T], observation: &[T]) -> Vec<LayerStep<T>> {
        let mut steps: Vec<LayerStep<T>> = Vec::with_capacity(self.layers.len());
        for (layer, before) in self.layers.iter().zip(state.chunks(state.len() / self.layers.len()))
        {
            let [input, before] = [steps.last().map_or(observation, Self::passed_on), before]
                .map(|values| Buffer::stacked(&[values]));
            let [output, kept] = [before.len(), 0].map(Buffer::zeros);
            layer.forward(parameters, steps.push_mut(LayerStep { input, before, output, kept }));
        }
        steps
    }

    fn passed_on(step: &LayerStep<T>) -> &[T] {
        &step.output[..step.output.len() / L::STATES]
    }
}

fn state_after<T: Real>(steps: &[LayerStep<T>]) -> Buffer<T> {
    Buffer::stacked(&Vec::from_iter(steps.iter().map(|step| &*step.output)))
}

impl<T: Real, L: Layer> Network<T> for Stack<T, L> {
    fn width(&self) -> usize {
        self.width
    }

    fn state_widths(&self) -> Vec<usize> {
        vec![L::STATES * self.width; self.layers.len()]
    }

    fn forget(&mut self) {
        self.steps.clear();
    }

    fn forward(&mut self, parameters: &[T], state: &mut Buffer<T>, observation: &[T]) -> &[T] {
        let steps = self.step(parameters, state, observation);
        *state = state_after(&steps);
        Self::passed_on(&self.steps.push_mut(steps)[self.layers.len() - 1])
    }

    fn peek(&self, parameters: &[T], state: &[T], observation: &[T]) -> Buffer<T> {
        state_after(&self.step(parameters, state, observation))
    }

    fn backward(&self, parameters: &[T], gradients: &mut [T], d_features: &[Buffer<T>], _: f64) {
        let mut carried = vec![Buffer::zeros(L::STATES * d_features[0].len()); self.layers.len()];
        for (steps, d_features) in self.steps.iter().zip(d_features).rev() {
            let mut flow = d_features.clone();
            for ((layer, step), d_before) in self.layers.iter().zip(steps).zip(&mut carried).rev() {
                flow = layer.backward(parameters, gradients, step, flow, d_before);
            }
        }
    }

    fn inside(&self) -> Inside {
        let layers = (self.steps.last().into_iter().flatten()).map(|step| LayerInside {
            hidden: picture(Self::passed_on(step)),
            ..Default::default()
        });
        Inside { layers: layers.collect(), workspace: vec![] }
    }
}
