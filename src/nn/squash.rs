//! The functions that gates and recurrent layers squash their sums with.

use fearless_simd::{Level, dispatch};

use super::{Real, load_padded, store_clipped};

/// Replaces each value by its hyperbolic tangent.
pub(crate) fn tanh<T: Real>(values: &mut [T]) {
    dispatch!(Level::new(), simd => for values in values.chunks_mut(T::WIDE) {
        store_clipped(T::tanh(simd, load_padded(simd, values)), values);
    });
}

/// Replaces each value by σ(x), which is (1 + tanh(x / 2)) / 2.
pub(crate) fn logistic<T: Real>(values: &mut [T]) {
    let half = T::of(0.5);
    values.iter_mut().for_each(|value| *value *= half);
    tanh(values);
    values.iter_mut().for_each(|value| *value = *value * half + half);
}
