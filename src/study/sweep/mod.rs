//! From a sweep file to its study.

mod arrangement;
mod claims;
mod column;
mod conclusion;
mod estimate;
mod figures;
mod file;
mod panels;
mod papers;
mod plan;
mod results;

pub(crate) use file::Sweep;
pub(crate) use papers::{PAPERS, text_caveat};
pub(crate) use plan::{Cell, Changes, Plan};
