//! What every kernel of a rollout shares: the segments' tapes, and a ring of their latest states.

use std::ops::Range;

use wgpu::Buffer;

use super::{
    job::{Dispatch, Job},
    kernels::{Kernel, QUAD, SIDE, TILE},
};
use crate::{
    Result,
    math::{dense::Dense, simd::LANES},
    reservoir::{Segments, segments::Contents},
};

/// Laid out as `shaders/common.wgsl` says.
pub(super) struct History<'a> {
    pub job: &'a Job<'a>,
    /// The round that is being run.
    pub now: Buffer,
    pub segments: Buffer,
    pub tape: Buffer,
    pub states: Buffer,
    pub slots: usize,
    pub quads: usize,
    pub units: usize,
}

impl<'a> History<'a> {
    /// The passes stand side by side, and must have the same warm-up.
    pub(super) fn new(
        job: &'a Job,
        passes: &[&Segments],
        units: usize,
        slots: usize,
    ) -> Result<Self> {
        let (mut table, mut tape) = (Vec::new(), Vec::<u8>::new());
        for pass in passes {
            let (first, width, contents) = match &pass.contents {
                Contents::Symbols(symbols) => (tape.len(), 1, &symbols[..]),
                Contents::Numbers { values, width } => {
                    (tape.len() / size_of::<f32>(), *width, bytemuck::cast_slice(values))
                }
            };
            for (index, length) in pass.lengths().enumerate() {
                table.extend([first + (index * pass.stride + pass.warm_up) * width, width, length]);
            }
            // Groups of 16 segments come to whole words.
            tape.extend(contents);
        }
        let quads = passes.iter().map(|pass| quads(pass)).sum();
        Ok(Self {
            job,
            now: job.upload_words(&[0, passes[0].warm_up, slots, quads, units])?,
            segments: job.upload_words(&table)?,
            tape: job.upload(&tape)?,
            states: job.matrix(units + 1, slots * quads)?,
            slots,
            quads,
            units,
        })
    }

    /// Whatever is queued from now on finds `first_step` in slot 0.
    pub(super) fn begin_round(&self, first_step: isize) {
        self.job.gpu.queue.write_buffer(&self.now, 0, &(first_step as i32).to_le_bytes());
    }

    /// `output = map · state`, for some quads in some slots.
    pub(super) fn project(
        &self,
        map: &Tiled,
        quads: Range<usize>,
        slots: Range<usize>,
        output: &Buffer,
    ) -> Result<Dispatch> {
        let all_quads = quads.len() * slots.len();
        self.job.bind(
            Kernel::Project,
            &[map.rows, map.columns, quads.start, quads.len(), slots.start, slots.len()],
            &[&self.now, &self.states, &map.entries, output],
            [map.rows.div_ceil(TILE), all_quads.div_ceil(SIDE)],
            product_work(map.rows, map.columns) * all_quads as f64,
        )
    }
}

pub(super) fn quads(segments: &Segments) -> usize {
    segments.groups() * LANES / QUAD
}

/// The multiplications in a matrix's product with one quad.
pub(super) fn product_work(rows: usize, columns: usize) -> f64 {
    (rows.next_multiple_of(TILE) * columns.next_multiple_of(SIDE) * QUAD) as f64
}

/// A matrix on the device, in the order in which `shaders/product.wgsl` reads it.
pub(super) struct Tiled {
    pub entries: Buffer,
    pub rows: usize,
    pub columns: usize,
}

impl Tiled {
    /// `parts` stand side by side, and each has so many `rows`.
    pub(super) fn new(job: &Job, rows: usize, parts: &[&Dense]) -> Result<Self> {
        let columns: usize = parts.iter().map(|part| part.columns()).sum();
        let padded = columns.next_multiple_of(SIDE);
        let mut entries = vec![[[0.0_f32; QUAD]; SIDE]; rows.div_ceil(TILE) * padded];
        let mut first = 0;
        for part in parts {
            for row in 0..rows {
                let tile = &mut entries[row / TILE * padded + first..][..part.columns()];
                for (column, entries) in tile.iter_mut().enumerate() {
                    entries[row % SIDE][row % TILE / SIDE] = part.get(row, column);
                }
            }
            first += part.columns();
        }
        Ok(Self { entries: job.upload(&entries)?, rows, columns })
    }
}
