//! The long short-term memory, in PyTorch's form but with one bias.
//!
//! ```text
//! i, f, o = σ(W x + b + U h)
//! g       = tanh(W_g x + b_g + U_g h)
//! c'      = f · c + i · g
//! h'      = o · tanh(c')
//! ```

use super::stack::{Layer, LayerStep};
use crate::nn::{
    Buffer, Init, Linear, Parameters, Real,
    squash::{logistic, tanh},
};

pub(super) struct Lstm {
    /// Both give `[i; f; o; g]`.
    from_input: Linear,
    from_hidden: Linear,
}

/// Its state is `[h; c]`, and a step keeps `[i; f; o; g; tanh(c')]`.
impl Layer for Lstm {
    const STATES: usize = 2;

    fn size(input: usize, width: usize) -> usize {
        (input + width + 1) * 4 * width
    }

    fn new<T: Real>(parameters: &mut Parameters<T>, input: (usize, Init), width: usize) -> Self {
        let from_input = Linear::new(parameters, input.0, 4 * width, input.1, Some(Init::ZERO));
        // It starts by remembering, as Jozefowicz et al. (2015) advise.
        from_input.bias.expect("it has one").of_mut(parameters)[width..][..width].fill(T::ONE);
        let from_hidden = Linear::new(parameters, width, 4 * width, Init::uniform(width), None);
        Self { from_input, from_hidden }
    }

    fn forward<T: Real>(&self, parameters: &[T], step: &mut LayerStep<T>) {
        let len = step.output.len() / 2;
        step.kept = Buffer::zeros(5 * len);
        let (gates, squashed) = step.kept.split_at_mut(4 * len);
        let (old_hidden, old_memory) = step.before.split_at(len);
        self.from_input.forward(parameters, &step.input, gates);
        self.from_hidden.forward_add(parameters, old_hidden, gates);
        logistic(&mut gates[..3 * len]);
        tanh(&mut gates[3 * len..]);

        let [enter, keep, show, new] = [0, 1, 2, 3].map(|part| &gates[part * len..][..len]);
        let (hidden, memory) = step.output.split_at_mut(len);
        (0..len).for_each(|i| memory[i] = keep[i] * old_memory[i] + enter[i] * new[i]);
        squashed.copy_from_slice(memory);
        tanh(squashed);
        (0..len).for_each(|i| hidden[i] = show[i] * squashed[i]);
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
        let [enter, keep, show, new, squashed] =
            [0, 1, 2, 3, 4].map(|part| &step.kept[part * len..][..len]);
        let (old_hidden, old_memory) = step.before.split_at(len);
        let (d_hidden, d_memory) = d_before.split_at_mut(len);
        let [mut d_enter, mut d_keep, mut d_show, mut d_new] = [(); 4].map(|()| vec![T::ZERO; len]);
        for (i, &from_above) in d_output.iter().enumerate() {
            let d_h = from_above + d_hidden[i];
            let d_c = d_memory[i] + d_h * show[i] * (T::ONE - squashed[i] * squashed[i]);
            d_enter[i] = d_c * new[i] * enter[i] * (T::ONE - enter[i]);
            d_keep[i] = d_c * old_memory[i] * keep[i] * (T::ONE - keep[i]);
            d_show[i] = d_h * squashed[i] * show[i] * (T::ONE - show[i]);
            d_new[i] = d_c * enter[i] * (T::ONE - new[i] * new[i]);
            d_memory[i] = d_c * keep[i];
        }
        let d_gates = Buffer::stacked(&[&d_enter, &d_keep, &d_show, &d_new]);
        let mut d_input = Buffer::zeros(step.input.len());
        self.from_input.backward(parameters, gradients, &step.input, &d_gates, &mut d_input);
        self.from_hidden.backward(parameters, gradients, old_hidden, &d_gates, d_hidden);
        d_input
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{math::random::Stream, nn::check::assert_close};

    #[test]
    fn matches_the_formula_for_one_unit() {
        let mut parameters = Parameters::<f64>::new(Stream::new(0, "test"));
        let lstm = Lstm::new(&mut parameters, (1, Init::Normal(1.0)), 1);
        assert_eq!(parameters.len(), Lstm::size(1, 1));
        let (x, h, c) = (0.5, 0.3, -0.8);
        let sum =
            |gate: usize| parameters[gate] * x + parameters[4 + gate] + parameters[8 + gate] * h;
        let open = |gate| 1.0 / (1.0 + f64::exp(-sum(gate)));
        let memory = open(1) * c + open(0) * sum(3).tanh();
        let [input, before, output, kept] =
            [&[x][..], &[h, c], &[0.0; 2], &[]].map(|values| Buffer::stacked(&[values]));
        let mut step = LayerStep { input, before, output, kept };
        lstm.forward(&parameters, &mut step);
        assert_close(&step.output, &[open(2) * memory.tanh(), memory], 1e-12);
    }
}
