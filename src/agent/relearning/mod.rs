//! The paper's experiment: an agent goes on learning after the damage.

pub(super) mod policy;
mod repair;
mod run;
mod schedule;
mod trainer;

pub use repair::{Repair, RepairStatus};
pub use run::{Change, Episode, Run};
pub use trainer::{Snapshot, Trainer, Walker};
