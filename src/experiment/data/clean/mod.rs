//! Finds and removes what no coupling produced. Each step first tests for its fault, so a clean
//! recording is left exactly as it is.

pub(super) mod levels;
pub(super) mod lines;
pub(super) mod outliers;
pub(super) mod spectrum;
