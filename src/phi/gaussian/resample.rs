//! How much of an estimate is noise. The transitions are summed once, in blocks of time, and both
//! the surrogates and the bootstrap are made from those sums.

use faer::Mat;

use super::{
    dynamics::Dynamics,
    fit::{Fit, factor},
    lagged::Lagged,
    transitions::TransitionSums,
};
use crate::{
    Control, Measured, Result, Undefined,
    math::{
        parallel::{in_parallel, in_stage},
        random::Stream,
    },
    phi::Partition,
    settings::PhiMeasure,
};

const MIN_BLOCKS: usize = 10;
const MAX_BLOCKS: usize = 100;
const MAX_BYTES: usize = 40 << 20;
/// A block is at least this many lags long, so that neighbours are nearly independent.
const LAGS_IN_A_BLOCK: usize = 4;
/// Far under the draws' own scatter, and it saves most of a minimization's steps.
const SLACK: f64 = 1e-4;

/// The transitions of each block of time.
#[derive(Debug, Clone)]
pub(crate) struct Blocks(pub Vec<TransitionSums>);

/// In bits, at one partition.
#[derive(Debug, Clone)]
pub(crate) struct Uncertainty {
    /// The mean Φ of surrogates that have the data's zero-lag correlations and no dynamics.
    pub surrogate: f64,
    /// How far that lies above their true Φ.
    pub bias: f64,
    /// The chance that such a surrogate scores as high as the data.
    pub p_value: f64,
    /// The bootstrap's values, moved so that their mean is the estimate less its bias.
    pub draws: Vec<f64>,
}

impl Blocks {
    /// How many blocks suit this many transitions: about as many as each has transitions.
    pub(crate) fn count(transitions: usize, variables: usize, lag: usize) -> usize {
        let fitting = MAX_BYTES / (8 * (2 * variables + 1).pow(2));
        let count = transitions.isqrt().min(transitions / (LAGS_IN_A_BLOCK * lag));
        count.min(fitting).clamp(1, MAX_BLOCKS)
    }

    pub(crate) fn lagged(&self) -> Lagged {
        TransitionSums::total(&self.0).lagged()
    }

    /// The partition is held fixed. Every cut of a surrogate is empty, so a search would find less
    /// there than in data with just one empty cut, and make that cut look integrated.
    pub(crate) async fn uncertainty(
        &self,
        measure: PhiMeasure,
        partition: &Partition,
        stream: &mut Stream,
        control: &dyn Control,
    ) -> Result<Uncertainty> {
        if self.0.len() < MIN_BLOCKS {
            Err(Undefined::new(format!(
                "too few samples. Resampling needs {} transitions, and {} times the lag",
                MIN_BLOCKS.pow(2),
                MIN_BLOCKS * LAGS_IN_A_BLOCK
            )))?;
        }
        let lagged = self.lagged();
        let phi = |lagged: &Lagged| {
            Dynamics { slack: SLACK, ..Dynamics::new(lagged)? }.phi(measure, partition)
        };
        let (estimate, variables, blocks) =
            (Dynamics::new(&lagged)?.phi(measure, partition)?, lagged.variables(), self.0.len());
        let count = ((1 << 25) / variables.pow(3)).clamp(39, 199);
        let mut picks = |bound: usize| -> Vec<Vec<usize>> {
            let mut pick = || stream.below(bound as u32) as usize;
            (0..count).map(|_| (0..blocks).map(|_| pick()).collect()).collect()
        };

        let shares = self.chance_covariances(&lagged)?;
        let with_across =
            |across: Mat<f64>| phi(&Lagged::new(lagged.past(), across.as_ref(), lagged.present()));
        let surrogate = |flips: Vec<usize>| {
            let mut across = Mat::zeros(variables, variables);
            for (share, flip) in shares.iter().zip(flips) {
                if flip == 1 { across -= share } else { across += share }
            }
            with_across(across)
        };
        let resample = |picks: Vec<usize>| {
            phi(&TransitionSums::total(picks.iter().map(|&block| &self.0[block])).lagged())
        };
        let surrogates = in_stage(control, "drawing surrogates", picks(2), surrogate).await?;
        let draws = in_stage(control, "resampling", picks(blocks), resample).await?;
        let all = |values: Vec<Measured<f64>>| {
            let why = "too few samples. Some resamples vary in fewer directions than are measured";
            Measured::<Vec<f64>>::from_iter(values).map_err(|_| Undefined::new(why))
        };
        let (surrogates, mut draws) = (all(surrogates)?, all(draws)?);

        let mean = |values: &[f64]| values.iter().sum::<f64>() / count as f64;
        let bias = mean(&surrogates) - with_across(Mat::zeros(variables, variables))?;
        let shift = estimate - bias - mean(&draws);
        draws.iter_mut().for_each(|draw| *draw += shift);
        let as_high = surrogates.iter().filter(|&&surrogate| surrogate >= estimate).count();
        let p_value = (as_high + 1) as f64 / (count + 1) as f64;
        Ok(Uncertainty { surrogate: mean(&surrogates), bias, p_value, draws })
    }

    /// Each block's share of the covariance of the past with the fit's residuals, those being mixed
    /// to have the present's covariance. A surrogate's present is these residuals, with their sign
    /// flipped in random blocks. Shuffled rows would lose the slowness that makes real noise large.
    fn chance_covariances(&self, lagged: &Lagged) -> Measured<Vec<Mat<f64>>> {
        let (n, fit) = (lagged.variables(), Fit::new(lagged)?);
        let total = |row: usize| self.0.iter().map(|sums| sums.get(row, 2 * n)).sum::<f64>();
        let (samples, means) = (total(2 * n), Vec::from_iter((0..2 * n).map(total)));
        // Maps from [x; y; 1].
        let centred = |first: usize| {
            Mat::from_fn(n, 2 * n + 1, |a, b| match b == 2 * n {
                true => -means[first + a] / samples,
                false => f64::from(b == first + a),
            })
        };
        let residual = centred(n) - &fit.weights * centred(0);
        let mixed = factor(lagged.present())?.lower() * fit.noise.whiten(residual.as_ref());
        let past = centred(0) / samples;
        Ok(in_parallel(&self.0, |sums| &past * sums.to_matrix() * mixed.transpose()))
    }
}
