//! Layer normalization: each sample is brought to mean 0 and variance 1, then scaled and shifted.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Buffer, Init, Parameters, Real, Slot};

const EPSILON: f64 = 1e-5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LayerNorm {
    pub gain: Slot,
    pub bias: Slot,
}

/// A forward pass's output, and what the backward pass needs of it.
#[derive(Debug, Clone)]
pub(crate) struct Normalized<T> {
    pub output: Buffer<T>,
    /// The output before its gain and bias.
    standard: Buffer<T>,
    /// One over each sample's standard deviation.
    scales: Buffer<T>,
}

impl<T: Real> Normalized<T> {
    /// # Panics
    /// If the samples do not fill whole vectors, as any multiple of 16 does.
    pub(crate) fn new(features: usize, samples: usize) -> Self {
        assert!(samples.is_multiple_of(T::WIDE));
        let [output, standard] = [(); 2].map(|()| Buffer::zeros(features * samples));
        Self { output, standard, scales: Buffer::zeros(samples) }
    }
}

impl LayerNorm {
    pub(crate) fn new<T: Real>(parameters: &mut Parameters<T>, features: usize) -> Self {
        let gain = parameters.add(features, Init::Constant(1.0));
        Self { gain, bias: parameters.add(features, Init::ZERO) }
    }

    pub(crate) fn forward<T: Real>(
        &self,
        parameters: &[T],
        input: &[T],
        normalized: &mut Normalized<T>,
    ) {
        assert_eq!(input.len(), normalized.output.len());
        let (gains, biases) = (self.gain.of(parameters), self.bias.of(parameters));
        dispatch!(Level::new(), simd => forward_with(simd, gains, biases, input, normalized));
    }

    /// Adds to the gradients of the gain and the bias, and to `d_input`.
    pub(crate) fn backward_add<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        normalized: &Normalized<T>,
        d_output: &[T],
        d_input: &mut [T],
    ) {
        dispatch!(Level::new(), simd => {
            self.backward_parameters(simd, gradients, normalized, d_output);
            backward_input(simd, self.gain.of(parameters), normalized, d_output, d_input);
        });
    }

    #[inline(always)]
    fn backward_parameters<S: Simd, T: Real>(
        &self,
        simd: S,
        gradients: &mut [T],
        Normalized { standard, scales, .. }: &Normalized<T>,
        d_output: &[T],
    ) {
        let rows = d_output.chunks_exact(scales.len()).zip(standard.chunks_exact(scales.len()));
        for (feature, (d_output, standard)) in rows.enumerate() {
            let [mut d_gain, mut d_bias] = [T::splat(simd, 0.0); 2];
            for (d, z) in d_output.chunks_exact(T::WIDE).zip(standard.chunks_exact(T::WIDE)) {
                d_gain = T::load(simd, d, 0).mul_add(T::load(simd, z, 0), d_gain);
                d_bias += T::load(simd, d, 0);
            }
            self.gain.of_mut(gradients)[feature] += d_gain.reduce_sum();
            self.bias.of_mut(gradients)[feature] += d_bias.reduce_sum();
        }
    }
}

#[inline(always)]
fn forward_with<S: Simd, T: Real>(
    simd: S,
    gains: &[T],
    biases: &[T],
    input: &[T],
    Normalized { output, standard, scales }: &mut Normalized<T>,
) {
    let (output, standard) = (&mut output[..], &mut standard[..]);
    let (samples, share) = (scales.len(), T::of(1.0 / gains.len() as f64));
    for first in (0..samples).step_by(T::WIDE) {
        let places = (0..gains.len()).map(|feature| feature * samples + first);
        let [mut mean, mut variance] = [T::splat(simd, 0.0); 2];
        for at in places.clone() {
            mean += T::load(simd, input, at);
        }
        mean *= share;
        for at in places.clone() {
            let centred = T::load(simd, input, at) - mean;
            variance = centred.mul_add(centred, variance);
        }
        let scale = variance.mul_add(share, T::of(EPSILON)).sqrt().recip();
        T::store(scale, scales, first);
        for (at, (&gain, &bias)) in places.zip(gains.iter().zip(biases)) {
            let z = (T::load(simd, input, at) - mean) * scale;
            T::store(z, standard, at);
            T::store(z.mul_add(gain, bias), output, at);
        }
    }
}

#[inline(always)]
fn backward_input<S: Simd, T: Real>(
    simd: S,
    gains: &[T],
    Normalized { standard, scales, .. }: &Normalized<T>,
    d_output: &[T],
    d_input: &mut [T],
) {
    let (standard, samples, share) = (&standard[..], scales.len(), T::of(1.0 / gains.len() as f64));
    for first in (0..samples).step_by(T::WIDE) {
        let places = gains.iter().enumerate().map(|(row, &gain)| (row * samples + first, gain));
        // The parts of the gradient that would only move the mean or the variance.
        let [mut shift, mut stretch] = [T::splat(simd, 0.0); 2];
        for (at, gain) in places.clone() {
            let d = T::load(simd, d_output, at) * gain;
            shift += d;
            stretch = d.mul_add(T::load(simd, standard, at), stretch);
        }
        let (shift, stretch, scale) =
            (shift * share, stretch * share, T::load(simd, scales, first));
        for (at, gain) in places {
            let lost = T::load(simd, standard, at).mul_add(stretch, shift);
            let d = T::load(simd, d_output, at).mul_sub(gain, lost);
            T::store(d.mul_add(scale, T::load(simd, d_input, at)), d_input, at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;
    use crate::nn::check::{assert_close, assert_gradient, dot, random};

    #[test]
    fn matches_its_definition_and_finite_differences() {
        let mut parameters = Parameters::new(Stream::new(0, "test"));
        let norm = LayerNorm::new(&mut parameters, 5);
        parameters.copy_from_slice(&random(10));
        let (input, d_output) = (random::<f64>(5 * 16), random(5 * 16 + 1).split_off(1));
        let plain = |parameters: &[f64], input: &[f64]| -> Vec<f64> {
            let value = |at: usize| {
                let sample = || input[at % 16..].iter().step_by(16);
                let mean = sample().sum::<f64>() / 5.0;
                let variance = sample().map(|x| (x - mean).powi(2)).sum::<f64>() / 5.0;
                let z = (input[at] - mean) / (variance + 1e-5).sqrt();
                z * parameters[at / 16] + parameters[5 + at / 16]
            };
            (0..input.len()).map(value).collect()
        };

        let mut normalized = Normalized::new(5, 16);
        norm.forward(&parameters, &input, &mut normalized);
        assert_close(&normalized.output, &plain(&parameters, &input), 1e-12);
        let (mut gradients, mut d_input) = (parameters.zeros(), vec![0.0; 5 * 16]);
        norm.backward_add(&parameters, &mut gradients, &normalized, &d_output, &mut d_input);
        assert_gradient(&parameters, &gradients, |moved| dot(&plain(moved, &input), &d_output));
        assert_gradient(&input, &d_input, |moved| dot(&plain(&parameters, moved), &d_output));
    }
}
