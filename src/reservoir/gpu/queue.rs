//! Hands work to the device in short submissions, and keeps a little ahead of it.

use std::{collections::VecDeque, ops::Range};

use futures::channel::oneshot;
use web_time::Instant;
use wgpu::{Buffer, CommandEncoder};

use super::{Gpu, job::Dispatch};
use crate::{Control, Result};

/// The most multiplications in one submission. A driver's watchdog resets a device that is busy
/// with one for two seconds, and a weak integrated GPU, at 50 GFLOP/s, takes half a second.
pub(crate) const MAX_WORK: f64 = 1.2e10;
/// The device is given about this much to do ahead, which is also how late a stop takes effect.
const SECONDS_AHEAD: f64 = 0.25;
/// But never fewer submissions than this.
const MIN_AHEAD: usize = 4;

pub(super) struct Queue<'a> {
    gpu: &'a Gpu,
    control: &'a dyn Control,
    unfinished: VecDeque<Submission>,
    finished: usize,
    start: Instant,
}

impl<'a> Queue<'a> {
    pub(super) fn new(gpu: &'a Gpu, control: &'a dyn Control) -> Self {
        Self { gpu, control, unfinished: VecDeque::new(), finished: 0, start: Instant::now() }
    }

    /// Queues dispatches, each of which sees what those before it wrote.
    pub(super) async fn run(&mut self, mut dispatches: &[&Dispatch]) -> Result<()> {
        while !dispatches.is_empty() {
            self.make_room().await?;
            let mut work = 0.0;
            let fit = dispatches.iter().take_while(|dispatch| {
                work += dispatch.work;
                work <= MAX_WORK
            });
            let (now, later) = dispatches.split_at(fit.count().max(1));
            let submission = Submission::new(self.gpu, self.encode(now));
            self.unfinished.push_back(submission);
            dispatches = later;
        }
        Ok(())
    }

    fn encode(&self, dispatches: &[&Dispatch]) -> CommandEncoder {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        #[cfg(test)]
        {
            self.gpu.meter.count(|counts| {
                counts.dispatches += dispatches.len();
                counts.longest = counts.longest.max(dispatches.iter().map(|one| one.work).sum());
            });
            if self.gpu.meter.is_dry {
                return encoder;
            }
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, bindings, workgroups: [x, y], .. } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*x, *y, 1);
        }
        drop(pass);
        encoder
    }

    /// If the host is too far ahead, waits for the older half of its work. The device is never idle
    /// meanwhile, since it still has the rest.
    async fn make_room(&mut self) -> Result<()> {
        self.control.pause().await?;
        let rate = self.finished as f64 / self.start.elapsed().as_secs_f64().max(1e-3);
        if self.unfinished.len() >= MIN_AHEAD.max((rate * SECONDS_AHEAD) as usize) {
            let older = self.unfinished.len() / 2;
            self.finished += older;
            let last = self.unfinished.drain(..older).next_back().expect("there are several");
            last.finish(self.gpu).await?;
            // Only after a wait is it known whether a fault came of a lost device.
            if self.gpu.has_failed() {
                return Err(self.gpu.failure());
            }
        }
        Ok(())
    }

    /// Queues a copy of some `pieces` of a buffer, end to end, from byte `at` of `staging`.
    pub(super) fn copy(&self, from: &Buffer, pieces: &[Range<u64>], staging: &Buffer, mut at: u64) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for &Range { start, end } in pieces {
            encoder.copy_buffer_to_buffer(from, start, staging, at, end - start);
            at += end - start;
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Waits for all that has been queued, and gives the start of `staging`.
    pub(super) async fn read(&mut self, staging: &Buffer, bytes: u64) -> Result<Vec<u32>> {
        #[cfg(test)]
        self.gpu.meter.count(|counts| counts.readbacks += 1);
        let (sender, receiver) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, |mapped| drop(sender.send(mapped)));
        // A browser polls by itself.
        #[cfg(not(target_family = "wasm"))]
        self.gpu.wait(None)?;
        if !matches!(receiver.await, Ok(Ok(()))) || self.gpu.has_failed() {
            return Err(self.gpu.failure());
        }
        self.finished += self.unfinished.drain(..).count();
        let mapped = staging.get_mapped_range(..bytes).map_err(|_| self.gpu.failure())?;
        let mut words = vec![0; mapped.len() / size_of::<u32>()];
        bytemuck::cast_slice_mut(&mut words).copy_from_slice(&mapped);
        drop(mapped);
        staging.unmap();
        Ok(words)
    }
}

/// Work that can be waited for.
#[cfg(not(target_family = "wasm"))]
struct Submission(Option<wgpu::SubmissionIndex>);

#[cfg(not(target_family = "wasm"))]
impl Submission {
    fn new(gpu: &Gpu, encoder: CommandEncoder) -> Self {
        Self(gpu.queue.submit([encoder.finish()]))
    }

    async fn finish(self, gpu: &Gpu) -> Result<()> {
        gpu.wait(self.0)
    }
}

/// Work that can be waited for.
#[cfg(target_family = "wasm")]
struct Submission(oneshot::Receiver<()>);

#[cfg(target_family = "wasm")]
impl Submission {
    fn new(gpu: &Gpu, encoder: CommandEncoder) -> Self {
        let (sender, receiver) = oneshot::channel();
        gpu.queue.submit([encoder.finish()]);
        gpu.queue.on_submitted_work_done(|| _ = sender.send(()));
        Self(receiver)
    }

    async fn finish(self, gpu: &Gpu) -> Result<()> {
        self.0.await.map_err(|_| gpu.failure())
    }
}
