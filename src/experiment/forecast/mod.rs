//! The forecast experiment: a reservoir reads a signal, and a ridge readout says what comes next.
//!
//! ```
//! use phiscope::experiment::forecast::{self, Source};
//! use phiscope::{ndarray::Array2, settings::ForecastSettings, table::Series};
//!
//! let wave = Array2::from_shape_fn((3000, 1), |(row, _)| (row as f64 / 7.0).sin().powi(3));
//! let source = Source::from(Series::from_array(&["wave"], &wave)?);
//! let settings = ForecastSettings { units: 50, horizon: 5, ..Default::default() };
//! let report = forecast::measure(&settings, source)?.report;
//! assert!(report.number("test_nrmse").unwrap() < report.number("persistence_nrmse").unwrap() / 100.0);
//! # Ok::<(), phiscope::Error>(())
//! ```

mod baselines;
mod capacity;
mod columns;
mod findings;
mod fit;
mod free_run;
mod model;
mod predictions;
mod problem;
mod procedure;
mod simulated;
mod source;
mod stream;
#[cfg(all(test, feature = "gpu"))]
mod tests;

pub use baselines::Baselines;
pub use capacity::Capacity;
pub use findings::{Drawing, Findings};
pub use free_run::FreeRun;
pub use model::Forecaster;
pub use predictions::Predictions;
#[cfg(not(target_family = "wasm"))]
pub use procedure::measure;
pub use procedure::{Forecast, explore};
pub use simulated::simulate;
pub use source::Source;
