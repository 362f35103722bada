//! Work runs on a thread of its own, while Python's waits without the GIL and listens for Ctrl-C.
//! So neither a long step nor a panic can hold the interpreter or end it.

use std::{
    any::Any,
    process,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use phiscope::{Control, Error, Result, experiment::use_pool};
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder};

const HEARTBEAT: Duration = Duration::from_millis(50);
/// How long stopped work is waited for. After that it is left to reach its next check alone.
const GRACE: Duration = Duration::from_millis(250);
/// As much as the command line's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What a caller may ask of any work.
#[derive(Default, FromPyObject)]
pub struct Watching<'py>(
    /// How many threads to use. With 0, every core is.
    usize,
    /// Hears each stage and its share. If it raises, the work stops.
    Option<Bound<'py, PyAny>>,
);

/// What the two threads tell each other.
#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    progress: Mutex<Option<(String, f64)>>,
}

impl Control for Shared {
    fn check(&self) -> Result<()> {
        if self.is_stopped.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn progress(&self, stage: &str, share: f64) {
        *self.progress.lock().expect("no holder panics") = Some((stage.into(), share));
    }
}

/// Waits for `work` on `input`, and raises whatever goes wrong.
pub fn wait_for<I: Send + Sync + 'static, T: Send + 'static>(
    py: Python,
    Watching(threads, listener): Watching,
    input: I,
    work: impl FnOnce(&I, &dyn Control) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    // This thread keeps a share of the input, since to free a Python buffer takes the GIL.
    let (pool, own) = (pool(py, threads)?, Arc::new((input, Shared::default())));
    let (theirs, (sender, mut receiver)) = (own.clone(), mpsc::channel());
    let worker = thread::Builder::new().name("phiscope".into()).stack_size(STACK_BYTES);
    let worker = worker.spawn(move || {
        use_pool(pool);
        let result = work(&theirs.0, &theirs.1);
        drop(theirs);
        drop(sender.send(result));
    })?;

    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    let listen = || {
        let news = own.1.progress.lock().expect("no holder panics").take();
        py.check_signals()?;
        listener
            .as_ref()
            .zip(news)
            .map_or(Ok(()), |(listener, news)| listener.call1(news).map(drop))
    };
    loop {
        match wait(HEARTBEAT) {
            Ok(result) => return listen().and_then(|()| result.map_err(raised)),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(fault(worker.join().expect_err("only a panic sends nothing")));
            }
            Err(RecvTimeoutError::Timeout) => listen().inspect_err(|_| {
                own.1.is_stopped.store(true, Relaxed);
                drop(wait(GRACE));
            })?,
        }
    }
}

/// A forked process has none of its parent's threads, so each process makes its own pools. The GIL
/// keeps a fork from coming while the list is locked.
fn pool(_: Python, threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let (mut pools, wanted) = (POOLS.lock().expect("no holder panics"), (process::id(), threads));
    if let Some((_, pool)) = pools.iter().find(|(key, _)| *key == wanted) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool
        .map_err(|why| PyRuntimeError::new_err(format!("threads could not be started: {why}")))?;
    Ok(pools.push_mut((wanted, Box::leak(Box::new(pool)))).1)
}

fn raised(error: Error) -> PyErr {
    match error.is_bad_input() {
        true => PyValueError::new_err(error.to_string()),
        false => PyRuntimeError::new_err(error.to_string()),
    }
}

fn fault(panic: Box<dyn Any + Send>) -> PyErr {
    let said = panic.downcast_ref::<String>().map(String::as_str);
    let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it gave no reason");
    PyRuntimeError::new_err(format!("phiscope has a bug, which stopped this run: {said}"))
}
