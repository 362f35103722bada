//! The CPU back end: one group of 16 segments at a time, a segment to a SIMD lane.

mod attention;
mod intervene;
mod losses;
mod nudge;
mod probe;
mod rollout;
mod state;

pub(crate) use intervene::intervene;
pub(crate) use nudge::{Growth, nudge};
pub(crate) use probe::{Probe, probe, twinned};
pub(crate) use rollout::{Cpu, STEPS_BETWEEN_PAUSES};
pub(crate) use state::State;
