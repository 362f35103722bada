//! Elman's simple recurrent layer: h' = tanh(W x + b + U h).

use super::stack::{Layer, LayerStep};
use crate::nn::{Buffer, Init, Linear, Parameters, Real, squash::tanh};

pub(super) struct Elman {
    from_input: Linear,
    from_hidden: Linear,
}

impl Layer for Elman {
    fn size(input: usize, width: usize) -> usize {
        (input + width + 1) * width
    }

    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self {
        Self {
            from_input: Linear::new(parameters, input.0, width, input.1, Some(Init::ZERO)),
            from_hidden: Linear::new(parameters, width, width, Init::uniform(width), None),
        }
    }

    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>) {
        self.from_input.forward(parameters, &step.input, &mut step.output);
        self.from_hidden.forward_add(parameters, &step.before, &mut step.output);
        tanh(&mut step.output);
    }

    fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        step: &LayerStep<T>,
        mut d_output: Buffer<T>,
        d_before: &mut [T],
    ) -> Buffer<T> {
        for ((d, &later), &h) in d_output.iter_mut().zip(&*d_before).zip(&*step.output) {
            *d = (*d + later) * (T::ONE - h * h);
        }
        let mut d_input = Buffer::zeros(step.input.len());
        self.from_input.backward(parameters, gradients, &step.input, &d_output, &mut d_input);
        self.from_hidden.backward(parameters, gradients, &step.before, &d_output, d_before);
        d_input
    }
}
