//! Decode depth: how many of the last characters a linear readout recovers from the state.

use serde::{Deserialize, Serialize};

use crate::{
    figure::{Bound, Censored, Value},
    math::{moments::Moments, ridge::mean_diagonal},
    reservoir::{Segments, Step},
};

/// Lag 1 is the character just read.
pub(crate) const LAGS: usize = 20;

/// Where each lag's character lies, from the one just read.
pub(crate) fn offsets() -> Vec<isize> {
    (0..LAGS as isize).map(|back| -back).collect()
}

/// How much of a validation text the decoder is fitted on. It is scored on the rest.
pub(crate) fn fitted_length(characters: usize) -> usize {
    (characters as u64 * 7 / 10) as usize
}

pub(crate) fn penalty(moments: &Moments) -> f64 {
    1e-7 * mean_diagonal(moments)
}

/// How often the decoder was right at each lag.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hits {
    right: [f64; LAGS],
    total: f64,
}

impl Hits {
    /// The step's rows are the decoder's guesses, one for each lag.
    pub(crate) fn add(&mut self, segments: &Segments, step: &Step) {
        let mask = segments.mask(step.group, step.index).0;
        self.total += f64::from(mask.iter().sum::<f32>());
        for (back, (right, guesses)) in self.right.iter_mut().zip(step.rows).enumerate() {
            let truth = segments.symbols_at(step.group, step.index as isize - back as isize);
            let lanes = guesses.0.iter().zip(truth).zip(mask);
            let hits = lanes
                .map(|((&guess, truth), counts)| counts * f32::from(guess == f32::from(truth)));
            *right += f64::from(hits.sum::<f32>());
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.right.iter_mut().zip(other.right).for_each(|(right, other)| *right += other);
        self.total += other.total;
    }

    pub(crate) fn accuracies(&self) -> [f64; LAGS] {
        self.right.map(|right| right / self.total)
    }
}

/// The interpolated lag at which accuracy first falls below one half, or which end it lies beyond.
pub(crate) fn depth(accuracies: &[f64; LAGS]) -> Value {
    let censored = |bound, words| Value::Censored(Censored { bound, words, reason: None });
    match accuracies.iter().position(|&accuracy| accuracy < 0.5) {
        None => censored(Bound::AtLeast(LAGS as f64), format!("{LAGS} or more")),
        Some(0) => censored(Bound::Under(1.0), "under 1".into()),
        Some(lag) => {
            let (above, below) = (accuracies[lag - 1], accuracies[lag]);
            Value::from(lag as f64 + (above - 0.5) / (above - below))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_the_first_crossing() {
        let mut accuracies = [1.0; LAGS];
        assert_eq!(depth(&accuracies).range(), Some([20.0, f64::INFINITY]));
        (accuracies[2], accuracies[3]) = (0.625, 0.125);
        assert_eq!(depth(&accuracies).number(), Some(3.25));
        accuracies[0] = 0.4;
        assert_eq!(depth(&accuracies).range(), Some([f64::NEG_INFINITY, 1.0]));
    }
}
