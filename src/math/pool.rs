//! Which of rayon's pools a thread's parallel work goes to.

use std::cell::Cell;

use rayon::{Scope, ThreadPool};

thread_local! {
    static CHOSEN: Cell<Option<&'static ThreadPool>> = const { Cell::new(None) };
}

/// Sends the parallel work that this thread starts from now on to `pool`, and not to rayon's global
/// one. Unlike under [`ThreadPool::install`], the thread stays free to hear of progress and to stop
/// the work. A forked process needs this, since the global pool's threads are not forked with it.
pub fn use_pool(pool: &'static ThreadPool) {
    CHOSEN.set(Some(pool));
}

pub(crate) fn install<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match CHOSEN.get() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

pub(crate) fn in_place_scope<'scope, R>(work: impl FnOnce(&Scope<'scope>) -> R) -> R {
    match CHOSEN.get() {
        Some(pool) => pool.in_place_scope(work),
        None => rayon::in_place_scope(work),
    }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn spawn_fifo(work: impl FnOnce() + Send + 'static) {
    match CHOSEN.get() {
        Some(pool) => pool.spawn_fifo(work),
        None => rayon::spawn_fifo(work),
    }
}

pub(crate) fn threads() -> usize {
    CHOSEN.get().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
}
