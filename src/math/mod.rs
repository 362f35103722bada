//! Numerics that know nothing of any model. Only the seeded [`random`] streams are public.

pub(crate) mod cholesky;
pub(crate) mod dense;
pub(crate) mod fiedler;
pub(crate) mod fourier;
pub(crate) mod grid;
pub(crate) mod minimize;
pub(crate) mod moments;
pub(crate) mod pairs;
pub(crate) mod parallel;
pub(crate) mod pool;
pub(crate) mod radius;
pub mod random;
pub(crate) mod ridge;
pub(crate) mod signs;
pub(crate) mod simd;
pub(crate) mod sparse;
pub(crate) mod statistics;
pub(crate) mod tails;
