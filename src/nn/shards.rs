//! Work spread over threads, in pieces that do not depend on how many threads there are.

use std::sync::Mutex;

use rayon::prelude::*;

/// A batch is cut into at most this many shards. Each sums its own gradient, and the shards are
/// added in order, so any number of threads gives the same bits.
pub const SHARDS: usize = 16;

/// `work` on each item, in parallel where there are threads. The results keep the items' order.
pub fn in_parallel<I: Send, R: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> R + Send + Sync,
) -> Vec<R> {
    if cfg!(target_family = "wasm") {
        return items.into_iter().map(work).collect();
    }
    let items: Vec<I> = items.into_iter().collect();
    items.into_par_iter().with_max_len(1).map(work).collect()
}

/// Working space that threads borrow and hand back, so that it is allocated once.
#[derive(Debug)]
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let spares = || self.0.lock().expect("nothing panics while holding the lock");
        let spare = spares().pop();
        let mut space = spare.unwrap_or_else(make);
        let result = work(&mut space);
        spares().push(space);
        result
    }
}
