//! The power of a stretch of signal at each frequency.

use std::{array::from_fn, f64::consts::TAU};

use faer::{ColRef, c64};
use fearless_simd::{Level, dispatch, f64x8, prelude::*};

/// So many stretches are transformed at once.
const TOGETHER: usize = 8;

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

    /// The summed power, at 0 to length / 2 cycles, of the stretches of `values` that begin at
    /// `starts`. Each is taken less its mean.
    pub(crate) fn total(&self, values: &[f64], starts: &[usize]) -> Vec<f64> {
        let length = self.window.len();
        let (mut power, mut waves) = (vec![0.0; length / 2 + 1], vec![[0.0; TOGETHER]; length]);
        for starts in starts.chunks(TOGETHER) {
            let stretch = |lane: usize| &values[starts[lane.min(starts.len() - 1)]..][..length];
            let stretches: [_; TOGETHER] = from_fn(stretch);
            let means = stretches.map(|own| ColRef::from_slice(own).sum() / length as f64);
            for (place, weight) in self.window.iter().enumerate() {
                let wave = &mut waves[place.reverse_bits() >> (usize::BITS - length.ilog2())];
                *wave = from_fn(|lane| (stretches[lane][place] - means[lane]) * weight);
                wave[starts.len()..].fill(0.0);
            }
            dispatch!(Level::new(), simd => self.transform(simd, &mut waves));
            // Two real signals share a complex one, whose power at k and −k adds up to twice theirs.
            let at =
                |cycles: usize| waves[cycles % length].iter().map(|part| part * part).sum::<f64>();
            for (cycles, power) in power.iter_mut().enumerate() {
                *power += (at(cycles) + at(length - cycles)) / 2.0;
            }
        }
        power
    }

    /// Cooley and Tukey's transform, in place. Each entry has four real parts, then four imaginary ones.
    #[inline(always)]
    fn transform<S: Simd>(&self, simd: S, waves: &mut [[f64; TOGETHER]]) {
        let length = waves.len();
        for half in (0..length.ilog2()).map(|level| 1 << level) {
            let stride = length / (2 * half);
            for pair in waves.chunks_exact_mut(2 * half) {
                let (evens, odds) = pair.split_at_mut(half);
                for (place, (even, odd)) in evens.iter_mut().zip(odds).enumerate() {
                    let (root, (re, im)) =
                        (self.roots[place * stride], f64x8::load_array_ref(simd, odd).split());
                    let turned = (re * root.re - im * root.im).combine(re * root.im + im * root.re);
                    let before = f64x8::load_array_ref(simd, even);
                    (before + turned).store_array(even);
                    (before - turned).store_array(odd);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;

    #[test]
    fn matches_the_plain_sum() {
        let mut stream = Stream::new(0, "test");
        let values = Vec::from_iter((0..200).map(|_| stream.normal()));
        let plain = |values: &[f64], cycles: usize| {
            let mean = values.iter().sum::<f64>() / 64.0;
            let sum = |wave: fn(f64) -> f64| -> f64 {
                let term = |(at, value): (usize, &f64)| {
                    let angle = TAU * at as f64 / 64.0;
                    (value - mean) * (angle / 2.0).sin().powi(2) * wave(angle * cycles as f64)
                };
                values.iter().enumerate().map(term).sum()
            };
            // The window's squares add up to 3/8 of its length.
            (sum(f64::cos).powi(2) + sum(f64::sin).powi(2)) / 24.0
        };
        for count in [1, 8, 13] {
            let starts = Vec::from_iter((0..count).map(|place| 11 * place));
            for (cycles, power) in
                Periodogram::new(64).total(&values, &starts).into_iter().enumerate()
            {
                let expected: f64 =
                    starts.iter().map(|&at| plain(&values[at..at + 64], cycles)).sum();
                assert!((power - expected).abs() < 1e-10);
            }
        }
    }
}
