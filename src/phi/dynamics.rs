//! The five measures of what a partition loses, for a system taken as linear and Gaussian.

use std::f64::consts::LN_2;

use faer::{Mat, MatRef};

use super::{Lagged, Partition, Undefined, decoding, geometric, lagged::select, singular};
use crate::{math::cholesky::Cholesky, settings::PhiMeasure};

/// A variable that the others explain to within this share of its variance is rounding noise.
const SINGULAR: f64 = 1e-13;

/// A system whose covariance is fit to be measured.
#[derive(Debug, Clone)]
pub struct Dynamics {
    pub(super) lagged: Lagged,
    pub(super) whole: Fit,
    /// The share by which geometric Φ may miss its minimum.
    pub(super) slack: f64,
}

/// The regression y = A x + e of a system's, or a part's, present on its own past.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    /// A.
    pub weights: Mat<f64>,
    /// The covariances of x and of e.
    pub past: Cholesky,
    pub noise: Cholesky,
}

/// What a system's Φ is made of, in bits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Anatomy {
    /// What the whole past tells of the whole present: I(x; y).
    pub predictive: f64,
    /// What the parts tell of each other at one moment. Stochastic interaction is this plus
    /// whole-minus-sum.
    pub zero_lag: f64,
    /// What the other parts' past adds to each part's prediction, summed over the parts.
    pub transfer: f64,
    /// What the parts' unpredictable remainders tell of each other. Stochastic interaction is this
    /// plus the transfer.
    pub shared_noise: f64,
}

impl Dynamics {
    pub fn new(lagged: &Lagged) -> Result<Self, Undefined> {
        let lagged = lagged.standardized();
        let whole = Fit::new(&lagged)?;
        let is_sound = whole.past.pivots().chain(whole.noise.pivots()).all(|left| left > SINGULAR);
        if is_sound { Ok(Self { lagged, whole, slack: 0.0 }) } else { Err(singular()) }
    }

    pub fn variables(&self) -> usize {
        self.lagged.variables()
    }

    /// Φ across a partition, in bits.
    pub fn phi(&self, measure: PhiMeasure, partition: &Partition) -> Result<f64, Undefined> {
        let fit = |part: &Vec<usize>| Fit::new(&self.lagged.of_part(part));
        let fits: Vec<Fit> = partition.parts().iter().map(fit).collect::<Result<_, _>>()?;
        let lost = |of: fn(&Fit) -> &Cholesky| {
            let apart: f64 = fits.iter().map(|fit| of(fit).log_determinant()).sum();
            (apart - of(&self.whole).log_determinant()) / 2.0
        };
        let interaction = lost(|fit| &fit.noise);
        let nats = match measure {
            PhiMeasure::StochasticInteraction => interaction,
            PhiMeasure::MutualInformation => interaction + lost(|fit| &fit.past),
            PhiMeasure::WholeMinusSum => interaction - between(self.lagged.present(), partition)?,
            PhiMeasure::MismatchedDecoding => {
                self.predictive()? - decoding::information(self, partition, &fits)?
            }
            PhiMeasure::Geometric => geometric::divergence(self, partition, &fits)?,
        };
        Ok(nats.max(measure.lower_bound()) / LN_2)
    }

    pub fn anatomy(&self, partition: &Partition) -> Result<Anatomy, Undefined> {
        let noise = self.whole.noise.lower();
        let shared_noise = between((noise * noise.transpose()).as_ref(), partition)? / LN_2;
        Ok(Anatomy {
            predictive: self.predictive()? / LN_2,
            zero_lag: between(self.lagged.present(), partition)? / LN_2,
            transfer: self.phi(PhiMeasure::StochasticInteraction, partition)? - shared_noise,
            shared_noise,
        })
    }

    /// The share of each variable's variance that the whole past explains, on average.
    pub fn explained(&self) -> f64 {
        1.0 - self.whole.noise.lower().squared_norm_l2() / self.variables() as f64
    }

    /// I(x; y), in nats.
    fn predictive(&self) -> Result<f64, Undefined> {
        let present = factor(self.lagged.present())?;
        Ok((present.log_determinant() - self.whole.noise.log_determinant()) / 2.0)
    }
}

impl Fit {
    pub fn new(lagged: &Lagged) -> Result<Self, Undefined> {
        let past = factor(lagged.past())?;
        let whitened = past.whiten(lagged.across());
        let noise = factor((lagged.present() - whitened.transpose() * &whitened).as_ref())?;
        Ok(Self { weights: past.solve(lagged.across()).transpose().to_owned(), past, noise })
    }
}

/// The information between the parts of one Gaussian vector, in nats.
pub(super) fn between(covariance: MatRef<f64>, partition: &Partition) -> Result<f64, Undefined> {
    let mut lost = -factor(covariance)?.log_determinant();
    for part in partition.parts() {
        lost += factor(select(covariance, part).as_ref())?.log_determinant();
    }
    Ok(lost.max(0.0) / 2.0)
}

pub(super) fn factor(covariance: MatRef<f64>) -> Result<Cholesky, Undefined> {
    Cholesky::new(covariance).ok_or_else(singular)
}

/// A matrix with a block for each part, and zeros between parts.
pub(super) fn by_parts(partition: &Partition, block: impl Fn(usize) -> Mat<f64>) -> Mat<f64> {
    let size = partition.parts().iter().map(Vec::len).sum();
    let mut whole = Mat::zeros(size, size);
    for (index, part) in partition.parts().iter().enumerate() {
        let block = block(index);
        for (b, &column) in part.iter().enumerate() {
            part.iter().enumerate().for_each(|(a, &row)| whole[(row, column)] = block[(a, b)]);
        }
    }
    whole
}
