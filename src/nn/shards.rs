//! A batch in pieces that do not depend on how many threads there are.

use std::sync::Mutex;

use super::{Buffer, add_to};
use crate::math::parallel::in_parallel;

/// A batch is cut into at most this many shards. Each sums its own gradient, and the shards are
/// added in order, so any number of threads gives the same bits.
pub(crate) const SHARDS: usize = 16;
/// Few enough sums to stay in the first-level cache while every shard is added to them.
const SUMMED_AT_A_TIME: usize = 4096;

/// Adds the shards' gradients into the first, and returns that.
pub(crate) fn sum_shards(gradients: &mut [Buffer<f32>]) -> &mut [f32] {
    let (total, others) = gradients.split_first_mut().expect("a batch has a shard");
    in_parallel(total.chunks_mut(SUMMED_AT_A_TIME).enumerate(), |(part, total)| {
        for other in others.iter() {
            add_to(total, &other[part * SUMMED_AT_A_TIME..][..total.len()]);
        }
    });
    total
}

/// Working space that threads borrow and hand back, so that it is allocated once.
#[derive(Debug)]
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    pub(crate) fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let spares = || self.0.lock().expect("nothing panics while holding the lock");
        let spare = spares().pop();
        let mut space = spare.unwrap_or_else(make);
        let result = work(&mut space);
        spares().push(space);
        result
    }
}
