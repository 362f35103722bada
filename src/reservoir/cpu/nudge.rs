//! How fast a small difference in the state grows: the largest Lyapunov exponent, by Benettin's
//! method. A copy of the reservoir is nudged, and after each step is pulled back to the same distance.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::{State, rollout::STEPS_BETWEEN_PAUSES};
use crate::{
    Result,
    math::{
        random::Stream,
        simd::{LANES, Lanes},
    },
    reservoir::Rollout,
};

/// The nudge's RMS size: small enough for a step to be linear, and large beside f32's rounding.
const NUDGE: f32 = 2e-4;
/// What is left of a nudge that shrinks by more than this in one step is mostly rounding.
const MIN_GROWTH: f32 = 3e-3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Growth {
    /// In each lane, the mean logarithm of a step's growth.
    pub exponents: [f64; LANES],
    /// Whether some step shrank the nudge out of sight, so that the truth is lower.
    pub is_upper_bound: bool,
}

/// The nudge turns towards the direction of fastest growth during the end of the warm-up.
pub(crate) async fn nudge(rollout: Rollout<'_>) -> Result<Growth> {
    let Rollout { weights, segments, precision, control } = rollout;
    let mut stream = Stream::new(0, "nudges");
    let mut nudge = |copy: &mut State, lane: usize| {
        copy.h_mut()
            .iter_mut()
            .for_each(|unit| unit.0[lane] += NUDGE.copysign(stream.symmetric() as f32));
    };
    let mut found = Growth { exponents: [0.0; LANES], is_upper_bound: false };
    let steps = (segments.groups() * segments.length()) as f64;
    for group in 0..segments.groups() {
        let (mut state, mut copy) = (State::new(weights).with_precision(precision), None);
        for step in segments.steps() {
            if step % STEPS_BETWEEN_PAUSES == 0 {
                control.pause().await?;
            }
            state.follow(segments, group, step);
            let Some(copy) = &mut copy else {
                if step >= segments.steps().start * 3 / 4 {
                    let copy = copy.insert(state.clone());
                    (0..LANES).for_each(|lane| nudge(copy, lane));
                }
                continue;
            };
            copy.follow(segments, group, step);

            let growth = distances(copy.h(), state.h()).map(|distance| distance / NUDGE);
            let scales =
                growth.map(|growth| if growth < MIN_GROWTH { 0.0 } else { growth.recip() });
            pull(copy.h_mut(), state.h(), scales);
            pull(copy.memory.contents_mut(), state.memory.contents(), scales);
            for (lane, growth) in growth.into_iter().enumerate() {
                if growth < MIN_GROWTH {
                    nudge(copy, lane);
                }
                if step >= 0 {
                    found.exponents[lane] += libm::log(growth.max(MIN_GROWTH).into()) / steps;
                    found.is_upper_bound |= growth < MIN_GROWTH;
                }
            }
        }
    }
    Ok(found)
}

/// The RMS difference in each lane.
fn distances(a: &[Lanes], b: &[Lanes]) -> [f32; LANES] {
    let add = |sums: [f32; LANES], (a, b): (&Lanes, &Lanes)| {
        from_fn(|lane| sums[lane] + (a.0[lane] - b.0[lane]).powi(2))
    };
    a.iter().zip(b).fold([0.0; LANES], add).map(|sum| (sum / a.len() as f32).sqrt())
}

/// Scales each lane's difference from `origin`.
fn pull(values: &mut [Lanes], origin: &[Lanes], scales: [f32; LANES]) {
    for (value, origin) in values.iter_mut().zip(origin) {
        value.0 = from_fn(|lane| origin.0[lane] + scales[lane] * (value.0[lane] - origin.0[lane]));
    }
}
