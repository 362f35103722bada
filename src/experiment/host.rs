//! What an experiment needs from the program around it.

use std::cell::OnceCell;

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};

use super::reservoir::{Sums, Task};
use crate::{Result, nn::Point, reservoir::gpu::Gpu};

/// Threads natively, and workers in the page.
pub trait Host {
    /// How many tasks can run at once.
    fn threads(&self) -> usize;

    /// Starts a task on the CPU, away from the caller's thread.
    fn spawn(&self, task: Task) -> LocalBoxFuture<'_, Result<Sums>>;

    /// The GPU, opened when it is first asked for.
    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>>;

    /// Awaited often in long loops. It lets the host do other work, and stops the run by failing.
    fn pause(&self) -> LocalBoxFuture<'static, Result<()>>;

    /// Says what share of a stage is done, from 0 to 1.
    fn progress(&self, stage: &str, share: f64);

    /// Gives each new point of a learning curve. A step no later than the last starts it again.
    fn validated(&self, _point: Point) {}
}

/// A device that is opened once, and only if a run asks for it.
#[derive(Default)]
pub struct LazyGpu(OnceCell<Shared<LocalBoxFuture<'static, Result<Gpu>>>>);

impl LazyGpu {
    pub fn get(&self) -> LocalBoxFuture<'static, Result<Gpu>> {
        self.0.get_or_init(|| Gpu::open().boxed_local().shared()).clone().boxed_local()
    }
}

impl From<Result<Gpu>> for LazyGpu {
    fn from(gpu: Result<Gpu>) -> Self {
        Self(std::future::ready(gpu).boxed_local().shared().into())
    }
}
