//! An agent that learns a grid, loses an actuator, and has to learn again.
//!
//! [`Riiu`] and [`Workspace`] are layers for any network. [`Trainer`] stacks them, or a baseline's
//! layers, and trains by REINFORCE; the [`Run`] it leaves gives the repair latency.

mod baseline;
#[cfg(test)]
mod gradient_tests;
mod gru;
pub mod median;
mod network;
mod policy;
mod riiu;
mod riiu_stack;
mod run;
mod schedule;
mod trainer;
mod workspace;
pub mod world;

pub use network::{Inside, LayerInside};
pub use riiu::{Gauge, Riiu, RiiuGradients, RiiuInputs, RiiuShape, RiiuStep};
pub use run::{Change, Episode, Repair, RepairStatus, Run};
pub use schedule::Moment;
pub use trainer::{Snapshot, Trainer, Walker};
pub use workspace::Workspace;
