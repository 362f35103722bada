//! Helpers for testing layers, here or in a network of your own.

use super::Real;
use crate::math::random::Stream;

/// Checks `gradient` against central differences of `loss` around `point`, in every coordinate.
///
/// # Panics
/// If a coordinate is off by more than a millionth of the largest, or if all of them are zero,
/// which would check nothing.
#[track_caller]
pub fn assert_gradient(point: &[f64], gradient: &[f64], mut loss: impl FnMut(&[f64]) -> f64) {
    const STEP: f64 = 1e-6;
    let mut moved = point.to_vec();
    let differences: Vec<f64> = (0..point.len())
        .map(|index| {
            let [above, below] = [STEP, -STEP].map(|step| {
                moved[index] = point[index] + step;
                loss(&moved)
            });
            moved[index] = point[index];
            (above - below) / (2.0 * STEP)
        })
        .collect();
    let largest = differences.iter().fold(0.0, |largest, d| d.abs().max(largest));
    assert!(largest > 0.0, "the loss does not depend on the point");
    assert_close(gradient, &differences, 1e-6 * largest);
}

/// # Panics
/// If the lengths differ, or two values by more than `tolerance`.
#[track_caller]
pub fn assert_close<T: Real, U: Real>(found: &[T], expected: &[U], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let error = (found.to_f64() - expected.to_f64()).abs();
        assert!(error <= tolerance, "value {index} is {found}, not {expected}");
    }
}

/// Values from N(0, 1), the same for the same length.
pub fn random<T: Real>(len: usize) -> Vec<T> {
    let mut stream = Stream::new(len as u32, "check");
    (0..len).map(|_| T::of(stream.normal())).collect()
}

/// A loss whose gradient with respect to `output` is `d_output`.
pub fn dot(output: &[f64], d_output: &[f64]) -> f64 {
    output.iter().zip(d_output).map(|(a, b)| a * b).sum()
}
