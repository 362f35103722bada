//! Settings in, progress events and one [`Report`] out.
//!
//! Experiments are async so that they can await workers or the GPU, and be stopped half-way. They
//! reach the outside only through a [`Host`].

pub mod agent;
mod anatomy;
pub mod data;
mod host;
mod model;
pub mod ngram;
pub mod proxies;
mod report;
pub mod reservoir;
pub mod scoreboard;
#[cfg(not(target_family = "wasm"))]
mod threads;
pub mod transformer;

pub use host::{Host, LazyGpu};
pub use model::{Model, Trained, Writing};
pub use report::{Note, Report};
#[cfg(not(target_family = "wasm"))]
pub use threads::Threads;
