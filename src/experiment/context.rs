//! What an experiment needs from the program around it.

use std::cell::OnceCell;

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};

use crate::{
    Control, Result,
    io::Archive,
    nn::Point,
    readout::task::{Answer, Task},
    reservoir::gpu::Gpu,
    settings::Link,
};

/// Who waits for a run, what it runs on, and where it may be kept meanwhile.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Hears of progress, and may stop the run.
    pub control: &'a dyn Control,
    /// Supplies threads and the GPU.
    pub host: &'a dyn Host,
    /// Without any, a run that is stopped must start again.
    pub checkpoints: Option<&'a dyn Checkpoints>,
}

impl<'a> Context<'a> {
    /// With no checkpoints.
    pub fn new(control: &'a dyn Control, host: &'a dyn Host) -> Self {
        Self { control, host, checkpoints: None }
    }
}

/// Threads natively, and workers in the page.
pub trait Host {
    /// How many tasks can run at once.
    fn threads(&self) -> usize;

    /// Starts a task on the CPU, away from the caller's thread.
    fn spawn<'a>(
        &'a self,
        task: Task,
        control: &'a dyn Control,
    ) -> LocalBoxFuture<'a, Result<Answer>>;

    /// The GPU, opened when it is first asked for.
    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>>;

    /// Gives each new point of a learning curve. A step no later than the last starts it again.
    fn validated(&self, _point: Point) {}
}

/// Keeps an unfinished run, so that the same run can go on from there.
pub trait Checkpoints {
    /// Hands `restore` what was kept of this run, if anything was. It is called first.
    fn resume(&self, run: &Link, restore: &mut dyn FnMut(&Archive) -> Result<()>) -> Result<()>;

    /// Asks for the run's present state, and keeps it, if enough time has passed.
    fn keep_if_due(&self, state: &dyn Fn() -> Archive);
}

/// A device that is opened once, and only if a run asks for it.
#[derive(Default)]
pub struct LazyGpu(OnceCell<Shared<LocalBoxFuture<'static, Result<Gpu>>>>);

impl LazyGpu {
    /// The device, or the reason that there is none.
    pub fn get(&self) -> LocalBoxFuture<'static, Result<Gpu>> {
        self.0.get_or_init(|| Gpu::open().boxed_local().shared()).clone().boxed_local()
    }
}

impl From<Result<Gpu>> for LazyGpu {
    fn from(gpu: Result<Gpu>) -> Self {
        Self(std::future::ready(gpu).boxed_local().shared().into())
    }
}
