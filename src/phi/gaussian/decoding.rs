//! What a decoder that believes the parts to be independent can tell of the past from the present.
//! Φ* is the predictive information less this.
//!
//! It is from Oizumi and others, PLOS Computational Biology 12, 2016.

use faer::Side;

use super::{
    fit::{Fit, by_parts, singular},
    lagged::Lagged,
};
use crate::{Measured, phi::Partition};

/// The greatest I*(β), in nats.
///
/// Whiten the parts' own noise, and let their own predictions have variance kᵢ along each principal
/// direction, where the present has variance sᵢ. Then
/// `I*(β) = ½ Σ [ln(1 + β kᵢ) + β sᵢ / (1 + β kᵢ) − β]`.
pub(super) fn information(
    lagged: &Lagged,
    whole: &Fit,
    partition: &Partition,
    fits: &[Fit],
) -> Measured<f64> {
    let whitener = by_parts(partition, 1, |part| fits[part].noise.whitener());
    let weights = by_parts(partition, lagged.order(), |part| fits[part].weights.clone());
    let predictions = &whitener * weights * whole.past.lower();
    let eigen = (&predictions * predictions.transpose())
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| singular())?;
    let directions = whitener.transpose() * eigen.U();
    let spread = lagged.present() * &directions;
    let variances: Vec<(f64, f64)> = (0..lagged.variables())
        .map(|i| (eigen.S()[i].max(0.0), directions.col(i).transpose() * spread.col(i)))
        .collect();

    let sum =
        |term: &dyn Fn(f64, f64) -> f64| variances.iter().map(|&(k, s)| term(k, s)).sum::<f64>();
    let rises = |beta: f64| sum(&|k, s| (k + s / (1.0 + beta * k)) / (1.0 + beta * k) - 1.0) > 0.0;
    // I* is concave, so its slope changes sign once. The search is over the logarithm of β.
    let (mut low, mut high) = (1e-9_f64, 1e6_f64);
    for _ in 0..32 {
        let middle = (low * high).sqrt();
        *(if rises(middle) { &mut low } else { &mut high }) = middle;
    }
    Ok(sum(&|k, s| libm::log1p(low * k) + low * s / (1.0 + low * k) - low) / 2.0)
}
