//! The global workspace: the layers' mean broadcast, with only its strongest features let through.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::nn::{Buffer, Real, add_to, load_padded, store_clipped};

/// `[feature][sample]`, like the broadcasts it is made of.
#[derive(Debug, Clone)]
pub struct Workspace<T> {
    /// The mean broadcast, with 0 for each feature that was not let through.
    pub values: Buffer<T>,
    /// The slope of each value in any one layer's broadcast: 1 / layers where kept, else 0.
    shares: Buffer<T>,
}

impl<T: Real> Workspace<T> {
    /// Keeps the `kept` largest magnitudes of each sample.
    ///
    /// # Panics
    /// If there are no broadcasts, or their lengths differ.
    pub fn new(broadcasts: &[&[T]], samples: usize, kept: usize) -> Self {
        let [mut values, mut shares] = [(); 2].map(|()| Buffer::zeros(broadcasts[0].len()));
        broadcasts.iter().for_each(|broadcast| add_to(&mut values, broadcast));
        // A feature's rank is the number of others that beat it, which all samples can count at once.
        let sizes = Vec::from_iter(values.iter().map(|value| T::of(value.to_f64().abs())));
        let share = 1.0 / broadcasts.len() as f64;
        dispatch!(Level::new(), simd => for first in (0..samples).step_by(T::WIDE) {
            let mut lanes: Vec<T::Wide<_>> = Vec::new();
            for row in sizes.chunks_exact(samples) {
                lanes.push(load_padded(simd, &row[first..]));
            }
            let (zero, one) = (T::splat(simd, 0.0), T::splat(simd, 1.0));
            for (feature, shares) in shares.chunks_exact_mut(samples).enumerate() {
                let (own, mut rank) = (lanes[feature], zero);
                for earlier in &lanes[..feature] {
                    rank += earlier.simd_ge(own).select(one, zero);
                }
                for later in &lanes[feature + 1..] {
                    rank += later.simd_gt(own).select(one, zero);
                }
                let is_kept = rank.simd_lt(T::splat(simd, kept as f64));
                store_clipped(is_kept.select(T::splat(simd, share), zero), &mut shares[first..]);
            }
        });
        values.iter_mut().zip(&*shares).for_each(|(value, &share)| *value *= share);
        Self { values, shares }
    }

    /// Turns the workspace's gradient into that of each broadcast: they all get the same.
    pub fn backward(&self, gradient: &mut [T]) {
        gradient.iter_mut().zip(&*self.shares).for_each(|(d, &share)| *d *= share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_each_samples_largest_magnitudes_of_the_mean() {
        let broadcasts: [&[f32]; 2] =
            [&[1.0, 8.0, -9.0, 0.0, 4.0, 2.0], &[1.0, 0.0, 1.0, 1.0, 0.0, 4.0]];
        assert_eq!(*Workspace::new(&broadcasts, 2, 2).values, [0.0, 4.0, -4.0, 0.0, 2.0, 3.0]);
        assert_eq!(*Workspace::new(&broadcasts, 2, 9).values, [1.0, 4.0, -4.0, 0.5, 2.0, 3.0]);
        assert_eq!(*Workspace::new(&broadcasts, 2, 0).values, [0.0; 6]);
    }
}
