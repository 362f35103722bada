//! Products in fixed point. A 16-bit dot product does twice the work of an f32 one, and integer
//! sums are exact, so their order does not matter.

use fearless_simd::{Level, dispatch, i32x16, prelude::*};
use rayon::prelude::*;

use super::{TILE, Tile};
use crate::math::simd::{LANES, Lanes, has_many_registers};

/// The integer that stands for 1.
pub const FIXED_SCALE: f32 = 2048.0;

/// Chunks in a block. With 128-bit vectors an i32 then sums 480 products of up to 2²²; it has room
/// for 511.
const CHUNKS: usize = 60;
/// Rows of tiles worked on together, few enough that their samples stay in the second-level cache.
const STRIPE: usize = 24;
/// From this many rows of tiles, so few blocks fit in memory that each is shared among threads.
const SHARED_FROM: usize = 512;

/// Two steps of the variables of one row of tiles.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Chunk([[i16; 2 * LANES]; TILE]);

pub struct Block {
    level: Level,
    panels: Vec<[Chunk; CHUNKS]>,
    steps: usize,
}

impl Block {
    pub fn new(level: Level, variables: usize) -> Self {
        Self { level, panels: vec![[Chunk::default(); CHUNKS]; variables.div_ceil(TILE)], steps: 0 }
    }

    /// Returns whether the block is now full.
    pub fn push(&mut self, parts: &[&[Lanes]], mask: &Lanes) -> bool {
        dispatch!(self.level, simd => self.round(simd, parts, mask));
        self.steps += 1;
        self.steps == 2 * CHUNKS
    }

    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S, parts: &[&[Lanes]], mask: &Lanes) {
        let scale = mask.load(simd) * FIXED_SCALE;
        let (chunk, half) = (self.steps / 2, self.steps % 2);
        let mut variable = 0;
        for part in parts {
            for values in *part {
                let rounded: i32x16<S> = (values.load(simd) * scale).round_ties_even().to_int();
                let (low, high) = rounded.split();
                let slot = &mut self.panels[variable / TILE][chunk].0[variable % TILE];
                low.saturating_narrow(high).store_slice(&mut slot[half * LANES..][..LANES]);
                variable += 1;
            }
        }
    }

    pub fn fold_into(&mut self, tiles: &mut [Vec<Tile>]) {
        let chunks = self.steps.div_ceil(2);
        if self.steps % 2 == 1 {
            for panel in &mut self.panels {
                panel[chunks - 1].0.iter_mut().for_each(|stale| stale[LANES..].fill(0));
            }
        }
        let fold = |(stripe, tiles): (usize, &mut [Vec<Tile>])| {
            dispatch!(self.level, simd => self.fold_stripe(simd, stripe * STRIPE, chunks, tiles));
        };
        if tiles.len() >= SHARED_FROM && !cfg!(target_family = "wasm") {
            tiles.par_chunks_mut(STRIPE).enumerate().for_each(fold);
        } else {
            tiles.chunks_mut(STRIPE).enumerate().for_each(fold);
        }
        self.steps = 0;
    }

    #[inline(always)]
    fn fold_stripe<S: Simd>(&self, simd: S, first: usize, chunks: usize, tiles: &mut [Vec<Tile>]) {
        for column in 0..tiles.last().map_or(0, Vec::len) {
            let right = &self.panels[column][..chunks];
            for (left, row) in self.panels[first..].iter().zip(tiles.iter_mut()) {
                let Some(tile) = row.get_mut(column) else { continue };
                if has_many_registers::<S>() {
                    multiply::<S, 0, 4>(simd, left, right, tile);
                } else {
                    multiply::<S, 0, 2>(simd, left, right, tile);
                    multiply::<S, 2, 2>(simd, left, right, tile);
                }
            }
        }
    }
}

/// Adds to `ROWS` rows of a tile, from row `FIRST`.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "indices name the tile's rows and columns")]
fn multiply<S: Simd, const FIRST: usize, const ROWS: usize>(
    simd: S,
    left: &[Chunk],
    right: &[Chunk],
    tile: &mut Tile,
) {
    let width = S::i16s::LEN;
    let mut sums = [[S::i32s::splat(simd, 0); TILE]; ROWS];
    for (left, right) in left.iter().zip(right) {
        for part in 0..2 * LANES / width {
            for column in 0..TILE {
                let b = S::i16s::from_slice(simd, &right.0[column][part * width..][..width]);
                for row in 0..ROWS {
                    let a =
                        S::i16s::from_slice(simd, &left.0[FIRST + row][part * width..][..width]);
                    sums[row][column] += a.pairwise_dot_product(b);
                }
            }
        }
    }
    for row in 0..ROWS {
        for column in 0..TILE {
            let sum = sums[row][column].pairwise_widening_add().reduce_sum();
            tile[FIRST + row][column] += sum as f64 / f64::from(FIXED_SCALE * FIXED_SCALE);
        }
    }
}
