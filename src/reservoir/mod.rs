//! The reservoir: its weights, and two back ends that drive it with text.
//!
//! ```text
//! drive = W h + W_in[:, c] + b + attention_gain · attention(h) + quadratic_gain · quadratic(h)
//! h'    = (1 − leak) h + leak · tanh(drive)
//! ```

mod backend;
pub(crate) mod cpu;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
pub(crate) mod gpu;
mod recurrence;
mod segments;
#[cfg(test)]
pub(crate) mod tests;
mod weights;

pub(crate) use backend::{Backend, Output, Rollout, Step};
pub(crate) use recurrence::Recurrence;
pub(crate) use segments::{Segmentation, Segments};
pub(crate) use weights::{ATTENTION_WIDTH, ATTENTION_WINDOW, Attention, Weights};
