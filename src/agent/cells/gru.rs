//! The gated recurrent unit, in PyTorch's form.
//!
//! ```text
//! r, z = σ(W x + b + U h + c)
//! n    = tanh(W_n x + b_n + r · (U_n h + c_n))
//! h'   = n + z · (h − n)
//! ```

use super::stack::{Layer, LayerStep};
use crate::nn::{
    Buffer, Init, Linear, Parameters, Real, add_to,
    squash::{logistic, tanh},
};

pub(super) struct Gru {
    /// Both give `[r; z; n]`.
    from_input: Linear,
    from_hidden: Linear,
}

/// A step keeps `[r; z; n; U_n h + c_n]`.
impl Layer for Gru {
    fn size(input: usize, width: usize) -> usize {
        (input + width + 2) * 3 * width
    }

    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self {
        let mut map =
            |(from, init)| Linear::new(parameters, from, 3 * width, init, Some(Init::ZERO));
        Self { from_input: map(input), from_hidden: map((width, Init::uniform(width))) }
    }

    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>) {
        let len = step.output.len();
        let [mut fresh, mut recalled] = [(); 2].map(|()| Buffer::zeros(3 * len));
        self.from_input.forward(parameters, &step.input, &mut fresh);
        self.from_hidden.forward(parameters, &step.before, &mut recalled);

        let (gates, new) = fresh.split_at_mut(2 * len);
        add_to(gates, &recalled[..2 * len]);
        logistic(gates);
        let ((reset, update), recalled) = (gates.split_at(len), &recalled[2 * len..]);
        (0..len).for_each(|i| new[i] += reset[i] * recalled[i]);
        tanh(new);
        let (output, before) = (&mut *step.output, &*step.before);
        (0..len).for_each(|i| output[i] = new[i] + update[i] * (before[i] - new[i]));
        step.kept = Buffer::stacked(&[&fresh, recalled]);
    }

    fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        step: &LayerStep<T>,
        d_output: Buffer<T>,
        d_before: &mut [T],
    ) -> Buffer<T> {
        let len = d_output.len();
        let [reset, update, new, recalled] =
            [0, 1, 2, 3].map(|part| &step.kept[part * len..][..len]);
        let [mut d_reset, mut d_update, mut d_new, mut d_recalled] =
            [(); 4].map(|()| vec![T::ZERO; len]);
        for (i, (&from_above, &before)) in d_output.iter().zip(&*step.before).enumerate() {
            let d = from_above + d_before[i];
            d_before[i] = d * update[i];
            d_update[i] = d * (before - new[i]) * update[i] * (T::ONE - update[i]);
            d_new[i] = d * (T::ONE - update[i]) * (T::ONE - new[i] * new[i]);
            d_recalled[i] = d_new[i] * reset[i];
            d_reset[i] = d_recalled[i] * recalled[i] * (T::ONE - reset[i]);
        }
        let [d_fresh, d_recalled] =
            [d_new, d_recalled].map(|last| Buffer::stacked(&[&d_reset, &d_update, &last]));
        let mut d_input = Buffer::zeros(step.input.len());
        self.from_input.backward(parameters, gradients, &step.input, &d_fresh, &mut d_input);
        self.from_hidden.backward_add(parameters, gradients, &step.before, &d_recalled, d_before);
        d_input
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{math::random::Stream, nn::check::assert_close};

    #[test]
    fn matches_pytorch() {
        let mut parameters = Parameters::<f32>::new(Stream::new(0, "test"));
        let gru = Gru::new(&mut parameters, (1, Init::ZERO), 2);
        assert_eq!(parameters.len(), Gru::size(1, 2));
        parameters
            .iter_mut()
            .zip(0u8..)
            .for_each(|(weight, index)| *weight = f32::from(index).sin());
        let [input, before, output, kept] =
            [&[0.5][..], &[0.3, -0.8], &[0.0; 2], &[]].map(|values| Buffer::stacked(&[values]));
        let mut step = LayerStep { input, before, output, kept };
        gru.forward(&parameters, &mut step);
        assert_close(&step.output, &[0.24541275, -0.82509116], 1e-6);
    }
}
