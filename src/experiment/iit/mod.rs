//! The exact Φ of a small network, which is given by gates, by weights or by a transition table.

mod analysis;
mod findings;
mod formulas;
mod procedure;
mod settings;
mod substrate;

pub use analysis::{Analysis, Distinction, Named, Sums};
pub use findings::Findings;
pub use procedure::Iit;
pub use settings::{ExactMeasure, IitSettings};
pub use substrate::{Diagram, Substrate};
