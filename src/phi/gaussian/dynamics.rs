//! The five measures of what a partition loses, for a system taken as linear and Gaussian.

use std::{f64::consts::LN_2, sync::OnceLock};

use faer::Mat;

use super::{
    bisection::{self, Inverses},
    decoding,
    fit::{Fit, apart, between, factor, singular},
    geometric,
    lagged::Lagged,
};
use crate::{Measured, Undefined, math::cholesky::Cholesky, phi::Partition, settings::PhiMeasure};

/// A variable that the others explain to within this share of its variance is rounding noise.
const SINGULAR: f64 = 1e-13;
/// Far under the scatter of resampled figures, and it saves most of a minimization's steps.
const SLACK: f64 = 1e-4;

/// A system whose covariance is fit to be measured.
#[derive(Debug, Clone)]
pub struct Dynamics {
    pub(super) lagged: Lagged,
    pub(super) whole: Fit,
    /// The share by which geometric Φ may miss its minimum.
    pub(super) slack: f64,
    /// What it was estimated from. With that, a search takes each cut's bias off its Φ.
    pub(super) sampling: Option<Sampling>,
    inverses: OnceLock<Inverses>,
}

/// How much chance adds to an estimate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sampling {
    pub transitions: usize,
    /// How many times more the fit's weights vary than they would with independent, steady noise.
    pub inflation: f64,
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
        let dynamics =
            Self { lagged, whole, slack: 0.0, sampling: None, inverses: OnceLock::new() };
        if is_sound { Ok(dynamics) } else { Err(singular()) }
    }

    /// For one of many resamples, whose figure need not be exact.
    pub(super) fn rough(lagged: &Lagged) -> Measured<Self> {
        Ok(Self { slack: SLACK, ..Self::new(lagged)? })
    }

    /// The same system, known to be an estimate.
    pub(crate) fn sampled(self, sampling: Sampling) -> Self {
        Self { sampling: Some(sampling), ..self }
    }

    /// Some of its variables, as a system of their own.
    pub(super) fn of_part(&self, part: &[usize]) -> Measured<Self> {
        Ok(Self { sampling: self.sampling, ..Self::rough(&self.lagged.of_part(part))? })
    }

    /// How many variables it has.
    pub fn variables(&self) -> usize {
        self.lagged.variables()
    }

    /// Φ in bits, across a partition of all its variables.
    pub fn phi(&self, measure: PhiMeasure, partition: &Partition) -> Measured<f64> {
        self.check(partition)?;
        if let ([first, second], true) = (partition.parts(), self.bisects(measure)) {
            let side = if first.len() <= second.len() { first } else { second };
            let nats =
                bisection::divergence(&self.lagged, &self.whole, self.inverses(), side, self.slack);
            // Where rounding stops the short way, the long one may still get there.
            if let Some(nats) = nats {
                return Ok(nats.max(0.0) / LN_2);
            }
        }
        let fits = apart(&self.lagged, partition)?;
        let lost = |of: fn(&Fit) -> &Cholesky| {
            let apart: f64 = fits.iter().map(|fit| of(fit).log_determinant()).sum();
            (apart - of(&self.whole).log_determinant()) / 2.0
        };
        let interaction = lost(|fit| &fit.noise);
        let nats = match measure {
            // Ay, Entropy 17, 2015.
            PhiMeasure::StochasticInteraction => interaction,
            // Hidaka and Oizumi, arXiv 1708.01444, 2017.
            PhiMeasure::MutualInformation => interaction + lost(|fit| &fit.past),
            // Barrett and Seth, PLOS Computational Biology 7, 2011.
            PhiMeasure::WholeMinusSum => interaction - between(self.lagged.present(), partition)?,
            PhiMeasure::MismatchedDecoding => {
                self.predictive()?
                    - decoding::information(&self.lagged, &self.whole, partition, &fits)?
            }
            PhiMeasure::Geometric => {
                geometric::divergence(&self.lagged, &self.whole, partition, &fits, self.slack)?.0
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

    /// The weights of the nearest system in which no part acts on another, for standardized values.
    pub(super) fn cut_weights(&self, partition: &Partition) -> Measured<Mat<f64>> {
        let fits = apart(&self.lagged, partition)?;
        Ok(geometric::divergence(&self.lagged, &self.whole, partition, &fits, self.slack)?.1)
    }

    /// The bits that chance adds for each weight that is fitted, by Wishart's law to first order.
    pub(crate) fn chance(&self) -> f64 {
        let (variables, order) = (self.variables() as f64, self.lagged.order() as f64);
        let spent = (0.75 * order + 0.5) * variables + 1.0;
        let bits = |own: Sampling| own.inflation / (2.0 * LN_2 * (own.transitions as f64 - spent));
        self.sampling.map_or(0.0, bits)
    }

    /// The bits that chance adds to a measure across a cut that parts so many pairs of variables.
    pub(crate) fn bias(&self, measure: PhiMeasure, pairs: usize) -> f64 {
        let order = self.lagged.order();
        let weights = match measure {
            PhiMeasure::StochasticInteraction => 2 * order + 1,
            PhiMeasure::MutualInformation => (order + 1).pow(2),
            _ => 2 * order,
        };
        self.chance() * (weights * pairs) as f64
    }

    /// About how many multiplications a measure takes at a cut with a smaller part of this size.
    pub(super) fn work(&self, measure: PhiMeasure, smaller_part: usize) -> f64 {
        let (variables, turns) = match self.bisects(measure) {
            true => (smaller_part, 20.0),
            false => (self.variables(), if measure.is_iterative() { 20.0 } else { 1.0 }),
        };
        turns * (((self.lagged.order() + 1) * variables) as f64).powi(3) + 2e5
    }

    pub(super) fn inverses(&self) -> &Inverses {
        self.inverses.get_or_init(|| Inverses::new(&self.whole))
    }

    /// Whether a cut in two is measured from its smaller side alone. That takes the past's inverse,
    /// which loses digits that a reservoir's nearly singular states cannot spare.
    pub(super) fn bisects(&self, measure: PhiMeasure) -> bool {
        let is_recording = self.lagged.order() > 1 || self.slack > 0.0 || self.sampling.is_some();
        measure == PhiMeasure::Geometric && is_recording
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
