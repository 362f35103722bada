//! Φ of a user's time series, with its cut, its uncertainty, and how it varies.
//!
//! ```
//! use phiscope::{experiment::data, settings::PhiSettings};
//!
//! let settings = PhiSettings::default();
//! let report = data::measure(&settings, &data::pair(&settings.table)?)?.report;
//! assert!(report.number("phi_low_bits").unwrap() > 0.0);
//! # Ok::<(), phiscope::Error>(())
//! ```

mod adequacy;
mod atoms;
mod clean;
mod complex;
mod components;
mod decomposition;
mod eeg;
mod estimate;
mod filters;
mod findings;
pub mod group;
mod picture;
mod prepare;
mod procedure;
mod profiles;
mod recording;
mod removed;
mod request;
mod shape;
mod simulated;
mod soundness;
mod verdict;

pub use atoms::{Decompose, Decomposed};
pub use complex::Complex;
pub use decomposition::Decomposition;
pub use estimate::{Estimate, Noise};
pub use findings::Findings;
pub use picture::{Picture, Powers};
pub use procedure::Phi;
#[cfg(not(target_family = "wasm"))]
pub use procedure::measure;
pub use profiles::{Condition, Profile, Window};
pub use removed::Removed;
pub use simulated::{pair, simulated};
pub use verdict::Verdict;
