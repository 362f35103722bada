//! Adam, with decoupled weight decay and clipping of the gradient's norm as options.

use super::Real;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// The optimizer, and what it remembers of past gradients.
#[derive(Debug, Clone)]
pub struct Adam<T> {
    /// The size of a step. It may be changed between steps.
    pub learning_rate: f64,
    weight_decay: f64,
    largest_norm: f64,
    /// Running means of each gradient and of its square.
    means: Vec<T>,
    squares: Vec<T>,
    /// The two decays to the power of the steps taken.
    powers: [f64; 2],
}

impl<T: Real> Adam<T> {
    /// For this many parameters, with no decay and no clipping.
    pub fn new(parameters: usize, learning_rate: f64) -> Self {
        let (means, squares) = (vec![T::ZERO; parameters], vec![T::ZERO; parameters]);
        let (weight_decay, largest_norm) = (0.0, f64::INFINITY);
        Self { learning_rate, weight_decay, largest_norm, means, squares, powers: [1.0; 2] }
    }

    /// Shrinks each parameter by `learning_rate · weight_decay` of itself a step (AdamW).
    pub fn with_weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }

    /// Scales a gradient whose norm is larger down to this norm.
    pub fn with_clipping(self, largest_norm: f64) -> Self {
        Self { largest_norm, ..self }
    }

    /// The running means of each gradient and of its square, for a checkpoint.
    pub fn moments(&self) -> [&[T]; 2] {
        [&self.means, &self.squares]
    }

    /// Goes on from the [`Self::moments`] after so many steps.
    pub fn resume(&mut self, [means, squares]: [&[T]; 2], steps: u32) {
        self.means.copy_from_slice(means);
        self.squares.copy_from_slice(squares);
        // Step by step, to round as the steps did.
        self.powers =
            [MEAN_DECAY, SQUARE_DECAY].map(|decay| (0..steps).fold(1.0, |p, _| p * decay));
    }

    /// Takes one step and clears the gradients. Returns their norm before clipping; if that is not
    /// finite, training has diverged and the parameters are left as they were.
    pub fn step(&mut self, parameters: &mut [T], gradients: &mut [T]) -> f64 {
        assert_eq!((parameters.len(), gradients.len()), (self.means.len(), self.means.len()));
        let norm = gradients.iter().map(|d| d.to_f64() * d.to_f64()).sum::<f64>().sqrt();
        if norm.is_finite() {
            let clip = if norm > self.largest_norm { self.largest_norm / norm } else { 1.0 };
            self.update(parameters, gradients, T::of(clip));
        }
        gradients.fill(T::ZERO);
        norm
    }

    fn update(&mut self, parameters: &mut [T], gradients: &[T], clip: T) {
        self.powers = [self.powers[0] * MEAN_DECAY, self.powers[1] * SQUARE_DECAY];
        let rate = T::of(self.learning_rate / (1.0 - self.powers[0]));
        let unbias = T::of(1.0 / (1.0 - self.powers[1]));
        let kept = T::of(1.0 - self.learning_rate * self.weight_decay);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((parameter, &d), (mean, square)) in parameters.iter_mut().zip(gradients).zip(moments) {
            let d = d * clip;
            *mean += T::of(1.0 - MEAN_DECAY) * (d - *mean);
            *square += T::of(1.0 - SQUARE_DECAY) * (d * d - *square);
            let step = rate * *mean / ((*square * unbias).sqrt() + T::of(EPSILON));
            *parameter = *parameter * kept - step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::check::assert_close;

    #[test]
    fn matches_pytorch_with_decay_and_clipping() {
        let mut adam = Adam::new(2, 0.1).with_weight_decay(0.01).with_clipping(1.0);
        let mut parameters = [1.0, -2.0];
        for (mut gradients, norm) in [([3.0, 4.0], 5.0), ([-0.5, 0.0], 0.5), ([0.0, 2.0], 2.0)] {
            assert_eq!(adam.step(&mut parameters, &mut gradients), norm);
            assert_eq!(gradients, [0.0; 2]);
        }
        assert_close(&parameters, &[0.89044768, -2.24298412], 1e-6);
    }

    #[test]
    fn a_gradient_that_is_not_finite_moves_nothing() {
        let mut parameters = [1.0f32, 2.0];
        assert!(Adam::new(2, 0.1).step(&mut parameters, &mut [f32::NAN, 1.0]).is_nan());
        assert_eq!(parameters, [1.0, 2.0]);
    }
}
