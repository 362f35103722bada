//! The native host: rayon's threads, and the GPU through wgpu.

use std::{cell::Cell, time::Instant};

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
    math::parallel::HEARTBEAT,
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
        rayon::current_num_threads()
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
        rayon::spawn_fifo(move || {
            let pulse = Pulse { sender, last: Instant::now().into() };
            let answer = pulse.check().and_then(|()| at_once(task.run(&pulse)));
            drop(pulse.sender.unbounded_send(Some(answer)));
        });
        let answer = async move {
            loop {
                control.pause().await?;
                if let Some(answer) =
                    news.next().await.expect("a task that panics ends the process")
                {
                    return answer;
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
    sender: UnboundedSender<Option<Result<Answer>>>,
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
