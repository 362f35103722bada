//! Work spread over threads, with results that do not depend on how many there are.

use std::{
    cell::Cell,
    sync::{
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use rayon::prelude::*;

use super::pool;
use crate::{
    Control, Error, Result, Unattended,
    control::{Part, at_once},
};

/// How often a thread that waits for others reports their progress, and asks whether to go on.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(50);
/// Progress is added up in whole numbers, this many to an item.
const TICKS: f64 = 1e9;
/// In a batch. With fewer, the threads would often wait for its last item.
const ITEMS_FOR_A_THREAD: usize = 4;

/// How many items can be worked on at once.
pub(crate) fn threads() -> usize {
    if cfg!(target_family = "wasm") { 1 } else { pool::threads() }
}

/// `work` on each item, in parallel where there are threads. The results keep the items' order.
pub(crate) fn in_parallel<I: Send, R: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> R + Send + Sync,
) -> Vec<R> {
    if cfg!(target_family = "wasm") {
        return items.into_iter().map(work).collect();
    }
    let items: Vec<I> = items.into_iter().collect();
    pool::install(|| items.into_par_iter().with_max_len(1).map(work).collect())
}

/// Does `here` on this thread, while another does `there` if there are threads.
pub(crate) fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    if cfg!(target_family = "wasm") {
        return (here(), there());
    }
    let mut other = None;
    let own = pool::in_place_scope(|scope| {
        scope.spawn(|_| other = Some(there()));
        here()
    });
    (own, other.expect("the scope has waited for it"))
}

/// [`in_parallel`] as a stage of a run, which can be stopped between items.
pub(crate) async fn in_stage<I: Send, R: Send>(
    control: &dyn Control,
    stage: &str,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> R + Sync,
) -> Result<Vec<R>> {
    in_long_stage(control, stage, items, async |item, _: &dyn Control| Ok(work(item))).await
}

/// The same for items so long that each must pause, and report its own share, as it goes.
pub(crate) async fn in_long_stage<I: Send, R: Send>(
    control: &dyn Control,
    stage: &str,
    items: impl IntoIterator<Item = I>,
    work: impl AsyncFn(I, &dyn Control) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let items = Vec::from_iter(items);
    if items.is_empty() {
        return Ok(Vec::new());
    }
    control.progress(stage, 0.0);
    control.pause().await?;
    let results = if cfg!(target_family = "wasm") {
        let (count, mut results) = (items.len() as f64, Vec::new());
        for item in items {
            let done = results.len() as f64;
            let part = Part { whole: control, stage, shares: done / count..(done + 1.0) / count };
            part.progress(stage, 0.0);
            part.pause().await?;
            results.push(work(item, &part).await?);
        }
        Ok(results)
    } else if rayon::current_thread_index().is_some() {
        in_batches(control, items, |item| at_once(work(item, &Unattended)))
    } else {
        watched(control, stage, items, |item, own| at_once(work(item, own)))
    };
    results.inspect(|_| control.progress(stage, 1.0))
}

/// One of the pool's own threads cannot sit and watch: it may be the only one. It works with the
/// others, and asks between batches whether to go on.
fn in_batches<I: Send, R: Send>(
    control: &dyn Control,
    items: Vec<I>,
    work: impl Fn(I) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (mut items, mut results) = (items.into_iter(), Vec::new());
    while items.len() > 0 {
        control.check()?;
        for result in in_parallel(items.by_ref().take(ITEMS_FOR_A_THREAD * threads()), &work) {
            results.push(result?);
        }
    }
    Ok(results)
}

/// The pool does the work, while this thread speaks with the control.
fn watched<I: Send, R: Send>(
    control: &dyn Control,
    stage: &str,
    items: Vec<I>,
    work: impl Fn(I, &dyn Control) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (ticks, is_stopped) = (AtomicU64::new(0), AtomicBool::new(false));
    let (all_ticks, mut results) = (items.len() as f64 * TICKS, Vec::new());
    let one = |item| {
        let own = Item { ticks: &ticks, is_stopped: &is_stopped, told: Cell::new(0) };
        own.check().and_then(|()| work(item, &own)).inspect(|_| own.progress(stage, 1.0))
    };
    let (working, ended) = mpsc::channel::<()>();
    pool::in_place_scope(|scope| {
        scope.spawn(|_| {
            let _until_the_end = working;
            results = in_parallel(items, one);
        });
        while ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
            control.progress(stage, ticks.load(Relaxed) as f64 / all_ticks);
            control.check().inspect_err(|_| is_stopped.store(true, Relaxed))?;
        }
        Ok::<_, Error>(())
    })?;
    results.into_iter().collect()
}

/// An item's control, on whichever thread it runs.
struct Item<'a> {
    ticks: &'a AtomicU64,
    is_stopped: &'a AtomicBool,
    told: Cell<u64>,
}

impl Control for Item<'_> {
    fn check(&self) -> Result<()> {
        if self.is_stopped.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn progress(&self, _: &str, share: f64) {
        let now = self.told.get().max((share * TICKS) as u64);
        self.ticks.fetch_add(now - self.told.replace(now), Relaxed);
    }
}
