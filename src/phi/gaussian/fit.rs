//! The regression and the determinants that every measure is made of.

use faer::{Mat, MatRef};

use super::lagged::{Lagged, over_moments, select};
use crate::{Measured, Undefined, math::cholesky::Cholesky, phi::Partition};

/// The regression y = A x + e of a system's, or a part's, present on its own past.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    /// A.
    pub weights: Mat<f64>,
    /// The covariances of x and of e.
    pub past: Cholesky,
    pub noise: Cholesky,
}

impl Fit {
    pub(super) fn new(lagged: &Lagged) -> Measured<Self> {
        let past = factor(lagged.past())?;
        let whitened = past.whiten(lagged.across());
        let noise = factor((lagged.present() - whitened.transpose() * &whitened).as_ref())?;
        Ok(Self { weights: past.solve(lagged.across()).transpose().to_owned(), past, noise })
    }
}

/// The information between the parts of one Gaussian vector, in nats.
pub(super) fn between(covariance: MatRef<f64>, partition: &Partition) -> Measured<f64> {
    let mut lost = -factor(covariance)?.log_determinant();
    for part in partition.parts() {
        lost += factor(select(covariance, part).as_ref())?.log_determinant();
    }
    Ok(lost.max(0.0) / 2.0)
}

pub(super) fn factor(covariance: MatRef<f64>) -> Measured<Cholesky> {
    Cholesky::new(covariance).ok_or_else(singular)
}

/// A matrix with a block for each part, and zeros between parts. It has a row for each variable, and
/// a column for each variable at each of `order` moments.
pub(super) fn by_parts(
    partition: &Partition,
    order: usize,
    block: impl Fn(usize) -> Mat<f64>,
) -> Mat<f64> {
    let size = partition.variables();
    let mut whole = Mat::zeros(size, order * size);
    for (index, part) in partition.parts().iter().enumerate() {
        let block = block(index);
        for (b, column) in over_moments(part, size, order).into_iter().enumerate() {
            part.iter().enumerate().for_each(|(a, &row)| whole[(row, column)] = block[(a, b)]);
        }
    }
    whole
}

/// Each part's regression on its own past.
pub(super) fn apart(lagged: &Lagged, partition: &Partition) -> Measured<Vec<Fit>> {
    partition.parts().iter().map(|part| Fit::new(&lagged.of_part(part))).collect()
}

pub(super) fn singular() -> Undefined {
    Undefined::new(
        "singular. The states vary in fewer directions than are measured (some are constant or \
         duplicated), so any figure would be rounding noise",
    )
}
