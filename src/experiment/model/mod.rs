//! Trained models of any kind: using one, saving it, and keeping one that is still in training.

pub(super) mod checkpoint;
mod tensors;
mod trained;
mod writing;

pub use trained::{Model, Score};
pub use writing::Writing;
