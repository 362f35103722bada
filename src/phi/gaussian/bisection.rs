//! Geometric Φ across a cut in two, at a cost that goes by the smaller side alone.
//!
//! Give that side S the weights a on its own past, and call what they leave u = y_S − a x_S. The
//! other side R then does best to regress on its own past and on u, so the cut system's noise has
//! `ln|cov(u)| − ln|cov(u | x_R)| + ln|cov(u | x_R, y_R)| + ln|cov(y_R | x_R)|`. Each of those comes
//! from S's rows of the whole's inverses, and only a is left to be searched for.

use faer::{Mat, Par, Side, linalg::triangular_inverse::invert_lower_triangular};

use super::{
    fit::Fit,
    lagged::{Lagged, pick},
};
use crate::math::{
    cholesky::Cholesky,
    minimize::{Objective, minimize},
    statistics::argsort,
};

/// Curvatures within this ratio of each other share one factorization.
const ALIKE: f64 = 1.5;

/// What all the cuts of one system share.
#[derive(Debug, Clone)]
pub(super) struct Inverses {
    past_whitener: Mat<f64>,
    /// Of the noise.
    whitener: Mat<f64>,
    whitened_weights: Mat<f64>,
}

impl Inverses {
    pub(super) fn new(whole: &Fit) -> Self {
        let whitener = whole.noise.whitener();
        let whitened_weights = &whitener * &whole.weights;
        let mut past_whitener = Mat::zeros(whole.weights.ncols(), whole.weights.ncols());
        invert_lower_triangular(past_whitener.as_mut(), whole.past.lower(), Par::Seq);
        Self { past_whitener, whitener, whitened_weights }
    }

    /// These rows and columns of the inverse of the past's covariance.
    pub(super) fn precision(&self, rows: &[usize]) -> Mat<f64> {
        let all = Vec::from_iter(0..self.past_whitener.nrows());
        let columns = pick(self.past_whitener.as_ref(), &all, rows);
        columns.transpose() * &columns
    }
}

/// In nats, between `side` and the other variables. `None` if rounding prevents it.
pub(super) fn divergence(
    lagged: &Lagged,
    whole: &Fit,
    inverses: &Inverses,
    side: &[usize],
    slack: f64,
) -> Option<f64> {
    let (all, past) = (Vec::from_iter(0..lagged.variables()), lagged.past_of(side));
    let own = lagged.of_part(side);
    let fit = Fit::new(&own).ok()?;
    let alone = Regression {
        noise: fit.noise.lower() * fit.noise.lower().transpose(),
        weights: fit.weights,
        past: own.past().to_owned(),
    };

    let precision = inverses.precision(&past);
    let factored = Cholesky::new(precision.as_ref())?;
    let noise = pick(whole.noise.lower(), side, &all);
    let given_past = Regression {
        noise: &noise * noise.transpose(),
        weights: pick(whole.weights.as_ref(), side, &past),
        past: factored.inverse(),
    };

    let of_present = pick(inverses.whitener.as_ref(), &all, side);
    let of_past = pick(inverses.whitened_weights.as_ref(), &all, &past);
    let noise_precision = Cholesky::new((of_present.transpose() * &of_present).as_ref())?;
    let weights = noise_precision.solve((of_present.transpose() * &of_past).as_ref());
    let left = of_past - of_present * &weights;
    let past_precision = Cholesky::new((precision + left.transpose() * &left).as_ref())?;
    let given_all =
        Regression { noise: noise_precision.inverse(), weights, past: past_precision.inverse() };

    let constant = noise_precision.log_determinant() + past_precision.log_determinant()
        - factored.log_determinant();
    // The same starts as the search over both sides' weights has.
    let starts =
        [alone.weights.clone(), Mat::zeros(side.len(), past.len()), given_past.weights.clone()];
    let objective = Divergence { constant, alone, given_past, given_all };
    let value = |start| objective.at(start).map_or(f64::MAX, |(value, _)| value);
    let best = argsort(&starts.each_ref().map(value))[0];
    Some(minimize(&objective, starts[best].clone(), slack)?.0)
}

