//! From a sweep file to its study.

mod claims;
mod estimate;
mod figures;
mod file;
mod papers;
mod plan;
mod results;

pub use file::Sweep;
pub use papers::{PAPERS, text_caveat};
pub use plan::{Cell, Changes, Plan};
