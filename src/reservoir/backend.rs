//! What a back end does: it drives the reservoir, and consumes the states where they are made.

use serde::{Deserialize, Serialize};

use super::{Segments, Weights};
use crate::{
    Control, Result,
    math::{
        dense::Dense,
        moments::{Moments, Precision},
        simd::Lanes,
    },
};

/// A reservoir and the segments that it is to read.
#[derive(Clone, Copy)]
pub(crate) struct Rollout<'a> {
    pub weights: &'a Weights,
    pub segments: &'a Segments,
    pub precision: Precision,
    /// It is paused every few steps, and a GPU tells it what share is done.
    pub control: &'a dyn Control,
}

/// What to hand back of a projection.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Values,
    /// For each run of 27 values, the index of the first largest.
    Winners,
}

/// One step of one group of segments. A group's steps come in order.
pub(crate) struct Step<'a> {
    pub group: usize,
    pub index: usize,
    pub rows: &'a [Lanes],
}

/// The summed loss of softmax(sharpness · scores) as a guess at the next symbol.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Loss {
    pub nats: f64,
    /// By the logarithm of the sharpness.
    pub slope: f64,
}

impl Loss {
    pub(crate) fn merge(&mut self, other: &Self) {
        self.nats += other.nats;
        self.slope += other.slope;
    }
}

#[allow(async_fn_in_trait, reason = "futures stay on the thread that made them")]
pub(crate) trait Backend {
    /// Hands [h; 1] to `sink` at every step.
    async fn states(&self, rollout: Rollout<'_>, sink: impl FnMut(Step)) -> Result<()>;

    /// For a text, the moments of [h; 1], with the one-hot symbol at each offset as targets.
    /// Offset 0 is the symbol just read; the others lie between minus the warm-up and 1.
    async fn moments(&self, rollout: Rollout<'_>, offsets: &[isize]) -> Result<Moments>;

    /// Hands `map` · [h; 1] to `sink` at every step. A map with one column fewer reads h alone.
    async fn project(
        &self,
        rollout: Rollout<'_>,
        map: &Dense,
        output: Output,
        sink: impl FnMut(Step),
    ) -> Result<()>;

    /// For a text, the loss at each sharpness of the scores `readout` · [h; 1].
    async fn losses(
        &self,
        rollout: Rollout<'_>,
        readout: &Dense,
        sharpnesses: &[f32],
    ) -> Result<Vec<Loss>>;
}
