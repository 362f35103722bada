//! Shares a job out over a text, and adds up what comes back in a fixed order.

use std::{cell::Cell, ops::Range, sync::Arc};

use futures::{StreamExt, stream};

use super::task::{Job, Summed, Sums, Task};
use crate::{
    Result,
    experiment::Host,
    reservoir::{Segmentation, Weights, cpu::Probe, gpu::Gpu},
};

/// The most memory that one job's unfinished tasks may hold.
const IN_FLIGHT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };

pub struct Runner<'a> {
    pub host: &'a dyn Host,
    pub weights: Arc<Weights>,
    pub warm_up: usize,
    gpu: Option<Gpu>,
    /// In the units of [`Job::cost`].
    work_started: Cell<f64>,
    work_done: Cell<f64>,
}

impl<'a> Runner<'a> {
    pub fn new(
        host: &'a dyn Host,
        weights: Arc<Weights>,
        warm_up: usize,
        gpu: Option<Gpu>,
    ) -> Self {
        Self { host, weights, warm_up, gpu, work_started: 0.0.into(), work_done: 0.0.into() }
    }

    /// Runs `job` over `range` of `text`, which must not be empty.
    pub async fn sum<T: Summed>(&self, text: &[u8], range: Range<usize>, job: Job) -> Result<T> {
        let (units, cost) = (self.weights.units(), job.cost(&self.weights));
        self.work_started.update(|work| work + cost * range.len() as f64);
        let (groups, in_flight) = match &self.gpu {
            Some(gpu) => (gpu.groups_at_once(units), 1),
            // A Gram matrix's triangle takes 4 N² bytes. Spare tasks keep every thread busy.
            None => (1, (IN_FLIGHT_BYTES / (4 * units * units)).clamp(1, 2 * self.host.threads())),
        };
        let tasks =
            Segmentation::new(text, range, self.warm_up).batches(groups).map(async |segments| {
                let work = cost * segments.characters() as f64;
                let task = Task { weights: self.weights.clone(), segments, job: job.clone() };
                let sums = match &self.gpu {
                    Some(gpu) => task.run(gpu, &|| self.host.pause()).await,
                    None => self.host.spawn(task).await,
                };
                self.work_done.update(|done| done + work);
                self.host.progress("reading", self.work_done.get() / self.work_started.get());
                sums.map(T::from_sums)
            });

        let mut parts = stream::iter(tasks).buffered(in_flight);
        let mut total = parts.next().await.expect("the range is not empty")?;
        while let Some(part) = parts.next().await {
            total.add_sums(&part?);
        }
        Ok(total)
    }

    /// Too short a run to be worth a GPU.
    pub async fn probe(&self, text: &[u8]) -> Result<Probe> {
        let segments = Segmentation::new(text, 0..text.len(), self.warm_up).batches(1).next();
        let segments = segments.expect("the text is not empty");
        match self
            .host
            .spawn(Task { weights: self.weights.clone(), segments, job: Job::Probe })
            .await?
        {
            Sums::Probe(probe) => Ok(probe),
            _ => unreachable!("each job has one kind of sums"),
        }
    }
}
