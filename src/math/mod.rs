//! Numerics that know nothing of any model.

pub mod dense;
pub mod grid;
pub mod moments;
pub(crate) mod order;
pub mod pairs;
pub mod radius;
pub mod random;
pub mod ridge;
pub mod simd;
