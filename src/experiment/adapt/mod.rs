//! The adaptation experiment: practise on random faults, freeze the weights, and examine.

mod findings;
mod procedure;
mod saved;
mod show;

pub use findings::{Findings, Pupil};
pub use procedure::{Adapt, examine, practise};
pub use saved::Saved;
pub use show::{Scene, Show};
