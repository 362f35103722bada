//! GELU(x) = x·P(N(0, 1) < x): the exact function, not its tanh form.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Real, load_padded, store_clipped};

/// Replaces each value by its GELU. The derivatives cost next to nothing here, so they are kept in
/// `slopes` for [`backward`].
pub(crate) fn forward<T: Real>(values: &mut [T], slopes: &mut [T]) {
    assert_eq!(values.len(), slopes.len());
    dispatch!(Level::new(), simd => forward_with(simd, values, slopes));
}

#[inline(always)]
fn forward_with<S: Simd, T: Real>(simd: S, values: &mut [T], slopes: &mut [T]) {
    // Apart from the rest, whole vectors are stored with no test of their length.
    let (mut values, mut slopes) =
        (values.chunks_exact_mut(T::WIDE), slopes.chunks_exact_mut(T::WIDE));
    for (values, slopes) in values.by_ref().zip(slopes.by_ref()) {
        one_vector(simd, values, slopes);
    }
    let rest = values.into_remainder();
    if !rest.is_empty() {
        one_vector(simd, rest, slopes.into_remainder());
    }
}

#[inline(always)]
fn one_vector<S: Simd, T: Real>(simd: S, values: &mut [T], slopes: &mut [T]) {
    let x: T::Wide<S> = load_padded(simd, values);
    let (below, density) = T::normal(simd, x);
    store_clipped(x * below, values);
    store_clipped(x.mul_add(density, below), slopes);
}

/// Turns the outputs' gradient into the inputs'.
pub(crate) fn backward<T: Real>(slopes: &[T], gradient: &mut [T]) {
    assert_eq!(slopes.len(), gradient.len());
    dispatch!(Level::new(), _ => for (d, &slope) in gradient.iter_mut().zip(slopes) {
        *d *= slope;
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::levels;
    use crate::nn::check::{assert_close, assert_gradient, dot, random};

    #[test]
    fn f32_matches_f64() {
        let points = || (-2000..=2000).map(|step| f64::from(step) / 128.0);
        let (mut exact, mut exact_slopes): (Vec<_>, _) = (points().collect(), vec![0.0; 4001]);
        forward(&mut exact, &mut exact_slopes);
        assert_close(&exact[2128..2129], &[0.841_344_746_068_543], 1e-14);
        for level in levels() {
            let (mut fast, mut slopes): (Vec<_>, _) =
                (points().map(f32::of).collect(), [0.0; 4001]);
            dispatch!(level, simd => forward_with(simd, &mut fast, &mut slopes));
            assert_close(&fast, &exact, 1e-6);
            assert_close(&slopes, &exact_slopes, 1e-6);
        }
    }

    #[test]
    fn backward_matches_finite_differences() {
        let (input, d_output) = (random::<f64>(21), random(22).split_off(1));
        let mut slopes = vec![0.0; 21];
        forward(&mut input.clone(), &mut slopes);
        let mut gradient = d_output.clone();
        backward(&slopes, &mut gradient);
        assert_gradient(&input, &gradient, |input| {
            let mut values = input.to_vec();
            forward(&mut values, &mut slopes);
            dot(&values, &d_output)
        });
    }
}
