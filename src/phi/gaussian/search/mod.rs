//! The minimum-information bipartition: the cut in two that loses least.

pub(crate) mod complex;
mod determinants;
mod influence;
mod nested;
mod queyranne;
#[cfg(test)]
mod tests;
mod weakest;

pub(crate) use influence::directed_influence;
pub use weakest::{Found, Method, Search};
