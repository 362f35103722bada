//! Sums in f64, for samples whose fine detail matters.

use faer::{Accum, Mat, Par, linalg::matmul::matmul};

use crate::math::simd::{LANES, Lanes};

const SAMPLES: usize = 32 * LANES;
/// Rows multiplied at a time. Each stripe stops at the diagonal, which halves the work.
const STRIPE: usize = 48;

pub(super) struct Block {
    /// Samples × features.
    samples: Mat<f64>,
    filled: usize,
}

impl Block {
    pub(super) fn new(features: usize) -> Self {
        Self { samples: Mat::zeros(SAMPLES, features), filled: 0 }
    }

    /// Returns whether the block is now full.
    pub(super) fn push(&mut self, features: &[Lanes], mask: &Lanes) -> bool {
        for (feature, values) in features.iter().enumerate() {
            let slots = &mut self.samples.col_as_slice_mut(feature)[self.filled..][..LANES];
            for ((slot, value), mask) in slots.iter_mut().zip(values.0).zip(mask.0) {
                *slot = f64::from(value * mask);
            }
        }
        self.filled += LANES;
        self.filled == SAMPLES
    }

    /// `gram` has a row for each of a sample's values, and none reaches past the `features`.
    pub(super) fn fold_into(
        &mut self,
        features: usize,
        gram: &mut [Vec<f64>],
        cross: &mut [&mut [Vec<f64>]],
        labels: &[Vec<[u8; LANES]>],
    ) {
        let samples = self.samples.subrows(0, self.filled);
        let mut products = Mat::zeros(samples.ncols(), STRIPE);
        for (stripe, rows) in gram.chunks_mut(STRIPE).enumerate() {
            let left = samples.subcols(stripe * STRIPE, rows.len());
            let right = samples.subcols(0, features.min(stripe * STRIPE + rows.len()));
            let used = products.submatrix_mut(0, 0, right.ncols(), left.ncols());
            matmul(used, Accum::Replace, right.transpose(), left, 1.0, Par::Seq);
            for (index, row) in rows.iter_mut().enumerate() {
                row.iter_mut().zip(products.col_as_slice(index)).for_each(|(sum, p)| *sum += p);
            }
        }
        for feature in 0..samples.ncols() {
            for (rows, classes) in cross.iter_mut().zip(labels) {
                let values = self.samples.col_as_slice(feature);
                for (&class, value) in classes.as_flattened().iter().zip(values) {
                    rows[usize::from(class)][feature] += value;
                }
            }
        }
        self.filled = 0;
    }
}
