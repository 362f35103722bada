//! Next-character prediction: the loss of softmax(scores / T), and the temperature T that is best.
//!
//! Keeping every score until T is known would take memory in proportion to the text. So the loss
//! and its slope are summed at a ladder of temperatures, and interpolated between the rungs.

use std::{f64::consts::LN_2, ops::Range};

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    math::simd::{LANES, Lanes, exp},
    reservoir::{Segments, Step},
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
    rungs: Vec<Rung>,
    characters: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Rung {
    sharpness: f32,
    /// In nats.
    loss: f64,
    /// Of the loss, by the logarithm of 1/T.
    slope: f64,
}

impl Losses {
    pub(crate) fn new(rungs: Range<usize>) -> Self {
        let rung = |index| Rung {
            sharpness: temperature(index as f64).recip() as f32,
            loss: 0.0,
            slope: 0.0,
        };
        Self { first_rung: rungs.start, rungs: rungs.map(rung).collect(), characters: 0.0 }
    }

    /// The step's rows are the 27 scores for the next character.
    pub(crate) fn add(&mut self, segments: &Segments, step: &Step) {
        let next = segments.symbols_at(step.group, step.index as isize + 1);
        let mask = segments.mask(step.group, step.index);
        dispatch!(Level::new(), simd => self.add_scores(simd, step.rows, next, &mask));
    }

    #[inline(always)]
    fn add_scores<S: Simd>(&mut self, simd: S, scores: &[Lanes], next: [u8; LANES], mask: &Lanes) {
        let mask = mask.load(simd);
        let mut top = scores[0].load(simd);
        for score in scores {
            top = top.max(score.load(simd));
        }
        let truth = Lanes(std::array::from_fn(|lane| scores[usize::from(next[lane])].0[lane]));
        let shortfall = f64::from(((top - truth.load(simd)) * mask).reduce_sum());
        self.characters += f64::from(mask.reduce_sum());

        for rung in &mut self.rungs {
            let (mut total, mut weighted) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for score in scores {
                let logit = (score.load(simd) - top) * rung.sharpness;
                let odds = exp(simd, logit);
                total += odds;
                weighted = odds.mul_add(logit, weighted);
            }
            // Each total is at most 27, so one logarithm can serve all the lanes.
            let totals = (total - 1.0).mul_add(mask, 1.0).reduce_product();
            let miss = f64::from(rung.sharpness) * shortfall;
            rung.loss += miss + libm::log(f64::from(totals));
            rung.slope += miss + f64::from((weighted / total * mask).reduce_sum());
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (rung, other) in self.rungs.iter_mut().zip(&other.rungs) {
            rung.loss += other.loss;
            rung.slope += other.slope;
        }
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
        let rise = b.loss - a.loss;
        let bend = (1.0 - t) * (a.slope * RUNG_HEIGHT - rise) + t * (rise - b.slope * RUNG_HEIGHT);
        let nats = a.loss + t * rise + t * (1.0 - t) * bend;
        (nats / self.characters / LN_2).max(0.0)
    }
}
