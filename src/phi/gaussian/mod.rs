//! Φ of a system that is taken as linear and Gaussian: its measures, its cuts and its noise.

pub(crate) mod autoregression;
mod decoding;
pub(crate) mod dynamics;
mod fit;
mod geometric;
pub(crate) mod held_out;
pub(crate) mod lagged;
pub(crate) mod resample;
pub mod search;
pub(crate) mod transitions;
