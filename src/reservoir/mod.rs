//! The reservoir: its weights, and two back ends that drive it with text.
//!
//! ```text
//! drive = W h + W_in[:, c] + b + attention_gain · attention(h) + quadratic_gain · quadratic(h)
//! h'    = (1 − leak) h + leak · tanh(drive)
//! ```

mod backend;
pub mod cpu;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
pub mod gpu;
mod recurrence;
mod segments;
mod weights;

pub use backend::{Backend, Output, Pause, Rollout, Step, never_pause};
pub use recurrence::Recurrence;
pub use segments::{Segmentation, Segments};
pub use weights::{ATTENTION_WIDTH, ATTENTION_WINDOW, Attention, Quadratic, Weights};
