//! Sums of products over a stream of samples: the Gram matrix of the features, and their products
//! with the targets. Everything that is fitted by least squares starts from these.

mod accumulator;
mod double;
mod fixed;
mod sums;

pub(crate) use accumulator::Accumulator;
pub(crate) use fixed::FIXED_SCALE;
pub(crate) use sums::{Moments, Precision};
