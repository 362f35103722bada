//! Shares a job out over a text or a signal, and adds up what comes back in a fixed order.

use std::{cell::Cell, ops::Range, sync::Arc};

use futures::{StreamExt, stream};

use crate::{
    Result,
    corpus::Splits,
    experiment::{Context, scores::Bpc},
    readout::task::{Job, Summed, Sums, Task},
    reservoir::{
        Segmentation, Segments, Tape, Weights,
        cpu::{Probe, twinned},
        gpu::Gpu,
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
    gpu: Option<Gpu>,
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
        Self { context, weights, warm_up, gpu, work_started: 0.0.into(), work_done: 0.0.into() }
    }

    /// Runs `job` over `range` of a tape, in which some position must count.
    pub(crate) async fn sum<'t, T: Summed>(
        &self,
        tape: impl Into<Tape<'t>>,
        range: Range<usize>,
        job: Job,
    ) -> Result<T> {
        let (units, cost) = (self.weights.units(), job.cost(&self.weights));
        let (Context { control, host, .. }, tape) = (self.context, tape.into());
        if self.work_done.get() >= self.work_started.get() {
            self.work_started.set(0.0);
            self.work_done.set(0.0);
            control.progress(STAGE, 0.0);
        }
        self.work_started.update(|work| work + cost * tape.count(range.clone()) as f64);
        let (groups, in_flight) = match &self.gpu {
            Some(gpu) => (gpu.groups_at_once(units), 1),
            None => (1, tasks_in_flight(units, host.threads())),
        };
        let tasks =
            Segmentation::new(tape, range, self.warm_up).batches(groups).map(async |segments| {
                let work = cost * segments.samples() as f64;
                let task = Task { weights: self.weights.clone(), segments, job: job.clone() };
                let sums = match &self.gpu {
                    Some(gpu) => task.run_on(gpu, control).await,
                    None => host.spawn(task, control).await.map(|answer| answer.0),
                };
                self.work_done.update(|done| done + work);
                control.progress(STAGE, self.work_done.get() / self.work_started.get());
                sums.map(T::from_sums)
            });

        let mut parts = stream::iter(tasks).buffered(in_flight);
        let mut total = parts.next().await.expect("some position counts")?;
        while let Some(part) = parts.next().await {
            total.add_sums(&part?);
        }
        Ok(total)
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

pub(crate) async fn only_if<T>(
    wanted: bool,
    work: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    if wanted { work.await.map(Some) } else { Ok(None) }
}
