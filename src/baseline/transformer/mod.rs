//! A small decoder-only transformer, trained end to end.

mod model;
mod network;
mod training;

pub(crate) use model::Transformer;
pub(crate) use network::{Network, Shape};
pub(crate) use training::Training;