/// Of the side's present on its past, with some of the other side held fixed.
struct Regression {
    weights: Mat<f64>,
    /// The covariances of the past and of what the weights leave.
    past: Mat<f64>,
    noise: Mat<f64>,
}

impl Regression {
    /// The covariance of what other weights leave, and the gradient of half its log-determinant.
    fn left_by(&self, weights: &Mat<f64>) -> Option<(Cholesky, Mat<f64>)> {
        let error = weights - &self.weights;
        let spread = &error * &self.past;
        let left = Cholesky::new((&self.noise + &spread * error.transpose()).as_ref())?;
        let gradient = left.solve(spread.as_ref());
        Some((left, gradient))
    }
}

/// As a function of a.
struct Divergence {
    /// `ln|cov(y_R | x_R)|`, less the log-determinant of the whole's noise.
    constant: f64,
    alone: Regression,
    given_past: Regression,
    given_all: Regression,
}

impl Objective for Divergence {
    fn at(&self, weights: &Mat<f64>) -> Option<(f64, Mat<f64>)> {
        let (alone, first) = self.alone.left_by(weights)?;
        let (given_past, second) = self.given_past.left_by(weights)?;
        let (given_all, third) = self.given_all.left_by(weights)?;
        let sum =
            alone.log_determinant() - given_past.log_determinant() + given_all.log_determinant();
        Some(((self.constant + sum) / 2.0, first - second + third))
    }

    /// With N for what is left and C for the past, the curvature along a change Δ is near
    /// N₁⁻¹ Δ (C₁ − C₂) + N₃⁻¹ Δ C₃. Directions that make both N diagonal part it into rows.
    fn preconditioner(&self, weights: &Mat<f64>) -> Option<impl Fn(&Mat<f64>) -> Mat<f64>> {
        let (alone, given_all) =
            (self.alone.left_by(weights)?.0, self.given_all.left_by(weights)?.0);
        let ratio = alone.whiten(given_all.lower());
        let eigen = (ratio.transpose() * &ratio).self_adjoint_eigen(Side::Lower).ok()?;
        let directions = given_all.lower() * eigen.U();
        let shared = &self.alone.past - &self.given_past.past;
        // Each serves the rows from its own on.
        let mut curvatures = Vec::<(usize, Cholesky)>::new();
        for row in 0..weights.nrows() {
            if curvatures.last().is_none_or(|(last, _)| eigen.S()[row] > ALIKE * eigen.S()[*last]) {
                let curvature = &shared * eigen.S()[row] + &self.given_all.past;
                curvatures.push((row, Cholesky::new(curvature.as_ref())?));
            }
        }
        Some(move |gradient: &Mat<f64>| {
            let mut steps = gradient.transpose() * &directions;
            let mut end = steps.ncols();
            for (first, curvature) in curvatures.iter().rev() {
                let solved = curvature.solve(steps.get(.., *first..end));
                steps.get_mut(.., *first..end).copy_from(solved);
                end = *first;
            }
            &directions * steps.transpose()
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        phi::{
            Partition,
            gaussian::{fit::apart, geometric},
        },
        testing::{labels, planted, seeded},
    };

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn agrees_with_the_search_over_both_sides(
            labels in labels(2..8), bridge in 0.0..0.5, shared in 0.0..0.4, seed: u32, order in 1..4_usize,
        ) {
            let lagged = planted(&labels, bridge, shared, seed).lagged_at_order(1, order);
            let (whole, partition) = (Fit::new(&lagged).unwrap(), Partition::by_label(&labels));
            let fits = apart(&lagged, &partition).unwrap();
            let long = geometric::divergence(&lagged, &whole, &partition, &fits, 0.0).unwrap().0;
            for side in partition.parts() {
                let short = divergence(&lagged, &whole, &Inverses::new(&whole), side, 0.0).unwrap();
                prop_assert!((short - long).abs() < 1e-7, "{short} is not {long}");
            }
        }
    }
}
