//! The five measures of what a partition loses, for a system taken as linear and Gaussian.

use std::f64::consts::LN_2;

use super::{
    decoding,
    fit::{Fit, between, factor, singular},
    geometric,
    lagged::Lagged,
};
use crate::{Measured, Undefined, math::cholesky::Cholesky, phi::Partition, settings::PhiMeasure};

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
    /// Fits the system, unless its covariance is singular.
    pub fn new(lagged: &Lagged) -> Measured<Self> {
        let lagged = lagged.standardized();
        let whole = Fit::new(&lagged)?;
        let is_sound = whole.past.pivots().chain(whole.noise.pivots()).all(|left| left > SINGULAR);
        if is_sound { Ok(Self { lagged, whole, slack: 0.0 }) } else { Err(singular()) }
    }

    /// How many variables it has.
    pub fn variables(&self) -> usize {
        self.lagged.variables()
    }

    /// Φ in bits, across a partition of all its variables.
    pub fn phi(&self, measure: PhiMeasure, partition: &Partition) -> Measured<f64> {
        self.check(partition)?;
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
                self.predictive()?
                    - decoding::information(&self.lagged, &self.whole, partition, &fits)?
            }
            PhiMeasure::Geometric => {
                geometric::divergence(&self.lagged, &self.whole, partition, &fits, self.slack)?
            }
        };
        Ok(nats.max(measure.lower_bound()) / LN_2)
    }

    /// What its Φ across a partition is made of.
    pub fn anatomy(&self, partition: &Partition) -> Measured<Anatomy> {
        self.check(partition)?;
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

    fn check(&self, partition: &Partition) -> Measured<()> {
        match (partition.variables(), self.variables()) {
            (divided, own) if divided == own => Ok(()),
            (divided, own) => Err(Undefined::new(format!(
                "the partition divides {divided} variables, and the system has {own}"
            ))),
        }
    }

    /// I(x; y), in nats.
    fn predictive(&self) -> Measured<f64> {
        let present = factor(self.lagged.present())?;
        Ok((present.log_determinant() - self.whole.noise.log_determinant()) / 2.0)
    }
}
