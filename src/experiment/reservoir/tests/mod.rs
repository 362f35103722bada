//! The reservoir's instruments against plain versions of them, which need its weights.

#[cfg(feature = "gpu")]
mod backends;
mod logistic;
mod plain;
