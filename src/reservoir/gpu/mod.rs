//! The GPU back end: many segments advance together, and their states stay on the device.

mod device;
mod history;
mod job;
mod kernels;
#[cfg(test)]
mod meter;
mod moments;
mod pass;
mod queue;
mod reader;
mod recurrence;
mod rollout;
mod sharing;

pub use device::Gpu;
use kernels::{QUAD, Quad};
use pass::Reading;
pub(crate) use sharing::SharedGpu;
#[cfg(test)]
pub(crate) use {
    meter::{Counts, Meter},
    queue::MAX_WORK,
};

use super::{Backend, Loss, Output, Rollout, Step};
use crate::{
    Error, Result,
    corpus::SYMBOLS,
    math::{
        dense::Dense,
        moments::{Moments, Precision},
        simd::{LANES, Lanes},
    },
};

impl Backend for SharedGpu {
    async fn states(&self, rollout: Rollout<'_>, mut sink: impl FnMut(Step)) -> Result<()> {
        self.stream(rollout, Reading::States, rollout.weights.units() + 1, &mut sink).await
    }

    async fn moments(&self, rollout: Rollout<'_>, offsets: &[isize]) -> Result<Moments> {
        if rollout.precision == Precision::Double {
            return Err(Error::Device("the GPU has no f64".into()));
        }
        let (features, targets) = (rollout.weights.units() + 1, offsets.len() * SYMBOLS);
        let mut sums = Moments::zero(features, targets, rollout.precision);
        let mut corners = moments::corners(features, targets).into_iter();
        let reading = Reading::Moments { offsets: offsets.to_vec() };
        self.run(rollout, reading, &mut |words| moments::fill(&mut sums, words, &mut corners))
            .await?;
        // The constant feature counts the samples.
        if sums.get(features - 1, features - 1) != rollout.segments.samples() as f64 {
            return Err(Error::Device("the GPU's sums were incomplete".into()));
        }
        Ok(sums)
    }

    async fn project(
        &self,
        rollout: Rollout<'_>,
        map: &Dense,
        output: Output,
        mut sink: impl FnMut(Step),
    ) -> Result<()> {
        let (reading, rows) = match output {
            Output::Values => (Reading::Values(map.clone()), map.rows()),
            Output::Winners => (Reading::Winners(map.clone()), map.rows() / SYMBOLS),
        };
        self.stream(rollout, reading, rows, &mut sink).await
    }

    async fn losses(
        &self,
        rollout: Rollout<'_>,
        readout: &Dense,
        sharpnesses: &[f32],
    ) -> Result<Vec<Loss>> {
        let mut losses = vec![Loss::default(); sharpnesses.len()];
        let add = &mut |words: &[u32]| {
            let total = |quad: &Quad| quad.iter().copied().map(f64::from).sum();
            for quad in bytemuck::cast_slice::<_, [Quad; 2]>(words).chunks(sharpnesses.len()) {
                for (loss, [nats, slope]) in losses.iter_mut().zip(quad) {
                    loss.merge(&Loss { nats: total(nats), slope: total(slope) });
                }
            }
        };
        let reading =
            Reading::Losses { readout: readout.clone(), sharpnesses: sharpnesses.to_vec() };
        self.run(rollout, reading, add).await.map(|()| losses)
    }
}

impl SharedGpu {
    /// Runs a pass that gives so many `rows` at each step, and hands them on group by group.
    async fn stream(
        &self,
        rollout: Rollout<'_>,
        reading: Reading,
        rows: usize,
        sink: &mut dyn FnMut(Step),
    ) -> Result<()> {
        let (groups, mut lanes, mut done) = (rollout.segments.groups(), Lanes::zeros(rows), 0);
        let regroup = &mut |words: &[u32]| {
            for group in bytemuck::cast_slice::<_, Quad>(words).chunks(rows * LANES / QUAD) {
                for (quad, values) in group.chunks(rows).enumerate() {
                    for (lanes, values) in lanes.iter_mut().zip(values) {
                        lanes.0.as_chunks_mut().0[quad] = *values;
                    }
                }
                sink(Step { group: done % groups, index: done / groups, rows: &lanes });
                done += 1;
            }
        };
        self.run(rollout, reading, regroup).await
    }
}
