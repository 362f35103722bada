//! See and measure integrated information (Φ) in small recurrent systems.
//!
//! An experiment takes settings and gives a [`Report`](experiment::Report):
//!
//! ```
//! use phiscope::{corpus::Corpus, experiment::reservoir, settings::ReservoirSettings};
//!
//! let settings = ReservoirSettings { units: 64, quadratic_gain: 0.5, ..Default::default() };
//! let report = reservoir::measure(&settings, &Corpus::sample())?.report;
//! assert!(report.number("phi_bits") > report.number("phi_noise_floor_bits"));
//! # Ok::<(), phiscope::Error>(())
//! ```

pub mod agent;
pub mod baseline;
pub mod corpus;
mod error;
pub mod experiment;
pub mod math;
pub mod nn;
pub mod phi;
pub mod readout;
pub mod reservoir;
pub mod settings;
pub mod study;

#[cfg(all(feature = "cli", not(target_family = "wasm")))]
pub mod cli;
#[cfg(target_family = "wasm")]
mod web;

pub use error::{Error, Result};
