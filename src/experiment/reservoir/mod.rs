//! The reservoir experiment: integration, prediction and memory of one reservoir on one text.
//! [`forecast`](super::forecast) runs the same reservoir on a signal.

mod causal;
mod drive;
mod findings;
mod inside;
mod logistic;
mod lyapunov;
mod memory;
mod network;
mod placement;
mod predictor;
mod procedure;
mod proxy;
mod quality;
mod retrieval;
mod ridge;
mod runner;
mod slow;
pub(super) mod stored;
#[cfg(test)]
pub(super) mod tests;
mod trial;
mod views;
mod wired;
mod wiring;

pub use causal::Integration;
pub use drive::Drive;
pub use findings::Findings;
pub use inside::Inside;
pub(super) use inside::Wanted;
pub use logistic::Logistic;
pub use memory::Memory;
pub(super) use network::Network;
pub(super) use placement::Placement;
pub(super) use predictor::Predictor;
#[cfg(not(target_family = "wasm"))]
pub use procedure::measure;
pub use procedure::{Reservoir, explore};
pub use proxy::Proxy;
pub use quality::Quality;
pub use retrieval::Retrieval;
pub(super) use retrieval::{Retriever, megabytes_to_store, storable_characters};
pub use ridge::Ridge;
pub(super) use runner::{Runner, moments_bytes, only_if, tasks_in_flight};
pub use slow::SlowReadouts;
pub use views::{Reading, Trace};
pub use wired::Wired;
pub use wiring::Wiring;
