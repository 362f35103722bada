//! Counts what is asked of a device, for the tests.

use std::sync::{Arc, Mutex};

/// Clones share their counts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Meter {
    counts: Arc<Mutex<Counts>>,
    /// Whether dispatches are only counted. Every result is then 0, however large the job.
    pub(super) is_dry: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Counts {
    pub dispatches: usize,
    pub readbacks: usize,
    /// How many passes shared each rollout.
    pub rollouts: Vec<usize>,
    /// The most that one submission was estimated to take.
    pub longest: f64,
}

impl Meter {
    pub(crate) fn dry() -> Self {
        Self { is_dry: true, ..Self::default() }
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts.lock().unwrap().clone()
    }

    pub(super) fn count(&self, change: impl FnOnce(&mut Counts)) {
        change(&mut self.counts.lock().unwrap());
    }
}
