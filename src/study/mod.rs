//! Sweeps: a grid of experiments over seeds, and verdicts on claims that were stated in advance.
//!
//! A sweep is what the file says, and a plan lists its cells and their runs. The command line makes
//! the runs, and the plan turns their reports into one [`Study`], which can be written as JSON, CSV
//! or HTML.

mod csv;
mod html;
mod outcome;
mod stored;
// Only the command line runs sweeps. The page just shows what they found.
#[cfg(feature = "cli")]
pub(crate) mod sweep;

pub use outcome::{
    CellRuns, Comparison, DotPlot, DotRow, Estimate, JudgedClaim, RunNote, Study, Verdict,
};
pub use stored::Stored;
