//! Sweeps: a grid of experiments over seeds, and verdicts on claims that were stated in advance.
//!
//! A sweep is what the file says, and a plan lists its cells and their runs. The command line makes
//! the runs, and the plan turns their reports into one [`Study`], which can be written as JSON, CSV
//! or HTML, and its plots as SVG.

mod csv;
mod html;
mod outcome;
mod plot;
mod stored;
mod svg;
// Only the command line runs sweeps. The page just shows what they found.
#[cfg(feature = "cli")]
pub(crate) mod sweep;
mod ticks;

pub use outcome::{CellRuns, Comparison, JudgedClaim, RunNote, Study, Verdict};
pub use plot::{Dimension, Estimate, Gap, GapKind, Layout, Plot, PlotRow};
pub use stored::Stored;
