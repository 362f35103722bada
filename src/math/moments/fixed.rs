//! Sums in fixed point. Integer sums are exact, so their order does not matter.

use fearless_simd::{Level, dispatch, f64x8, i32x4, i32x16, prelude::*};
use rayon::prelude::*;

use crate::math::{
    pairs::{self, Factor, Pairs},
    pool,
    simd::{LANES, Lanes},
};

/// The integer that stands for 1.
pub(crate) const FIXED_SCALE: f32 = 2048.0;
/// A power of two, so that a class indexes its sums with no check.
pub(super) const MAX_CLASSES: usize = 32;

/// Pairs of samples summed in an i32. That is 496 products of up to 2²²; it has room for 511.
const RUN: usize = 248;
/// Pairs of samples in a block, and in one step.
const BLOCK: usize = 4 * RUN;
const STEP: usize = LANES / 2;
/// Panels worked on together, few enough that their samples stay in the second-level cache.
const STRIPE: usize = 4;
/// From this many features, so few blocks fit in memory that each is shared among threads.
const SHARED_FROM: usize = 2048;

pub(super) struct Block {
    level: Level,
    /// Sixteen features to a panel, and in it two samples to an entry.
    panels: Vec<Vec<Pairs>>,
    filled: usize,
}

impl Block {
    pub(super) fn new(level: Level, features: usize) -> Self {
        let panels = vec![vec![Pairs::default(); BLOCK]; features.div_ceil(LANES)];
        Self { level, panels, filled: 0 }
    }

    /// Returns whether the block is now full.
    pub(super) fn push(&mut self, features: &[Lanes], mask: &Lanes) -> bool {
        dispatch!(self.level, simd => self.round(simd, features, mask));
        self.filled += STEP;
        self.filled == BLOCK
    }

    /// Pairs lane i with lane i + 8, and turns the features from rows into columns, four at a time.
    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S, features: &[Lanes], mask: &Lanes) {
        let scale = mask.load(simd) * FIXED_SCALE;
        for (panel, features) in self.panels.iter_mut().zip(features.chunks(LANES)) {
            let step = &mut panel[self.filled..][..STEP];
            for (quad, features) in features.chunks(4).enumerate() {
                let mut halves = [[i32x4::splat(simd, 0); 4]; 2];
                for (index, values) in features.iter().enumerate() {
                    let (low, high) = pairs::round(values.load(simd) * scale).split();
                    (halves[0][index], halves[1][index]) = pairs::join::<S, _>(low, high).split();
                }
                for (step, [a, b, c, d]) in step.as_chunks_mut::<4>().0.iter_mut().zip(halves) {
                    let ((ac0, ac1), (bd0, bd1)) = (a.interleave(c), b.interleave(d));
                    let (first, second) = (ac0.interleave(bd0), ac1.interleave(bd1));
                    for (pair, row) in step.iter_mut().zip([first.0, first.1, second.0, second.1]) {
                        row.store_slice(&mut pair.0[4 * quad..][..4]);
                    }
                }
            }
        }
    }

    pub(super) fn fold_into(
        &mut self,
        gram: &mut [Vec<f64>],
        cross: &mut [&mut [Vec<f64>]],
        labels: &[Vec<[u8; LANES]>],
    ) {
        if self.filled == 0 {
            return;
        }
        let runs = self.panels.iter().flat_map(|panel| panel[..self.filled].chunks(RUN));
        let runs = Vec::from_iter(
            runs.map(|run| dispatch!(self.level, simd => Factor::of_small(simd, run))),
        );
        let panels = &Vec::from_iter(runs.chunks(self.filled.div_ceil(RUN)));
        let fold = |(stripe, rows): (usize, &mut [Vec<f64>])| {
            dispatch!(self.level, simd => add_products(simd, panels, stripe * STRIPE, rows));
        };
        if gram.len() >= SHARED_FROM && !cfg!(target_family = "wasm") {
            pool::install(|| gram.par_chunks_mut(STRIPE * LANES).enumerate().for_each(fold));
        } else {
            gram.chunks_mut(STRIPE * LANES).enumerate().for_each(fold);
        }
        for column in 0..self.panels.len() {
            for (rows, classes) in cross.iter_mut().zip(labels) {
                dispatch!(self.level, simd => self.add_by_class(simd, column, classes, rows));
            }
        }
        self.filled = 0;
    }

    /// A product with a one-hot target only adds each sample to its class's row.
    #[inline(always)]
    fn add_by_class<S: Simd>(
        &self,
        simd: S,
        column: usize,
        classes: &[[u8; LANES]],
        rows: &mut [Vec<f64>],
    ) {
        let mut sums = [i32x16::splat(simd, 0); MAX_CLASSES];
        for (step, classes) in self.panels[column].as_chunks::<STEP>().0.iter().zip(classes) {
            for (lane, pair) in step.iter().enumerate() {
                let pair = pair.load(simd);
                sums[usize::from(classes[lane]) % MAX_CLASSES] += (pair << 16) >> 16;
                sums[usize::from(classes[lane + STEP]) % MAX_CLASSES] += pair >> 16;
            }
        }
        for (row, sums) in rows.iter_mut().zip(sums) {
            add(simd, &mut row[column * LANES..], sums.as_slice(), f64::from(FIXED_SCALE).recip());
        }
    }
}

/// Adds to the Gram matrix's `rows`, which start at the panel `first`. Each panel comes in its runs.
#[inline(always)]
fn add_products<S: Simd>(simd: S, panels: &[&[Factor]], first: usize, rows: &mut [Vec<f64>]) {
    for (column, &right) in panels[..first + rows.len().div_ceil(LANES)].iter().enumerate() {
        let own = panels[first..].iter().zip(rows.chunks_mut(LANES));
        for (left, rows) in own.skip(column.saturating_sub(first)) {
            // The matrix itself is far off in memory, so it is touched once a block.
            let tile = &mut [[0.0; LANES]; LANES][..rows.len()];
            for (left, right) in left.iter().zip(right) {
                pairs::multiply(
                    simd,
                    left,
                    right,
                    tile,
                    #[inline(always)]
                    |row, sums| add(simd, row, sums.as_slice(), 1.0),
                );
            }
            for (row, sums) in rows.iter_mut().zip(tile) {
                add(simd, &mut row[column * LANES..], sums, f64::from(FIXED_SCALE).powi(-2));
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, totals: &mut [f64], sums: &[impl Into<f64> + Copy], unit: f64) {
    let halves = totals[..LANES].as_chunks_mut::<8>().0.iter_mut().zip(sums.as_chunks::<8>().0);
    for (totals, sums) in halves {
        let mut terms = [0.0; 8];
        for (term, &sum) in terms.iter_mut().zip(sums) {
            *term = sum.into();
        }
        let terms = f64x8::load_array_ref(simd, &terms) * unit;
        (f64x8::load_array_ref(simd, totals) + terms).store_array(totals);
    }
}
