//! The softmax losses of one step's scores.

use fearless_simd::{f32x16, prelude::*};

use crate::{
    math::simd::{LANES, Lanes, exp},
    reservoir::Loss,
};

/// Adds to the loss at each sharpness, for the lanes whose `mask` is 1.
#[inline(always)]
pub(super) fn add_losses<S: Simd>(
    simd: S,
    scores: &[Lanes],
    next: [u8; LANES],
    mask: &Lanes,
    sharpnesses: &[f32],
    losses: &mut [Loss],
) {
    let mask = mask.load(simd);
    let mut top = scores[0].load(simd);
    for score in scores {
        top = top.max(score.load(simd));
    }
    let truth = Lanes(std::array::from_fn(|lane| scores[usize::from(next[lane])].0[lane]));
    let shortfall = f64::from(((top - truth.load(simd)) * mask).reduce_sum());

    for (loss, &sharpness) in losses.iter_mut().zip(sharpnesses) {
        let (mut total, mut weighted) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for score in scores {
            let logit = (score.load(simd) - top) * sharpness;
            let odds = exp(simd, logit);
            total += odds;
            weighted = odds.mul_add(logit, weighted);
        }
        // Each total is at most 27, so one logarithm can serve all the lanes.
        let totals = (total - 1.0).mul_add(mask, 1.0).reduce_product();
        let miss = f64::from(sharpness) * shortfall;
        loss.nats += miss + libm::log(f64::from(totals));
        loss.slope += miss + f64::from((weighted / total * mask).reduce_sum());
    }
}
