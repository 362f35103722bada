//! The reservoir experiment: prediction, memory and Φ of one reservoir on one text.

mod drive;
mod findings;
mod integration;
mod logistic;
mod memory;
mod placement;
mod predictor;
mod procedure;
mod quality;
mod retrieval;
mod ridge;
mod runner;
#[cfg(test)]
mod tests;
mod views;

pub use drive::Drive;
pub use findings::Findings;
pub use integration::Integration;
pub use logistic::Logistic;
pub use memory::Memory;
pub(super) use predictor::Predictor;
#[cfg(not(target_family = "wasm"))]
pub use procedure::measure;
pub use procedure::{Reservoir, explore};
pub use quality::Quality;
pub use retrieval::Retrieval;
pub(super) use retrieval::{Retriever, megabytes_to_store, storable_characters};
pub use ridge::Ridge;
pub use views::{Reading, Trace, Wiring};
