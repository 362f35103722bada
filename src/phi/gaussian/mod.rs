//! Φ of a system that is taken as linear and Gaussian: its measures, its cuts and its noise.

pub mod atoms;
pub(crate) mod autoregression;
mod bisection;
pub(crate) mod blocks;
mod decoding;
pub(crate) mod dynamics;
mod fit;
mod geometric;
pub(crate) mod held_out;
pub(crate) mod lagged;
pub(crate) mod mixing;
pub(crate) mod null;
pub(crate) mod order;
pub(crate) mod sample;
pub mod search;
mod surrogates;
pub(crate) mod transitions;
