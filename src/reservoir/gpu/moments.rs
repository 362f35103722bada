//! The moments on the device: square tiles of integer sums.

use std::ops::Range;

use wgpu::Buffer;

use super::{
    history::History,
    job::Dispatch,
    kernels::{Kernel, QUAD, RUN, TILE},
    queue::MAX_WORK,
};
use crate::{
    Result,
    corpus::SYMBOLS,
    math::moments::{FIXED_SCALE, Moments},
};

/// A tile's counters have room for 2¹⁶ runs. So many samples fill half of that, which leaves the
/// other half for the short run that may end each round.
pub(super) const MAX_SAMPLES: usize = RUN << 15;

/// As `shaders/moments.wgsl` keeps it: counts of 2¹⁶, which are signed, then counts of 1.
type Tile = [[[u32; TILE]; TILE]; 2];

/// The first row and column of each tile that reaches the diagonal or lies under it.
pub(super) fn corners(features: usize, targets: usize) -> Vec<[usize; 2]> {
    let tiles_from = |row: usize| (0..features.min(row + 1)).step_by(TILE).map(move |at| [row, at]);
    (0..features + targets).step_by(TILE).flat_map(tiles_from).collect()
}

/// Dispatches that add a round of these quads to the moments, each with the tiles that it adds to.
pub(super) fn stripes(
    history: &History,
    quads: Range<usize>,
    offsets: &[isize],
) -> Result<(Vec<Dispatch>, Vec<Buffer>)> {
    let History { job, now, segments, tape, states, slots, units, .. } = history;
    let (targets, runs) = (offsets.len() * SYMBOLS, (slots * quads.len() * QUAD).div_ceil(RUN));
    let offsets = job.upload(&Vec::from_iter(offsets.iter().map(|&offset| offset as i32)))?;
    let tile_work = (2 * TILE * TILE * RUN) as f64 * runs as f64;
    let most = ((MAX_WORK / tile_work) as usize).min(job.gpu.buffer_limit / 4 / size_of::<Tile>());
    let stripe = |corners: &[[usize; 2]]| {
        let sums = job.zeros(corners.len() * size_of::<Tile>())?;
        let dispatch = job.bind(
            Kernel::Moments,
            &[quads.start, quads.len(), targets],
            &[
                now,
                segments,
                tape,
                states,
                &offsets,
                &job.upload_words(corners.as_flattened())?,
                &sums,
            ],
            [corners.len(), runs],
            tile_work * corners.len() as f64,
        )?;
        Ok((dispatch, sums))
    };
    corners(units + 1, targets).chunks(most.max(1)).map(stripe).collect()
}

/// Writes the tiles that came back as `words` into the moments, and takes their corners off the list.
pub(super) fn fill(
    moments: &mut Moments,
    words: &[u32],
    corners: &mut impl Iterator<Item = [usize; 2]>,
) {
    let (features, unit) = (moments.features(), f64::from(FIXED_SCALE * FIXED_SCALE));
    let tiles = bytemuck::cast_slice::<_, Tile>(words);
    for ([highs, lows], [first_row, first_column]) in tiles.iter().zip(corners) {
        for ((row, highs), lows) in moments.rows_mut()[first_row..].iter_mut().zip(highs).zip(lows)
        {
            let sums = row.iter_mut().take(features).skip(first_column);
            for ((sum, high), &low) in sums.zip(highs).zip(lows) {
                *sum = (f64::from(high.cast_signed()) * 65_536.0 + f64::from(low)) / unit;
            }
        }
    }
}
