//! The reservoir: its weights, and two back ends that drive it with a text or a signal.
//!
//! ```text
//! drive = W h + W_in u + b + attention_gain · attention(h) + quadratic_gain · quadratic(h)
//! h'    = (1 − leak) h + leak · tanh(drive)
//! ```
//!
//! A text's u is its symbol, one-hot.

mod backend;
pub(crate) mod cpu;
mod cuts;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
pub(crate) mod gpu;
mod graph;
mod recurrence;
mod segments;
mod tape;
#[cfg(test)]
pub(crate) mod tests;
mod topology;
mod weights;

pub(crate) use backend::{Backend, Loss, Output, Rollout, Step};
pub(crate) use cuts::{Cut, cuts};
pub(crate) use graph::Graph;
pub(crate) use recurrence::Recurrence;
pub(crate) use segments::{Segmentation, Segments};
pub(crate) use tape::{Signal, Span, Tape};
pub(crate) use weights::{
    ATTENTION_WIDTH, ATTENTION_WINDOW, Attention, InputKind, InputWeights, Weights,
};
