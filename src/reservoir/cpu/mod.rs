//! The CPU back end: one group of 16 segments at a time, a segment to a SIMD lane.

mod attention;
mod probe;
mod rollout;
mod state;

pub(crate) use probe::{Probe, probe};
pub(crate) use rollout::Cpu;
pub(crate) use state::State;
