//! The reservoir's instruments against plain versions of them, which need its weights.

#[cfg(feature = "gpu")]
pub(in crate::experiment) mod backends;
mod logistic;
pub(in crate::experiment) mod plain;
