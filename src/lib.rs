//! See and measure integrated information (Φ) in small recurrent systems.
//!
//! An [`experiment`] takes settings and an input. It gives a typed outcome, and the same as a
//! [`Report`](experiment::Report), which is its JSON form:
//!
//! ```
//! use phiscope::{corpus::Corpus, experiment::reservoir, settings::ReservoirSettings};
//!
//! let settings = ReservoirSettings { units: 64, quadratic_gain: 0.5, ..Default::default() };
//! let report = reservoir::measure(&settings, &Corpus::sample())?.report;
//! let [phi, noise] = ["phi_bits", "phi_noise_floor_bits"].map(|name| report.number(name).unwrap());
//! assert!(phi > noise);
//! # Ok::<(), phiscope::Error>(())
//! ```
//!
//! | to | start at |
//! | --- | --- |
//! | run any experiment, with progress and a way to stop it | [`experiment`] and [`Control`] |
//! | measure a time series | [`experiment::data`], and [`table`] to read one or make one of an array |
//! | take Φ of a covariance, or search for its weakest cut | [`phi`] |
//! | train an agent or a baseline | [`experiment::agent`], [`experiment::ngram`], [`experiment::transformer`] |
//! | use a saved model | [`experiment::Model`] |
//! | build a network of your own around the RIIU | [`agent::Riiu`] and [`nn`] |
//!
//! Arrays enter and leave as those of [`ndarray`], which is exported here in the version that fits.
//!
//! # Features
//!
//! All are on by default. `cli` is the command line. `files` finds inputs by their paths, downloads
//! text8, and reads and writes models' files. `gpu` is the reservoir's wgpu back end; without it,
//! every run goes to the CPU.

#![warn(missing_docs, unreachable_pub)]

// From the ground up: a module uses only those above it here.
mod wording;

mod error;

mod control;
pub mod figure;
mod memory;

pub mod math;

#[macro_use]
pub mod settings;

pub mod io;

pub mod nn;

pub mod phi;

mod reservoir;

mod baseline;
mod readout;

pub mod agent;

pub mod experiment;

pub mod study;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(test)]
extern crate self as phiscope;
#[cfg(test)]
mod testing;

pub use control::{Control, Unattended};
pub use error::{Error, Measured, Result, Undefined};
pub use io::{corpus, table};
pub use ndarray;
