//! y = Wx + b.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Init, Parameters, Real, Slot, load_padded};
use super::{outer::add_outer, product::Product};

/// A linear map. Inputs are `[inputs][sample]` and outputs `[outputs][sample]`, for one sample or
/// more. Each method panics if its slices do not have those shapes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Linear {
    /// The width of x.
    pub inputs: usize,
    /// The width of y.
    pub outputs: usize,
    /// `[output][input]`.
    pub weights: Slot,
    /// b, if the map has one.
    pub bias: Option<Slot>,
}

impl Linear {
    /// Adds W, and b if it is wanted, to the parameters.
    pub fn new<T: Real>(
        parameters: &mut Parameters<T>,
        inputs: usize,
        outputs: usize,
        weights: Init,
        bias: Option<Init>,
    ) -> Self {
        let weights = parameters.add(outputs * inputs, weights);
        Self { inputs, outputs, weights, bias: bias.map(|init| parameters.add(outputs, init)) }
    }

    /// `output = Wx + b`.
    pub fn forward<T: Real>(&self, parameters: &[T], input: &[T], output: &mut [T]) {
        self.apply(parameters, input, output, false);
    }

    /// `output += Wx + b`.
    pub fn forward_add<T: Real>(&self, parameters: &[T], input: &[T], output: &mut [T]) {
        self.apply(parameters, input, output, true);
    }

    /// Adds to the gradients of W and b, and sets `d_input`.
    pub fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        input: &[T],
        d_output: &[T],
        d_input: &mut [T],
    ) {
        self.backward_parameters(gradients, input, d_output);
        self.apply_transposed(parameters, d_output, d_input, false);
    }

    /// As [`Self::backward`], but adds to `d_input`: for an input that is used more than once.
    pub fn backward_add<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        input: &[T],
        d_output: &[T],
        d_input: &mut [T],
    ) {
        self.backward_parameters(gradients, input, d_output);
        self.apply_transposed(parameters, d_output, d_input, true);
    }

    /// Adds to the gradients of W and b only: for an input that is data.
    pub fn backward_parameters<T: Real>(&self, gradients: &mut [T], input: &[T], d_output: &[T]) {
        let (level, samples) = (Level::new(), input.len() / self.inputs);
        add_outer(level, d_output, input, samples, self.weights.of_mut(gradients));
        if let Some(bias) = self.bias {
            dispatch!(level, simd => add_row_sums(simd, d_output, samples, bias.of_mut(gradients)));
        }
    }

    fn apply<T: Real>(&self, parameters: &[T], input: &[T], output: &mut [T], accumulate: bool) {
        let (matrix, samples) = (self.weights.of(parameters), input.len() / self.inputs);
        let bias = self.bias.map(|bias| bias.of(parameters));
        Product::<T, false> { matrix, input, samples, bias, accumulate }
            .write(Level::new(), output);
    }

    fn apply_transposed<T: Real>(
        &self,
        parameters: &[T],
        input: &[T],
        output: &mut [T],
        accumulate: bool,
    ) {
        let (matrix, samples) = (self.weights.of(parameters), input.len() / self.outputs);
        Product::<T, true> { matrix, input, samples, bias: None, accumulate }
            .write(Level::new(), output);
    }
}

#[inline(always)]
fn add_row_sums<S: Simd, T: Real>(simd: S, rows: &[T], samples: usize, sums: &mut [T]) {
    for (sum, row) in sums.iter_mut().zip(rows.chunks_exact(samples)) {
        let mut lanes = T::Narrow::<S>::splat(simd, T::ZERO);
        for values in row.chunks(T::Narrow::<S>::LEN) {
            lanes += load_padded::<S, T::Narrow<S>>(simd, values);
        }
        *sum += lanes.reduce_sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;
    use crate::nn::check::{assert_close, assert_gradient, dot, random};

    #[test]
    fn maps_a_worked_example() {
        let mut parameters = Parameters::<f32>::new(Stream::new(0, "test"));
        let linear = Linear::new(&mut parameters, 2, 1, Init::ZERO, Some(Init::Constant(0.5)));
        linear.weights.of_mut(&mut parameters).copy_from_slice(&[1.0, 10.0]);
        let (input, mut output) = ([1.0, 2.0, 3.0, 4.0], [7.0; 2]);
        linear.forward(&parameters, &input, &mut output);
        assert_eq!(output, [31.5, 42.5]);
        linear.forward_add(&parameters, &input, &mut output);
        assert_eq!(output, [63.0, 85.0]);
    }

    #[test]
    fn backward_matches_finite_differences() {
        for samples in [1, 4, 32] {
            let mut parameters = Parameters::new(Stream::new(0, "test"));
            let linear = Linear::new(&mut parameters, 7, 5, Init::he(7), Some(Init::uniform(7)));
            let (input, d_output) = (random(7 * samples), random(5 * samples));
            let loss = |parameters: &[f64], input: &[f64]| {
                let mut output = vec![0.0; 5 * samples];
                linear.forward(parameters, input, &mut output);
                dot(&output, &d_output)
            };
            let (mut gradients, mut d_input) = (parameters.zeros(), random(7 * samples));
            linear.backward(&parameters, &mut gradients, &input, &d_output, &mut d_input);
            assert_gradient(&parameters, &gradients, |parameters| loss(parameters, &input));
            assert_gradient(&input, &d_input, |input| loss(&parameters, input));

            let twice: Vec<_> = gradients.iter().chain(&d_input).map(|d| 2.0 * d).collect();
            linear.backward_add(&parameters, &mut gradients, &input, &d_output, &mut d_input);
            assert_close(&[&gradients[..], &d_input].concat(), &twice, 1e-12);
        }
    }
}
