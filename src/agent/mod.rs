//! An agent that learns a grid, loses an actuator, and has to learn again.
//!
//! [`Riiu`] and [`Workspace`] are layers for any network. [`Trainer`] stacks them, or a baseline's
//! layers, and trains by REINFORCE; the [`Run`] it leaves gives the repair latency.

mod baseline;
mod cells;
#[cfg(test)]
mod gradient_tests;
mod gru;
mod network;
mod policy;
mod repair;
mod riiu;
mod riiu_stack;
mod run;
mod schedule;
mod trainer;
mod workspace;
mod world;

pub use network::{Inside, LayerInside};
pub use repair::{Repair, RepairStatus};
pub use riiu::{Gauge, Riiu, RiiuGradients, RiiuInputs, RiiuShape, RiiuStep};
pub use run::{Change, Episode, Run};
pub use trainer::{Snapshot, Trainer, Walker};
pub use workspace::Workspace;
pub use world::{Passage, Place, Plan};
