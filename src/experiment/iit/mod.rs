//! The exact Φ of a small network, which is given by gates, by weights or by a transition table.

mod findings;
mod formulas;
mod procedure;
mod settings;
mod substrate;

pub use findings::{Analysis, Distinction, Findings, Named, Sums};
pub use procedure::Iit;
pub use settings::{ExactMeasure, IitSettings};
pub use substrate::{Diagram, Substrate};
