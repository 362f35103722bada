//! Shares a job out over a text, and adds up what comes back in a fixed order.

use std::{cell::Cell, ops::Range, sync::Arc};

use futures::{StreamExt, stream};

use crate::{
    Result,
    corpus::Splits,
    experiment::{Context, scores::Bpc},
    readout::task::{Job, Summed, Sums, Task},
    reservoir::{Segmentation, Weights, cpu::Probe, gpu::Gpu},
};

/// The most memory that one job's unfinished tasks may hold.
const IN_FLIGHT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };

const STAGE: &str = "reading";

/// What the triangle of a Gram matrix takes.
pub(super) fn moments_bytes(units: usize) -> usize {
    4 * units * units
}

/// Spare tasks keep every thread busy.
pub(super) fn tasks_in_flight(units: usize, threads: usize) -> usize {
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

    /// Runs `job` over `range` of `text`, which must not be empty.
    pub(crate) async fn sum<T: Summed>(
        &self,
        text: &[u8],
        range: Range<usize>,
        job: Job,
    ) -> Result<T> {
        let (units, cost) = (self.weights.units(), job.cost(&self.weights));
        let Context { control, host, .. } = self.context;
        if self.work_done.get() >= self.work_started.get() {
            self.work_started.set(0.0);
            self.work_done.set(0.0);
            control.progress(STAGE, 0.0);
        }
        self.work_started.update(|work| work + cost * range.len() as f64);
        let (groups, in_flight) = match &self.gpu {
            Some(gpu) => (gpu.groups_at_once(units), 1),
            None => (1, tasks_in_flight(units, host.threads())),
        };
        let tasks =
            Segmentation::new(text, range, self.warm_up).batches(groups).map(async |segments| {
                let work = cost * segments.characters() as f64;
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
        let mut total = parts.next().await.expect("the range is not empty")?;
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

    /// Too short a run to be worth a GPU.
    pub(crate) async fn probe(&self, text: &[u8]) -> Result<Probe> {
        let segments = Segmentation::new(text, 0..text.len(), self.warm_up).batches(1).next();
        let segments = segments.expect("the text is not empty");
        let task = Task { weights: self.weights.clone(), segments, job: Job::Probe };
        match self.context.host.spawn(task, self.context.control).await?.0 {
            Sums::Probe(probe) => Ok(probe),
            _ => unreachable!("each job has one kind of sums"),
        }
    }
}
