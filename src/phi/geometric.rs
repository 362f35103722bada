//! Geometric Φ: the divergence from a system to the nearest one in which no part's past acts on
//! another's present. That system may have any noise, so shared noise alone scores 0.

use faer::Mat;

use super::{
    Dynamics, Partition, Undefined,
    dynamics::{Fit, by_parts, factor},
    lagged::select,
};
use crate::math::{cholesky::Cholesky, minimize::minimize};

/// The least of `½ ln(|Σₑ + (A − A′) Σₓ (A − A′)ᵀ| / |Σₑ|)` over A′ that is 0 between parts, in nats.
pub(super) fn divergence(
    dynamics: &Dynamics,
    partition: &Partition,
    fits: &[Fit],
) -> Result<f64, Undefined> {
    let Fit { weights, past, noise } = &dynamics.whole;
    let within = |matrix: &Mat<f64>, part: usize| select(matrix.as_ref(), &partition.parts()[part]);
    let covariance = noise.lower() * noise.lower().transpose();
    // The cut system's noise, and what it has more than the whole's, as a factor.
    let noise_with = |cut: &Mat<f64>| {
        let error = (weights - cut) * past.lower();
        Some((Cholesky::new((&covariance + &error * error.transpose()).as_ref())?, error))
    };
    let objective = |cut: &Mat<f64>| {
        let (wider, error) = noise_with(cut)?;
        let descent = wider.solve(error.as_ref()) * past.lower().transpose();
        let value = (wider.log_determinant() - noise.log_determinant()) / 2.0;
        Some((value, by_parts(partition, |part| within(&descent, part) * -1.0)))
    };

    // The objective may have several minima. From the best of these starts, descent ends under the
    // stochastic interaction, under the predictive information, and at 0 if nothing crosses the cut.
    let starts = [
        by_parts(partition, |part| fits[part].weights.clone()),
        Mat::zeros(weights.nrows(), weights.ncols()),
        by_parts(partition, |part| within(weights, part)),
    ];
    let (wider, start) = starts
        .into_iter()
        .filter_map(|start| Some((noise_with(&start)?.0, start)))
        .min_by(|a, b| a.0.log_determinant().total_cmp(&b.0.log_determinant()))
        .ok_or_else(super::singular)?;

    // Within a part, the curvature is near the noise's precision times the past's covariance.
    let precision = wider.inverse();
    let scales = fits.iter().enumerate().map(|(part, fit)| {
        Ok((factor(within(&precision, part).as_ref())?.inverse(), fit.past.inverse()))
    });
    let scales: Vec<_> = scales.collect::<Result<_, Undefined>>()?;
    let precondition = |gradient: &Mat<f64>| {
        by_parts(partition, |part| &scales[part].0 * within(gradient, part) * &scales[part].1)
    };
    minimize(start, &objective, &precondition).ok_or_else(|| {
        "undefined: not converged. The variables are too nearly dependent for geometric Φ".into()
    })
}
