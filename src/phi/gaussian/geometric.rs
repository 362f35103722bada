//! Geometric Φ: the divergence from a system to the nearest one in which no part's past acts on
//! another's present. That system may have any noise, so shared noise alone scores 0.
//!
//! It is from Oizumi, Tsuchiya and Amari, PNAS 113, 2016.

use faer::{Mat, MatRef, Side};

use super::{
    fit::{Fit, by_parts},
    lagged::{Lagged, pick, select},
};
use crate::{
    Measured, Undefined,
    math::{
        cholesky::Cholesky,
        minimize::{Objective, minimize},
        statistics::argsort,
    },
    phi::Partition,
};

/// The least of `½ ln(|Σₑ + (A − A′) Σₓ (A − A′)ᵀ| / |Σₑ|)` over A′ that is 0 between parts, in nats,
/// and that A′.
pub(super) fn divergence(
    lagged: &Lagged,
    whole: &Fit,
    partition: &Partition,
    fits: &[Fit],
    slack: f64,
) -> Measured<(f64, Mat<f64>)> {
    let (weights, order) = (&whole.weights, lagged.order());
    let pasts = partition.parts().iter().map(|part| lagged.past_of(part)).collect();
    let whitener = whole.noise.whitener();
    let divergence = Divergence { lagged, whole, partition, pasts, whitener };
    // It may have several minima. From the best of these starts, descent ends under the stochastic
    // interaction, under the predictive information, and at 0 if nothing crosses the cut.
    let starts = [
        by_parts(partition, order, |part| fits[part].weights.clone()),
        Mat::zeros(weights.nrows(), weights.ncols()),
        by_parts(partition, order, |part| divergence.within(weights, part)),
    ];
    let value = |start| divergence.noise(start).map_or(f64::MAX, |noise| noise.0.log_determinant());
    let best = argsort(&starts.each_ref().map(value))[0];
    minimize(&divergence, starts[best].clone(), slack).ok_or_else(|| {
        Undefined::new("not converged. The variables are too nearly dependent for geometric Φ")
    })
}

/// As a function of A′.
struct Divergence<'a> {
    lagged: &'a Lagged,
    whole: &'a Fit,
    partition: &'a Partition,
    /// Each part's rows of x.
    pasts: Vec<Vec<usize>>,
    /// Of the whole's noise. In its terms the cut system's is I + W Wᵀ, which is never near singular.
    whitener: Mat<f64>,
}

impl Divergence<'_> {
    /// The weights of one part's past in its own present.
    fn within(&self, weights: &Mat<f64>, part: usize) -> Mat<f64> {
        pick(weights.as_ref(), &self.partition.parts()[part], &self.pasts[part])
    }

    /// I + W Wᵀ, and W.
    fn noise(&self, cut: &Mat<f64>) -> Option<(Cholesky, Mat<f64>)> {
        let Fit { weights, past, .. } = self.whole;
        let error = &self.whitener * (weights - cut) * past.lower();
        let mut noise = &error * error.transpose();
        (0..noise.nrows()).for_each(|i| noise[(i, i)] += 1.0);
        Some((Cholesky::new(noise.as_ref())?, error))
    }
}

impl Objective for Divergence<'_> {
    fn at(&self, cut: &Mat<f64>) -> Option<(f64, Mat<f64>)> {
        let (noise, error) = self.noise(cut)?;
        let past = self.whole.past.lower();
        let slope =
            self.whitener.transpose() * noise.solve(error.as_ref()) * past.transpose() * -1.0;
        let within =
            by_parts(self.partition, self.lagged.order(), |part| self.within(&slope, part));
        Some((noise.log_determinant() / 2.0, within))
    }

    /// The curvature along a change Δ is near P Δ Σₓ, with P the cut system's noise's inverse. That
    /// is undone within each part, and between the parts too if there are two.
    fn preconditioner(&self, cut: &Mat<f64>) -> Option<impl Fn(&Mat<f64>) -> Mat<f64>> {
        let root = self.noise(cut)?.0.whiten(self.whitener.as_ref());
        let left = Blocks::new((root.transpose() * &root).as_ref(), self.partition.parts())?;
        let right = Blocks::new(self.lagged.past(), &self.pasts)?;
        Some(move |gradient: &Mat<f64>| {
            let whiten = |part: usize| {
                let block = self.within(gradient, part);
                &left.whiteners[part] * block * right.whiteners[part].transpose()
            };
            let mut steps = Vec::from_iter((0..self.pasts.len()).map(whiten));
            if let (Some(d), Some(c), [first, second]) = (&left.link, &right.link, &mut steps[..]) {
                // Solves Δ₁ + D Δ₂ Cᵀ = G₁ and Δ₂ + Dᵀ Δ₁ C = G₂, along the eigenvectors of D Dᵀ and C Cᵀ.
                let rest = &*first - &d.across * &*second * c.across.transpose();
                let along = d.directions.transpose() * rest * &c.directions;
                let scaled = |i, j| along[(i, j)] / (1.0 - d.squares[i] * c.squares[j]).max(1e-12);
                let solved = Mat::from_fn(along.nrows(), along.ncols(), scaled);
                *first = &d.directions * solved * c.directions.transpose();
                *second -= d.across.transpose() * &*first * &c.across;
            }
            by_parts(self.partition, self.lagged.order(), |part| {
                left.whiteners[part].transpose() * &steps[part] * &right.whiteners[part]
            })
        })
    }
}

/// A positive definite matrix, in coordinates that make each part's own block the identity.
struct Blocks {
    whiteners: Vec<Mat<f64>>,
    link: Option<Link>,
}

/// The block between two parts, and its singular vectors and squared values on the first's side.
struct Link {
    across: Mat<f64>,
    directions: Mat<f64>,
    squares: Vec<f64>,
}

impl Blocks {
    fn new(matrix: MatRef<f64>, parts: &[Vec<usize>]) -> Option<Self> {
        let whitener =
            |part: &Vec<usize>| Some(Cholesky::new(select(matrix, part).as_ref())?.whitener());
        let whiteners: Vec<_> = parts.iter().map(whitener).collect::<Option<_>>()?;
        let [first, second] = parts else {
            return Some(Self { whiteners, link: None });
        };
        let across = &whiteners[0] * pick(matrix, first, second) * whiteners[1].transpose();
        let eigen = (&across * across.transpose()).self_adjoint_eigen(Side::Lower).ok()?;
        let squares = eigen.S().column_vector().iter().copied().collect();
        Some(Self {
            whiteners,
            link: Some(Link { across, directions: eigen.U().to_owned(), squares }),
        })
    }
}
