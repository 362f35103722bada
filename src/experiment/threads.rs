//! The native host: rayon's threads, and the GPU through wgpu.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    thread,
    time::Instant,
};

use futures::{
    FutureExt, StreamExt,
    channel::mpsc::{self, UnboundedSender},
    executor::block_on,
    future::LocalBoxFuture,
};

use super::{Completed, Context, Experiment, Host, LazyGpu, complete};
use crate::{
    Control, Error, Result,
    control::at_once,
    math::{parallel::HEARTBEAT, pool},
    readout::task::{Answer, Task},
    reservoir::gpu::Gpu,
};

/// Runs an experiment on all of this machine's cores, and waits for it.
pub fn run<E: Experiment>(
    settings: &E::Settings,
    input: &E::Input,
    control: &dyn Control,
) -> Result<Completed<E::Outcome>> {
    block_on(complete::<E>(settings, input, Context::new(control, &Threads::default())))
}

/// Runs tasks in the current rayon pool.
#[derive(Default)]
pub struct Threads {
    gpu: LazyGpu,
}

impl Threads {
    /// Uses this device, or this reason for having none, instead of opening one.
    pub fn with_gpu(gpu: Result<Gpu>) -> Self {
        Self { gpu: gpu.into() }
    }
}

impl Host for Threads {
    fn threads(&self) -> usize {
        pool::threads()
    }

    fn spawn<'a>(
        &'a self,
        task: Task,
        control: &'a dyn Control,
    ) -> LocalBoxFuture<'a, Result<Answer>> {
        // On one of the pool's own threads, waiting for the others could wait for ever.
        if rayon::current_thread_index().is_some() {
            return async move { task.run(control).await }.boxed_local();
        }
        let (sender, mut news) = mpsc::unbounded();
        pool::spawn_fifo(move || {
            let pulse = Pulse { sender, last: Instant::now().into() };
            // Left to rayon, a panic would end the process. It goes on where the task is awaited.
            let work = || pulse.check().and_then(|()| at_once(task.run(&pulse)));
            let answer = catch_unwind(AssertUnwindSafe(work));
            drop(pulse.sender.unbounded_send(Some(answer)));
        });
        let answer = async move {
            loop {
                control.pause().await?;
                if let Some(answer) = news.next().await.expect("every task answers") {
                    return answer.unwrap_or_else(|panic| resume_unwind(panic));
                }
            }
        };
        answer.boxed_local()
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        self.gpu.get()
    }
}

/// A task's control. It wakes whoever waits for the task, so that they can ask their own control
/// whether to go on, and it stops the task once nobody waits.
struct Pulse {
    sender: UnboundedSender<Option<thread::Result<Result<Answer>>>>,
    last: Cell<Instant>,
}

impl Control for Pulse {
    fn check(&self) -> Result<()> {
        if self.last.get().elapsed() > HEARTBEAT {
            self.last.set(Instant::now());
            drop(self.sender.unbounded_send(None));
        }
        if self.sender.is_closed() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Unattended,
        experiment::reservoir::Network,
        readout::task::Job,
        reservoir::{InputKind, Segmentation},
        settings::{NetworkSettings, ReservoirSettings},
    };

    #[test]
    fn a_task_that_panics_does_so_where_it_is_awaited() {
        // A reservoir for numbers cannot read a text.
        let settings = NetworkSettings::of(&ReservoirSettings { units: 16, ..Default::default() });
        let weights = Network::new(settings, None, InputKind::Numbers(1), None).unwrap().weights;
        let segments = Segmentation::new(&[1_u8; 500][..], 0..500, 10).whole();
        let (host, task) = (Threads::default(), Task { weights, segments, job: Job::Probe });
        let wait = AssertUnwindSafe(|| block_on(host.spawn(task, &Unattended)));
        assert!(catch_unwind(wait).is_err());
    }
}
