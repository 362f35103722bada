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

mod estimate;
mod findings;
mod pair;
mod picture;
mod procedure;
mod profiles;
mod request;
mod soundness;
mod transitions;

pub use estimate::{Estimate, Noise};
pub use findings::Findings;
pub use pair::pair;
pub use picture::Picture;
pub use procedure::Phi;
#[cfg(not(target_family = "wasm"))]
pub use procedure::measure;
pub use profiles::{Condition, Profile, Window};
