//! Next-character prediction: the loss of softmax(scores / T), and the temperature T that is best.
//!
//! Keeping every score until T is known would take memory in proportion to the text. So the loss
//! and its slope are summed at a ladder of temperatures, and interpolated between the rungs.

use std::{f64::consts::LN_2, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    math::dense::Dense,
    reservoir::{Backend, Loss, Rollout},
};

/// The ladder, from T = 100 down to T = 0.001 in eight rungs a decade.
pub(crate) const ALL_RUNGS: Range<usize> = 0..41;
/// T from 0.42 to 0.056, where it nearly always lies.
pub(crate) const USUAL_RUNGS: Range<usize> = 19..27;
const RUNG_HEIGHT: f64 = std::f64::consts::LN_10 / 8.0;

/// The temperature at a place on the ladder.
pub(crate) fn temperature(rung: f64) -> f64 {
    100.0 * libm::exp(-RUNG_HEIGHT * rung)
}

pub(crate) fn probabilities(scores: &[f32], temperature: f64) -> Vec<f64> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f64> =
        scores.iter().map(|s| libm::exp(f64::from(s - top) / temperature)).collect();
    let total: f64 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

/// The summed loss at some consecutive rungs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Losses {
    first_rung: usize,
    rungs: Vec<Loss>,
    characters: f64,
}

impl Losses {
    /// Of the next character's 27 scores, which `readout` gives.
    pub(crate) async fn measure(
        backend: &impl Backend,
        rollout: Rollout<'_>,
        readout: &Dense,
        rungs: Range<usize>,
    ) -> Result<Self> {
        let sharpnesses =
            Vec::from_iter(rungs.clone().map(|rung| temperature(rung as f64).recip() as f32));
        Ok(Self {
            first_rung: rungs.start,
            rungs: backend.losses(rollout, readout, &sharpnesses).await?,
            characters: rollout.segments.samples() as f64,
        })
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.rungs.iter_mut().zip(&other.rungs).for_each(|(rung, other)| rung.merge(other));
        self.characters += other.characters;
    }

    /// Where on the ladder the loss is least, or as `Err` the end rung beyond which that lies.
    pub(crate) fn best_rung(&self) -> Result<f64, f64> {
        const SUBDIVISIONS: usize = 256;
        // The loss is convex in 1/T, so its slope changes sign once.
        match self.rungs.iter().position(|rung| rung.slope > 0.0) {
            None => Err((self.first_rung + self.rungs.len() - 1) as f64),
            Some(0) => Err(self.first_rung as f64),
            Some(above) => {
                let below = (self.first_rung + above - 1) as f64;
                let places = (0..=SUBDIVISIONS).map(|i| below + i as f64 / SUBDIVISIONS as f64);
                Ok(places.fold(
                    below,
                    |best, place| if self.bpc(place) < self.bpc(best) { place } else { best },
                ))
            }
        }
    }

    /// Bits per character at a place between the first and the last rung, by a cubic Hermite spline.
    pub(crate) fn bpc(&self, rung: f64) -> f64 {
        let place = rung - self.first_rung as f64;
        let index = (place as usize).min(self.rungs.len() - 2);
        let (a, b, t) = (&self.rungs[index], &self.rungs[index + 1], place - index as f64);
        let rise = b.nats - a.nats;
        let bend = (1.0 - t) * (a.slope * RUNG_HEIGHT - rise) + t * (rise - b.slope * RUNG_HEIGHT);
        let nats = a.nats + t * rise + t * (1.0 - t) * bend;
        (nats / self.characters / LN_2).max(0.0)
    }
}
