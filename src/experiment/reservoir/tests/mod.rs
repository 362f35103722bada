//! The reservoir's instruments against plain versions of them, which need its weights.

#[cfg(feature = "gpu")]
pub(in crate::experiment) mod backends;
#[cfg(feature = "gpu")]
mod gpu;
mod logistic;
pub(in crate::experiment) mod plain;
