//! Experiments: settings and an input go in, and a typed outcome comes out.
//!
//! Each one implements [`Experiment`] in a module of its own, and has a line in [`registry`]. The
//! command line, sweeps, the page and the npm library know them only from there.
//!
//! ```
//! use phiscope::experiment::{self, ngram::Ngram};
//! use phiscope::{Unattended, corpus::Corpus, settings::NgramSettings};
//!
//! let settings = NgramSettings { order: 3, ..Default::default() };
//! let completed = experiment::run::<Ngram>(&settings, &Corpus::sample(), &Unattended)?;
//! let bpc = &completed.outcome.scores.valid;
//! assert!((2.0..3.0).contains(&bpc.number().unwrap()));
//! assert_eq!(completed.report.number("valid_bpc"), bpc.number());
//! # Ok::<(), phiscope::Error>(())
//! ```

pub mod adapt;
pub mod agent;
mod anatomy;
pub mod calibrate;
mod context;
pub mod data;
mod definition;
pub mod forecast;
pub mod iit;
mod input;
mod model;
pub mod ngram;
pub mod proxies;
mod registry;
mod report;
pub mod reservoir;
pub mod scoreboard;
mod scores;
mod sheet;
pub mod speed;
#[cfg(not(target_family = "wasm"))]
mod threads;
pub mod transformer;

pub use anatomy::Anatomy;
pub use context::{Checkpoints, Context, Host, LazyGpu};
pub use definition::{Completed, Experiment, Outcome, complete};
pub use input::{Hashes, Input};
pub use model::{Model, Score, Writing};
pub use registry::{Description, Registered, Resolved, Runnable, find, registry};
pub use report::Report;
pub(crate) use report::csv;
pub use scores::{Learning, Scores};
pub use sheet::{Line, Sheet};
#[cfg(not(target_family = "wasm"))]
pub use threads::{Threads, run};

pub use crate::{
    figure::Note,
    math::pool::use_pool,
    readout::task::{Answer, Task},
    reservoir::gpu::Gpu,
};
