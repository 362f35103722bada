//! Many short windows at once, one in each SIMD lane.
//!
//! A window with fewer rows than features has the same eigenvalues as its rows' Gram matrix, which
//! is small. Jacobi's rotations find them by the same steps in every lane.

use std::collections::VecDeque;

use fearless_simd::{Level, dispatch, prelude::*};

use super::of_eigenvalues;
use crate::{
    math::statistics::argsort,
    nn::{Buffer, Real, load_padded, store_clipped},
};

/// Rotations converge in under ten. Only numbers that are not finite use all of these.
const MAX_SWEEPS: usize = 30;

/// Sliding windows of rows that are `[feature][window]`. No window's figures depend on another's.
#[derive(Debug, Clone)]
pub(crate) struct SideBySide<T> {
    length: usize,
    rank: usize,
    /// The rows that the next one will join, oldest first.
    rows: VecDeque<Buffer<T>>,
}

/// Auto-Φ of each window, and its slope in each value of the newest row.
#[derive(Debug, Clone)]
pub(crate) struct Readings<T> {
    pub phi: Vec<f64>,
    pub gradient: Buffer<T>,
}

impl<T: Real> SideBySide<T> {
    pub(crate) fn new(length: usize, rank: usize) -> Self {
        Self { length, rank, rows: VecDeque::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
    }

    /// What [`Self::push`] would return, with the windows left as they are.
    pub(crate) fn probe(&self, row: &[T], windows: usize) -> Readings<T> {
        let rows = Vec::from_iter(self.rows.iter().map(|row| &**row).chain([row]));
        let mut readings = Readings { phi: vec![0.0; windows], gradient: Buffer::zeros(row.len()) };
        dispatch!(Level::new(), simd => for first in (0..windows).step_by(T::WIDE) {
            read(simd, &rows, first, self.rank, &mut readings);
        });
        readings
    }

    /// Slides the windows on, and reads them with `row` as their newest.
    pub(crate) fn push(&mut self, row: &[T], windows: usize) -> Readings<T> {
        let readings = self.probe(row, windows);
        self.rows.push_back(Buffer::stacked(&[row]));
        if self.rows.len() == self.length {
            self.rows.pop_front();
        }
        readings
    }
}

/// What is rounding, beside a matrix whose trace is 1.
fn rounding<T>() -> f64 {
    if size_of::<T>() == size_of::<f32>() { 1e-7 } else { 1e-15 }
}

/// Reads one vector of windows, from the one at `first` on.
#[inline(always)]
fn read<S: Simd, T: Real>(
    simd: S,
    rows: &[&[T]],
    first: usize,
    rank: usize,
    readings: &mut Readings<T>,
) {
    let (count, windows, zero) = (rows.len(), readings.phi.len(), T::splat(simd, 0.0));
    let (width, share) = (rows[0].len() / windows, T::splat(simd, 1.0 / count as f64));
    let mut centred = vec![zero; width * count];
    let mut gram = vec![zero; count * count];
    for (feature, values) in centred.chunks_exact_mut(count).enumerate() {
        let mut sum = zero;
        for (value, row) in values.iter_mut().zip(rows) {
            *value = load_padded(simd, &row[feature * windows..][first..windows]);
            sum += *value;
        }
        for value in values.iter_mut() {
            *value -= sum * share;
        }
        for (a, products) in gram.chunks_exact_mut(count).enumerate() {
            for (product, &other) in products.iter_mut().zip(&values[..=a]) {
                *product = values[a].mul_add(other, *product);
            }
        }
    }
    let mut trace = T::splat(simd, 1e-30);
    for a in 0..count {
        trace += gram[a * count + a];
    }
    for a in 0..count {
        for b in 0..=a {
            gram[a * count + b] /= trace;
            gram[b * count + a] = gram[a * count + b];
        }
    }
    let vectors = diagonalize::<S, T>(simd, &mut gram, count);

    // An eigenvalue's slope in the newest row is 2/n · u_newest · Σ_k u_k x_k.
    let mut gains = vec![zero; count];
    for (lane, phi) in readings.phi[first..].iter_mut().take(T::WIDE).enumerate() {
        let falling = Vec::from_iter((0..count).map(|a| -gram[a * count + a][lane].to_f64()));
        let (order, scale) = (argsort(&falling), trace[lane].to_f64() / count as f64);
        let kept = |share: f64| if share < 10.0 * rounding::<T>() { 0.0 } else { share * scale };
        let slopes;
        (*phi, slopes) =
            of_eigenvalues(&Vec::from_iter(order.iter().map(|&a| kept(-falling[a]))), rank);
        for (a, slope) in order.into_iter().zip(slopes) {
            gains[a][lane] = T::of(2.0 * slope / count as f64);
        }
    }
    let mut weights = vec![zero; count];
    for (vector, &gain) in vectors.chunks_exact(count).zip(&gains) {
        for (weight, &entry) in weights.iter_mut().zip(vector) {
            *weight = (gain * vector[count - 1]).mul_add(entry, *weight);
        }
    }
    for (values, slopes) in centred.chunks_exact(count).zip(readings.gradient.chunks_mut(windows)) {
        let mut slope = zero;
        for (&value, &weight) in values.iter().zip(&weights) {
            slope = value.mul_add(weight, slope);
        }
        store_clipped(slope, &mut slopes[first..]);
    }
}

/// Leaves a symmetric matrix's eigenvalues on its diagonal, and returns its eigenvectors as rows.
/// A lane that has converged is rotated by exactly nothing.
#[inline(always)]
fn diagonalize<S: Simd, T: Real>(simd: S, matrix: &mut [T::Wide<S>], n: usize) -> Vec<T::Wide<S>> {
    let [zero, one, small] =
        [T::splat(simd, 0.0), T::splat(simd, 1.0), T::splat(simd, rounding::<T>())];
    let mut vectors = vec![zero; n * n];
    for a in 0..n {
        vectors[a * n + a] = one;
    }
    for _ in 0..MAX_SWEEPS {
        let mut is_diagonal = true;
        for p in 0..n {
            for q in p + 1..n {
                let off = matrix[p * n + q];
                let is_large = off.abs().simd_gt(small);
                if !is_large.any_true() {
                    continue;
                }
                is_diagonal = false;
                let (gap, twice) = (matrix[q * n + q] - matrix[p * n + p], off + off);
                let root = gap.mul_add(gap, twice * twice).sqrt();
                let tangent = is_large.select(twice / (gap + root.copysign(gap)), zero);
                let cosine = one / tangent.mul_add(tangent, one).sqrt();
                let sine = tangent * cosine;
                let diagonal =
                    [matrix[p * n + p] - tangent * off, matrix[q * n + q] + tangent * off];
                for k in 0..n {
                    let (a, b) = (matrix[p * n + k], matrix[q * n + k]);
                    (matrix[p * n + k], matrix[q * n + k]) =
                        (cosine * a - sine * b, sine * a + cosine * b);
                    let (a, b) = (vectors[p * n + k], vectors[q * n + k]);
                    (vectors[p * n + k], vectors[q * n + k]) =
                        (cosine * a - sine * b, sine * a + cosine * b);
                }
                let left = is_large.select(zero, off);
                (matrix[p * n + p], matrix[p * n + q]) = (diagonal[0], left);
                (matrix[q * n + p], matrix[q * n + q]) = (left, diagonal[1]);
                for k in 0..n {
                    (matrix[k * n + p], matrix[k * n + q]) = (matrix[p * n + k], matrix[q * n + k]);
                }
            }
        }
        if is_diagonal {
            break;
        }
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        nn::check::{assert_close, random},
        phi::auto::AutoPhi,
    };

    fn compare<T: Real>(tolerance: f64) {
        let (width, windows) = (11, 19);
        for (length, rank) in [(2, 0), (8, 2), (16, 5)] {
            let mut together = SideBySide::<T>::new(length, rank);
            let mut apart = vec![AutoPhi::new(width, length, rank); windows];
            for row in random::<T>(25 * width * windows).chunks(width * windows) {
                let found = together.push(row, windows);
                for (index, alone) in apart.iter_mut().enumerate() {
                    let own = |all: &[T]| {
                        Vec::from_iter(all.iter().skip(index).step_by(windows).map(|x| x.to_f64()))
                    };
                    let expected = alone.push(&own(row));
                    assert_close(&found.phi[index..=index], &[expected.phi], tolerance);
                    assert_close(&own(&found.gradient), &expected.gradient.to_vec(), tolerance);
                }
            }
        }
    }

    #[test]
    fn each_window_reads_as_one_alone_does() {
        compare::<f64>(1e-8);
        compare::<f32>(1e-3);
    }
}
