//! Sweeps: a grid of experiments over seeds, and verdicts on claims that were stated in advance.
//!
//! A `Sweep` is what the file says. A `Plan` lists its cells and their runs. The shell runs them,
//! and `Plan::conclude` turns their reports into one [`Study`].

mod outcome;
// The page only shows studies, so the wasm needs no more than their types.
#[cfg(not(target_family = "wasm"))]
pub mod sweep;

pub use outcome::*;
