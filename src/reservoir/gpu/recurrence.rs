//! The recurrence on the device: one step as a list of dispatches, and the loop over steps.

use std::ops::Range;

use wgpu::Buffer;

use super::job::{Dispatch, Job, Matrix};
use crate::{
    Result,
    math::simd::Lanes,
    reservoir::{
        ATTENTION_WIDTH, ATTENTION_WINDOW, InputWeights, Rollout, Segments, Step,
        segments::Contents,
    },
};

/// Steps of the warm-up in one submission. Short ones spare the device its watchdog.
const WARM_UP_STRIDE: usize = 50;

pub(super) struct Recurrence<'a> {
    job: &'a Job<'a>,
    rollout: Rollout<'a>,
    step: Vec<Dispatch>,
    pub clock: Buffer,
    pub tape: Buffer,
    /// [h; 1] at the latest steps, each step's groups after the last one's.
    pub history: Matrix,
    pub history_steps: usize,
}

impl<'a> Recurrence<'a> {
    /// The history will hold at most `history_groups` groups, but at least one step.
    pub(super) fn new(job: &'a Job, rollout: Rollout<'a>, history_groups: usize) -> Result<Self> {
        let Rollout { weights, segments, .. } = rollout;
        let (kernels, sparse) = (&job.gpu.kernels, &weights.recurrence);
        let (units, groups) = (weights.units(), segments.groups());
        let rounds = segments.length.div_ceil((history_groups / groups).max(1));
        let history_steps = segments.length.div_ceil(rounds);

        let (tape, clock) = (job.upload(&tape(segments))?, job.zeros(4)?);
        let (state, drive) = (job.matrix(units, groups)?, job.matrix(units, groups)?);
        let history = job.matrix(units + 1, history_steps * groups)?;

        let mut step = vec![job.bind(
            &kernels.recur,
            &[units],
            &[
                &job.upload(&sparse.wires.starts)?,
                &job.upload(&sparse.wires.columns)?,
                &job.upload(&sparse.wires.values)?,
                &state.buffer,
                &drive.buffer,
                &clock,
            ],
            [4, units, groups],
        )?];
        if let Some(coupling) = &sparse.coupling {
            let mean = job.matrix(sparse.block_width, groups)?;
            let buffers = [&state.buffer, &mean.buffer];
            step.push(job.bind(
                &kernels.block_mean,
                &[units, mean.rows],
                &buffers,
                [4, mean.rows, groups],
            )?);
            step.push(job.product(coupling, &mean, &drive, true)?);
        }
        if let Some(attention) = &weights.attention {
            let newest = job.matrix(3 * ATTENTION_WIDTH, groups)?;
            let memory = job.matrix(2 * ATTENTION_WIDTH * ATTENTION_WINDOW, groups)?;
            let mixed = job.matrix(ATTENTION_WIDTH, groups)?;
            let scale = word((ATTENTION_WIDTH as f32).sqrt().recip());
            let buffers = [&clock, &newest.buffer, &memory.buffer, &mixed.buffer];
            step.push(job.product(&attention.project.to_dense(), &state, &newest, false)?);
            step.push(job.bind(&kernels.attend, &[scale], &buffers, [1, 1, groups])?);
            step.push(job.product(&attention.back.to_dense(), &mixed, &drive, true)?);
        }
        if let Some(quadratic) = &weights.quadratic {
            let products = job.matrix(quadratic.pairs.len(), groups)?;
            let buffers = [&job.upload(&quadratic.pairs)?, &state.buffer, &products.buffer];
            step.push(job.bind(
                &kernels.products,
                &[units, products.rows],
                &buffers,
                [4, products.rows, groups],
            )?);
            step.push(job.product(&quadratic.back.to_dense(), &products, &drive, true)?);
        }
        let input = match &weights.input {
            InputWeights::Symbols(rows) => job.upload(rows)?,
            InputWeights::Numbers(map) => job.upload(&map.row_by_row())?,
        };
        step.push(job.bind(
            &kernels.activate,
            &[units, groups, history_steps, weights.inputs(), word(weights.leak)],
            &[&clock, &tape, &input, &drive.buffer, &state.buffer, &history.buffer],
            [4, units + 1, groups],
        )?);
        Ok(Self { job, rollout, step, clock, tape, history, history_steps })
    }

    /// Runs every step, and hands `sink` what the `consumers` leave of it in `result`.
    pub(super) async fn stream(
        &self,
        consumers: &[Dispatch],
        result: &Matrix,
        mut sink: impl FnMut(Step),
    ) -> Result<()> {
        let staging = self.job.staging(result.buffer.size())?;
        let mut values = Lanes::zeros(result.rows * result.groups);
        let groups = self.rollout.segments.groups();
        let collect = async |steps: Range<usize>| {
            self.job.read(&result.buffer, &staging, &mut values).await?;
            for (index, step) in steps.zip(values.chunks(result.rows * groups)) {
                for (group, rows) in step.chunks(result.rows).enumerate() {
                    sink(Step { group, index, rows });
                }
            }
            Ok(())
        };
        self.run(consumers, collect).await
    }

    /// Runs every step. Each time the history is full, it runs `consumers` on the device and then
    /// tells `collect` which steps they saw.
    pub(super) async fn run(
        &self,
        consumers: &[Dispatch],
        mut collect: impl AsyncFnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let segments = self.rollout.segments;
        let staging = self.job.staging(4)?;
        let advance = async |steps: Range<usize>, consumers: &[Dispatch]| {
            self.rollout.control.pause().await?;
            self.job.submit(steps.clone().flat_map(|_| &self.step).chain(consumers));
            // Reading the clock keeps the queue short, and shows that the device did the work.
            let mut clock = [0_u32];
            self.job.read(&self.clock, &staging, &mut clock).await?;
            if clock[0] as usize == steps.end { Ok(()) } else { Err(self.job.gpu.failure()) }
        };
        for steps in runs(segments.warm_up, WARM_UP_STRIDE) {
            advance(steps, &[]).await?;
        }
        for steps in runs(segments.length, self.history_steps) {
            advance(segments.warm_up + steps.start..segments.warm_up + steps.end, consumers)
                .await?;
            collect(steps).await?;
        }
        Ok(())
    }
}

/// As `shaders/common.wgsl` lays it out.
fn tape(segments: &Segments) -> Vec<u8> {
    let (width, contents) = match &segments.contents {
        Contents::Symbols(symbols) => (0, &symbols[..]),
        Contents::Numbers { values, width } => (*width, bytemuck::cast_slice(values)),
    };
    let header = [segments.warm_up, segments.length, segments.stride, segments.samples(), width]
        .map(|n| n as u32);
    // Groups of 16 segments come to whole words.
    [bytemuck::cast_slice(&header), contents].concat()
}

/// `0..count`, `size` at a time.
pub(super) fn runs(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

/// An f32 as a word of a `Shape`.
fn word(value: f32) -> usize {
    value.to_bits() as usize
}
