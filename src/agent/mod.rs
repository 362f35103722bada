//! Agents that lose an actuator, and have to get round it.
//!
//! [`Riiu`] and [`Workspace`] are layers for any network. An agent stacks them, or a baseline's
//! layers, and acts in an [`Environment`]. There are two ways for it to recover:
//!
//! - By relearning, as in the paper. [`Trainer`] trains by REINFORCE, and the [`Run`] that it leaves
//!   gives the repair latency.
//! - By adapting. A [`Practised`] agent's weights are frozen, and only its state can change.

mod adapting;
mod cells;
#[cfg(test)]
mod gradient_tests;
mod relearning;
mod worlds;

pub(crate) use adapting::{Examination, Practice, Response};
pub use adapting::{Practised, Sight, Watch};
pub use cells::{
    Gauge, Inside, LayerInside, Riiu, RiiuGradients, RiiuInputs, RiiuShape, RiiuStep, Workspace,
};
pub use relearning::{Change, Episode, Repair, RepairStatus, Run, Snapshot, Trainer, Walker};
pub use worlds::{Environment, Passage, Place, Plan};
