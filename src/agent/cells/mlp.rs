//! A layer of the MLP, which has no memory: GELU(Wx + b).

use super::stack::{Layer, LayerStep};
use crate::nn::{Buffer, Init, Linear, Parameters, Real, gelu};

pub(super) struct Dense(Linear);

impl Layer for Dense {
    fn size(input: usize, width: usize) -> usize {
        (input + 1) * width
    }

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
