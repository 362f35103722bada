//! Healing without learning: an agent practises on random faults, and then meets one with its
//! weights frozen. This experiment is phiscope's own, and not the paper's.

mod examination;
mod faults;
pub(super) mod heads;
mod lives;
mod practice;
mod practised;
mod watch;

pub(crate) use examination::{Examination, Response};
pub(crate) use practice::Practice;
pub use practised::Practised;
pub use watch::{Sight, Watch};
