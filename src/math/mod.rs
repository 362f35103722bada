//! Numerics that know nothing of any model.

pub mod cholesky;
pub mod dense;
pub mod grid;
pub mod minimize;
pub mod moments;
pub(crate) mod order;
pub mod pairs;
pub mod parallel;
pub mod radius;
pub mod random;
pub mod ridge;
pub mod simd;
