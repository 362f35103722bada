//! The native host: rayon's threads, and the GPU through wgpu.

use futures::{FutureExt, channel::oneshot, future::LocalBoxFuture};

use super::{
    Host, LazyGpu,
    reservoir::{Sums, Task},
};
use crate::{
    Result,
    reservoir::{cpu::Cpu, gpu::Gpu, never_pause},
};

type Listener = Box<dyn Fn(&str, f64)>;

/// Runs tasks in the current rayon pool.
#[derive(Default)]
pub struct Threads {
    listener: Option<Listener>,
    gpu: LazyGpu,
}

impl Threads {
    pub fn on_progress(self, listener: impl Fn(&str, f64) + 'static) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// Uses this device, or this reason for having none, instead of opening one.
    pub fn with_gpu(self, gpu: Result<Gpu>) -> Self {
        Self { gpu: gpu.into(), ..self }
    }
}

impl Host for Threads {
    fn threads(&self) -> usize {
        rayon::current_num_threads()
    }

    fn spawn(&self, task: Task) -> LocalBoxFuture<'_, Result<Sums>> {
        // On one of the pool's own threads, waiting for the others could wait for ever.
        if rayon::current_thread_index().is_some() {
            return async move { task.run(&Cpu, &never_pause).await }.boxed_local();
        }
        let (sender, receiver) = oneshot::channel();
        rayon::spawn_fifo(move || {
            if !sender.is_canceled() {
                let sums = task.run(&Cpu, &never_pause).now_or_never();
                drop(sender.send(sums.expect("the CPU back end waits only in pauses")));
            }
        });
        receiver.map(|sums| sums.expect("a task that panics ends the process")).boxed_local()
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        self.gpu.get()
    }

    fn pause(&self) -> LocalBoxFuture<'static, Result<()>> {
        never_pause()
    }

    fn progress(&self, stage: &str, share: f64) {
        self.listener.iter().for_each(|listener| listener(stage, share));
    }
}
