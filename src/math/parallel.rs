//! Work spread over threads, with results that do not depend on how many there are.

use rayon::prelude::*;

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
