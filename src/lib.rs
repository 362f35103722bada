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
//!
//! | to | start at |
//! | --- | --- |
//! | measure a time series | [`experiment::data`], and [`table`] to read one |
//! | take Φ of a covariance, or search for its weakest cut | [`phi`] |
//! | train an agent or a baseline | [`experiment::agent`], [`experiment::ngram`], [`experiment::transformer`] |
//!
//! # Features
//!
//! Both are on by default. `cli` is the command line, and `gpu` the reservoir's wgpu back end.
//! Without `gpu`, every run goes to the CPU.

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
pub mod table;

#[cfg(all(feature = "cli", not(target_family = "wasm")))]
pub mod cli;
#[cfg(target_family = "wasm")]
mod web;

pub use error::{Error, Result};
