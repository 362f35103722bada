//! The GPU back end: every segment of a batch advances together, and states stay on the device.

mod device;
mod job;
mod recurrence;

pub use device::Gpu;
use job::Job;
use recurrence::{Recurrence, runs};

use super::{ATTENTION_WIDTH, ATTENTION_WINDOW, Backend, Output, Rollout, Step};
use crate::{
    Error, Result,
    corpus::SYMBOLS,
    math::{
        dense::Dense,
        moments::{FIXED_SCALE, Moments, Precision},
        simd::{LANES, Lanes},
    },
};

/// The moments kernel sums square tiles of this width.
const TILE: usize = 4;
/// Enough segments side by side to fill a large GPU.
const MAX_GROUPS: usize = 64;
/// The moments kernel loops over the history's samples, and llvmpipe silently stops an invocation
/// after 65,535 iterations.
const MAX_HISTORY_GROUPS: usize = 1024;

impl Gpu {
    /// How many groups of segments a batch may have.
    pub(crate) fn groups_at_once(&self, units: usize) -> usize {
        let widest = (units + 1).max(2 * ATTENTION_WIDTH * ATTENTION_WINDOW);
        self.groups_that_fit(widest).min(MAX_GROUPS)
    }

    /// A working buffer takes a quarter of the limit, which also keeps each dispatch short.
    fn groups_that_fit(&self, rows: usize) -> usize {
        (self.buffer_limit / 4 / (rows * size_of::<Lanes>())).clamp(1, MAX_HISTORY_GROUPS)
    }
}

impl Backend for Gpu {
    async fn states(&self, rollout: Rollout<'_>, sink: impl FnMut(Step)) -> Result<()> {
        let job = Job::new(self);
        let recurrence =
            Recurrence::new(&job, rollout, self.groups_that_fit(rollout.weights.units() + 1))?;
        recurrence.stream(&[], &recurrence.history, sink).await
    }

    async fn moments(&self, rollout: Rollout<'_>, offsets: &[isize]) -> Result<Moments> {
        if rollout.precision == Precision::Double {
            return Err(Error::Device("the GPU has no f64".into()));
        }
        let (features, targets) = (rollout.weights.units() + 1, offsets.len() * SYMBOLS);
        let (quads, columns) = ((features + targets).div_ceil(TILE), features.div_ceil(TILE));
        let job = Job::new(self);
        let recurrence = Recurrence::new(&job, rollout, self.groups_that_fit(quads * TILE))?;
        let Recurrence { clock, tape, history, history_steps, .. } = &recurrence;

        let samples = job.matrix(quads * TILE, history.groups)?;
        let uploaded_offsets =
            job.upload(&offsets.iter().map(|&offset| offset as i32).collect::<Vec<_>>())?;
        let mut consumers = vec![job.bind(
            &self.kernels.round,
            &[features, targets, rollout.segments.groups(), *history_steps],
            &[clock, tape, &uploaded_offsets, &history.buffer, &samples.buffer],
            [quads, history.groups * LANES, 1],
        )?];
        // The sums are cut into stripes of rows, since one buffer may not hold them all.
        let row_bytes = columns * size_of::<SplitTile>();
        let stripe_rows = (self.buffer_limit / 4 / row_bytes).clamp(1, quads);
        let mut stripes = Vec::new();
        for rows in runs(quads, stripe_rows) {
            let width = columns.min(rows.end);
            let sums = job.zeros(rows.len() * width * size_of::<SplitTile>())?;
            consumers.push(job.bind(
                &self.kernels.moments,
                &[quads, history.groups * LANES, rows.start, rows.len(), width],
                &[&samples.buffer, &sums],
                [width, rows.len(), 1],
            )?);
            stripes.push((rows, width, sums));
        }
        recurrence.run(&consumers, async |_| Ok(())).await?;

        let mut moments = Moments::zero(features, targets, rollout.precision);
        let staging = job.staging((stripe_rows * row_bytes) as u64)?;
        for (rows, width, sums) in stripes {
            let mut split = vec![SplitTile::default(); rows.len() * width];
            job.read(&sums, &staging, &mut split).await?;
            let rows = moments.rows_mut().chunks_mut(TILE).skip(rows.start);
            rows.zip(split.chunks(width)).for_each(|(rows, tiles)| join(tiles, rows));
        }
        // The constant feature counts the samples.
        if moments.get(features - 1, features - 1) != rollout.segments.samples() as f64 {
            return Err(Error::Device("the GPU's sums were incomplete".into()));
        }
        Ok(moments)
    }

    async fn project(
        &self,
        rollout: Rollout<'_>,
        map: &Dense,
        output: Output,
        sink: impl FnMut(Step),
    ) -> Result<()> {
        let job = Job::new(self);
        let widest = map.rows().max(rollout.weights.units() + 1);
        let recurrence = Recurrence::new(&job, rollout, self.groups_that_fit(widest))?;
        let history = &recurrence.history;

        let mut result = job.matrix(map.rows(), history.groups)?;
        let mut consumers = vec![job.product(map, history, &result, false)?];
        if output == Output::Winners {
            let winners = job.matrix(map.rows() / SYMBOLS, history.groups)?;
            let buffers = [&result.buffer, &winners.buffer];
            let invocations = [4, winners.rows, history.groups];
            consumers.push(job.bind(
                &self.kernels.winners,
                &[winners.rows],
                &buffers,
                invocations,
            )?);
            result = winners;
        }
        recurrence.stream(&consumers, &result, sink).await
    }
}

/// A tile as `shaders/moments.wgsl` keeps it: counts of 2¹⁶, then counts of 1.
type SplitTile = [[[i32; TILE]; TILE]; 2];

fn join(tiles: &[SplitTile], rows: &mut [Vec<f64>]) {
    let unit = f64::from(FIXED_SCALE * FIXED_SCALE);
    for (index, row) in rows.iter_mut().enumerate() {
        let parts = tiles.iter().flat_map(|[high, low]| high[index].into_iter().zip(low[index]));
        for (sum, (high, low)) in row.iter_mut().zip(parts) {
            *sum = (f64::from(high) * 65_536.0 + f64::from(low)) / unit;
        }
    }
}
