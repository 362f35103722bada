//! Products in f64, for samples whose fine detail matters.

use faer::{Accum, Mat, Par, linalg::matmul::matmul};

use super::{TILE, Tile};
use crate::math::simd::{LANES, Lanes};

const SAMPLES: usize = 32 * LANES;
/// Rows of tiles multiplied at a time. Each stripe stops at the diagonal, which halves the work.
const STRIPE: usize = 12;

pub struct Block {
    /// Samples × variables, the variables padded to whole tiles.
    samples: Mat<f64>,
    filled: usize,
}

impl Block {
    pub fn new(variables: usize) -> Self {
        Self { samples: Mat::zeros(SAMPLES, variables.next_multiple_of(TILE)), filled: 0 }
    }

    /// Returns whether the block is now full.
    pub fn push(&mut self, parts: &[&[Lanes]], mask: &Lanes) -> bool {
        for (variable, values) in parts.iter().copied().flatten().enumerate() {
            let slots = &mut self.samples.col_as_slice_mut(variable)[self.filled..][..LANES];
            for ((slot, value), mask) in slots.iter_mut().zip(values.0).zip(mask.0) {
                *slot = f64::from(value * mask);
            }
        }
        self.filled += LANES;
        self.filled == SAMPLES
    }

    pub fn fold_into(&mut self, tiles: &mut [Vec<Tile>]) {
        let samples = self.samples.subrows(0, self.filled);
        let mut products = Mat::zeros(samples.ncols(), STRIPE * TILE);
        for (stripe, rows) in tiles.chunks_mut(STRIPE).enumerate() {
            let left = samples.subcols(stripe * STRIPE * TILE, rows.len() * TILE);
            let right = samples.subcols(0, rows.last().map_or(0, Vec::len) * TILE);
            let used = products.submatrix_mut(0, 0, right.ncols(), left.ncols());
            matmul(used, Accum::Replace, right.transpose(), left, 1.0, Par::Seq);
            for variable in 0..left.ncols() {
                let products = products.col_as_slice(variable).chunks_exact(TILE);
                for (tile, products) in rows[variable / TILE].iter_mut().zip(products) {
                    tile[variable % TILE].iter_mut().zip(products).for_each(|(sum, p)| *sum += p);
                }
            }
        }
        self.filled = 0;
    }
}
