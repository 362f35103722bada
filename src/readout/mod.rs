//! Ways to read a reservoir's state.

pub mod depth;
pub mod logistic;
pub mod prediction;
pub mod retrieval;
