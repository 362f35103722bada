//! Shares a job out over a text or a signal, and adds up what comes back in a fixed order.

use std::{cell::Cell, ops::Range, sync::Arc};

use futures::{StreamExt, future::LocalBoxFuture, stream};

use crate::{
    Control, Result,
    corpus::Splits,
    experiment::{Context, scores::Bpc},
    readout::task::{Job, Summed, Sums, Task},
    reservoir::{
        Segmentation, Segments, Tape, Weights,
        cpu::{Probe, twinned},
        gpu::{Gpu, SharedGpu},
    },
};

/// The most memory that one job's unfinished tasks may hold.
const IN_FLIGHT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };

const STAGE: &str = "reading";

/// What the triangle of a Gram matrix takes.
pub(crate) fn moments_bytes(units: usize) -> usize {
    4 * units * units
}

/// Spare tasks keep every thread busy.
pub(crate) fn tasks_in_flight(units: usize, threads: usize) -> usize {
    (IN_FLIGHT_BYTES / moments_bytes(units)).clamp(1, 2 * threads)
}

pub(crate) struct Runner<'a> {
    pub context: Context<'a>,
    pub weights: Arc<Weights>,
    pub warm_up: usize,
    gpu: Option<SharedGpu>,
    /// In the units of [`Job::cost`].
    work_started: Cell<f64>,
    work_done: Cell<f64>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(
        context: Context<'a>,
        weights: Arc<Weights>,
        warm_up: usize,
        gpu: Option<Gpu>,
    ) -> Self {
        let gpu = gpu.map(SharedGpu::new);
        Self { context, weights, warm_up, gpu, work_started: 0.0.into(), work_done: 0.0.into() }
    }

    /// Runs `job` over `range` of a tape, in which some position must count.
    pub(crate) async fn sum<'t, T: Summed>(
        &self,
        tape: impl Into<Tape<'t>>,
        range: Range<usize>,
        job: Job,
    ) -> Result<T> {
        self.sum_over(Segmentation::new(tape, range, self.warm_up), job).await.map(T::from_sums)
    }

    /// Runs `job` over these segments, which have this runner's warm-up.
    pub(super) async fn sum_over(&self, segmentation: Segmentation<'_>, job: Job) -> Result<Sums> {
        let (Context { control, host, .. }, cost) = (self.context, job.cost(&self.weights));
        if self.work_done.get() >= self.work_started.get() {
            self.work_started.set(0.0);
            self.work_done.set(0.0);
            control.progress(STAGE, 0.0);
        }
        self.work_started.update(|work| work + cost * segmentation.samples() as f64);
        let (groups, in_flight) = self.batching(&segmentation);
        let tasks = segmentation.batches(groups).map(async |segments| {
            let work = cost * segments.samples() as f64;
            let watch = TaskWatch { runner: self, work, done: 0.0.into() };
            let task = Task { weights: self.weights.clone(), segments, job: job.clone() };
            let sums = match &self.gpu {
                Some(gpu) => task.run_on(gpu, &watch).await,
                None => host.spawn(task, control).await.map(|answer| answer.0),
            };
            watch.progress(STAGE, 1.0);
            sums
        });

        let mut parts = stream::iter(tasks).buffered(in_flight);
        let mut total = parts.next().await.expect("some position counts")?;
        while let Some(part) = parts.next().await {
            total.merge(&part?);
        }
        Ok(total)
    }

    /// How many groups go into one task, and how many tasks are in flight.
    fn batching(&self, segmentation: &Segmentation) -> (usize, usize) {
        match &self.gpu {
            Some(gpu) => (gpu.groups_at_once(&self.weights, segmentation.steps()), 1),
            None => (1, tasks_in_flight(self.weights.units(), self.context.host.threads())),
        }
    }

    /// How many groups are really worked on at one moment.
    pub(super) fn groups_side_by_side(&self, segmentation: &Segmentation) -> usize {
        let (groups, in_flight) = self.batching(segmentation);
        groups * in_flight.min(self.context.host.threads())
    }

    /// `bpc` of the validation text, and of the test text if there is one.
    pub(crate) async fn score(
        &self,
        text: Splits<'_>,
        bpc: impl AsyncFn(&[u8]) -> Result<f64>,
    ) -> Result<Bpc> {
        let valid = bpc(text.valid).await?;
        Ok((valid, if text.test.len() > 1 { Some(bpc(text.test).await?) } else { None }))
    }

    pub(crate) async fn probe(&self, (tape, range): (Tape<'_>, Range<usize>)) -> Result<Probe> {
        let segments = twinned(Segmentation::new(tape, range, self.warm_up));
        let Sums::Probe(probe) = self.look_inside(segments, Job::Probe).await? else {
            unreachable!("each job has one kind of sums")
        };
        Ok(probe)
    }

    /// One task on the CPU: it is too short to be worth a GPU.
    pub(crate) async fn look_inside(&self, segments: Segments, job: Job) -> Result<Sums> {
        let task = Task { weights: self.weights.clone(), segments, job };
        Ok(self.context.host.spawn(task, self.context.control).await?.0)
    }
}

/// Turns one task's progress into that of all the work in hand.
struct TaskWatch<'a> {
    runner: &'a Runner<'a>,
    work: f64,
    done: Cell<f64>,
}

impl Control for TaskWatch<'_> {
    fn check(&self) -> Result<()> {
        self.runner.context.control.check()
    }

    fn pause(&self) -> LocalBoxFuture<'_, Result<()>> {
        self.runner.context.control.pause()
    }

    fn progress(&self, _: &str, share: f64) {
        let Runner { context, work_done, work_started, .. } = self.runner;
        // Whole numbers add up exactly.
        let done = (share * self.work).floor();
        work_done.update(|all| all + done - self.done.replace(done));
        context.control.progress(STAGE, work_done.get() / work_started.get());
    }
}

pub(crate) async fn only_if<T>(
    wanted: bool,
    work: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    if wanted { work.await.map(Some) } else { Ok(None) }
}
