//! The power of a stretch of signal at each frequency.

use std::f64::consts::TAU;

use faer::c64;

/// Periodograms of one length, under a Hann window.
pub(crate) struct Periodogram {
    /// The first half of the roots of unity.
    roots: Vec<c64>,
    window: Vec<f64>,
}

impl Periodogram {
    /// The length is a power of 2, and at least 2.
    pub(crate) fn new(length: usize) -> Self {
        let angle = |place: usize| TAU * place as f64 / length as f64;
        let root = |place| c64::new(libm::cos(angle(place)), -libm::sin(angle(place)));
        // With this scale, white noise has its variance as its power.
        let scale = (2.0 / (3.0 * length as f64)).sqrt();
        let window = (0..length).map(|place| scale * (1.0 - libm::cos(angle(place)))).collect();
        Self { roots: (0..length / 2).map(root).collect(), window }
    }

    /// Adds the power of the values, less their mean, at 0 to length / 2 cycles.
    pub(crate) fn add(&self, values: &[f64], power: &mut [f64]) {
        let length = self.window.len();
        let mean = values.iter().sum::<f64>() / length as f64;
        let mut waves = Vec::from_iter((0..length).map(|place| {
            let from = place.reverse_bits() >> (usize::BITS - length.ilog2());
            c64::new((values[from] - mean) * self.window[from], 0.0)
        }));
        // Cooley and Tukey's transform, in place.
        for half in (0..length.ilog2()).map(|level| 1 << level) {
            for pair in waves.chunks_exact_mut(2 * half) {
                let (evens, odds) = pair.split_at_mut(half);
                let roots = self.roots.iter().step_by(length / (2 * half));
                for ((even, odd), root) in evens.iter_mut().zip(odds).zip(roots) {
                    let turned = *odd * root;
                    (*even, *odd) = (*even + turned, *even - turned);
                }
            }
        }
        power.iter_mut().zip(waves).for_each(|(power, wave)| *power += wave.norm_sqr());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;

    #[test]
    fn matches_the_plain_sum() {
        let mut stream = Stream::new(0, "test");
        let values = Vec::from_iter((0..64).map(|_| stream.normal()));
        let (mean, mut power) = (values.iter().sum::<f64>() / 64.0, [0.0; 33]);
        Periodogram::new(64).add(&values, &mut power);
        for (cycles, power) in power.into_iter().enumerate() {
            let sum = |wave: fn(f64) -> f64| -> f64 {
                let term = |(at, value): (usize, &f64)| {
                    let angle = TAU * at as f64 / 64.0;
                    (value - mean) * (angle / 2.0).sin().powi(2) * wave(angle * cycles as f64)
                };
                values.iter().enumerate().map(term).sum()
            };
            // The window's squares add up to 3/8 of its length.
            assert!((power - (sum(f64::cos).powi(2) + sum(f64::sin).powi(2)) / 24.0).abs() < 1e-10);
        }
    }
}
