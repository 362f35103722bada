//! What one pass takes from the history after each round, and how that comes back to the host.

use std::ops::Range;

use wgpu::Buffer;

use super::{
    history::{History, Tiled, product_work},
    job::Dispatch,
    kernels::{Kernel, QUAD, Quad, TILE},
    moments,
    pass::{Outbox, Reading},
    queue::{MAX_WORK, Queue},
};
use crate::{Result, corpus::SYMBOLS, math::dense::Dense};

pub(super) struct Reader {
    pub dispatches: Vec<Dispatch>,
    results: Results,
    staging: Buffer,
}

enum Results {
    /// They stay on the device until the pass has ended.
    Sums(Vec<Buffer>),
    /// Each step has some. They gather in the staging buffer, which is read when it is full.
    Steps { source: Buffer, first: Range<u64>, stride: u64, gathered: u64 },
}

impl Reader {
    /// For a pass of so many `steps`, whose segments are these quads of the history.
    pub(super) fn new(
        history: &History,
        quads: Range<usize>,
        steps: usize,
        reading: &Reading,
    ) -> Result<Self> {
        let History { job, now, segments, tape, states, slots, units, .. } = history;
        let all_quads = slots * quads.len();
        let bytes = |rows: usize, quads: usize| (rows * quads * size_of::<Quad>()) as u64;
        let project = |map: &Dense| {
            let (tiled, values) =
                (Tiled::new(job, map.rows(), &[map])?, job.matrix(map.rows(), all_quads)?);
            history.project(&tiled, quads.clone(), 0..*slots, &values).map(|made| (made, values))
        };
        let rows_of = |source, rows| {
            let stride = bytes(rows, quads.len());
            Results::Steps { source, first: 0..stride, stride, gathered: 0 }
        };

        let (dispatches, results) = match reading {
            Reading::States => {
                let [start, end, stride] =
                    [quads.start, quads.end, history.quads].map(|quads| bytes(units + 1, quads));
                let source = states.clone();
                (Vec::new(), Results::Steps { source, first: start..end, stride, gathered: 0 })
            }
            Reading::Moments { offsets } => {
                let (dispatches, sums) = moments::stripes(history, quads.clone(), offsets)?;
                (dispatches, Results::Sums(sums))
            }
            Reading::Values(map) => {
                let (projection, values) = project(map)?;
                (vec![projection], rows_of(values, map.rows()))
            }
            Reading::Winners(map) => {
                let ((projection, scores), rows) = (project(map)?, map.rows() / SYMBOLS);
                let (winners, runs) = (job.matrix(rows, all_quads)?, rows * all_quads);
                let pick = job.bind(
                    Kernel::Winners,
                    &[runs],
                    &[&scores, &winners],
                    [runs.div_ceil(TILE), 1],
                    (8 * SYMBOLS * QUAD) as f64 * runs as f64,
                )?;
                (vec![projection, pick], rows_of(winners, rows))
            }
            Reading::Losses { readout, sharpnesses } => {
                let ((projection, scores), rungs) = (project(readout)?, sharpnesses.len());
                let sums = job.matrix(2 * rungs, quads.len())?;
                let add = job.bind(
                    Kernel::Losses,
                    &[quads.start, quads.len(), rungs],
                    &[now, segments, tape, &scores, &job.upload(sharpnesses)?, &sums],
                    [(rungs * quads.len()).div_ceil(TILE), 1],
                    (16 * SYMBOLS * QUAD * rungs) as f64 * all_quads as f64,
                )?;
                (vec![projection, add], Results::Sums(vec![sums]))
            }
        };
        let staging = job.staging(match &results {
            // The first is the largest.
            Results::Sums(sums) => sums[0].size(),
            Results::Steps { first, .. } => {
                let step = first.end - first.start;
                let fit = job.gpu.buffer_limit as u64 / 4 / step;
                step * fit.min(steps as u64).max(*slots as u64)
            }
        })?;
        Ok(Self { dispatches, results, staging })
    }

    /// The most steps that a round may have, for a pass of so many quads.
    pub(super) fn max_slots(reading: &Reading, quads: usize, buffer_limit: usize) -> usize {
        match reading {
            Reading::States | Reading::Moments { .. } => usize::MAX,
            Reading::Values(map) | Reading::Winners(map) | Reading::Losses { readout: map, .. } => {
                let work = product_work(map.rows(), map.columns()) * quads as f64;
                (buffer_limit / (map.rows() * quads * size_of::<Quad>()))
                    .min((MAX_WORK / work) as usize)
            }
        }
    }

    /// Takes the results of a round's first `steps`, once its dispatches are queued.
    pub(super) async fn gather(
        &mut self,
        steps: usize,
        queue: &mut Queue<'_>,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let Results::Steps { source, first, stride, gathered } = &mut self.results else {
            return Ok(());
        };
        let (steps, step) = (steps as u64, first.end - first.start);
        if *gathered + steps * step > self.staging.size() {
            outbox.deliver(queue.read(&self.staging, std::mem::take(gathered)).await?).await;
        }
        // Steps that lie end to end go as one piece.
        let (pieces, size) = if step == *stride { (1, steps * step) } else { (steps, step) };
        let starts = (0..pieces).map(|piece| first.start + piece * *stride);
        let pieces = Vec::from_iter(starts.map(|start| start..start + size));
        queue.copy(source, &pieces, &self.staging, *gathered);
        *gathered += steps * step;
        Ok(())
    }

    /// Delivers all that is left, after the last round.
    pub(super) async fn finish(&self, queue: &mut Queue<'_>, outbox: &mut Outbox) -> Result<()> {
        match &self.results {
            Results::Steps { gathered, .. } => {
                outbox.deliver(queue.read(&self.staging, *gathered).await?).await;
            }
            Results::Sums(stripes) => {
                for sums in stripes {
                    queue.copy(sums, std::slice::from_ref(&(0..sums.size())), &self.staging, 0);
                    outbox.deliver(queue.read(&self.staging, sums.size()).await?).await;
                }
            }
        }
        Ok(())
    }
}
