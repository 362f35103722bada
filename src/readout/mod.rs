//! Linear readouts of a reservoir's state.

pub mod depth;
pub mod logistic;
pub mod prediction;
