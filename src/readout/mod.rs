//! Ways to read a reservoir's state.

pub(crate) mod depth;
pub(crate) mod logistic;
pub(crate) mod prediction;
pub(crate) mod projection;
pub(crate) mod regression;
pub(crate) mod retrieval;
pub(crate) mod task;
