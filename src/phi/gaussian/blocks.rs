//! A recording's transitions, summed once in blocks of time. How the blocks differ tells how much
//! of an estimate is noise.

use faer::{Mat, MatRef};

use super::{
    dynamics::{Dynamics, Sampling},
    fit::Fit,
    lagged::Lagged,
    sample::Sample,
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
const MAX_BYTES: usize = 80 << 20;
/// A block is at least this many lags long, so that neighbours are nearly independent.
const LAGS_IN_A_BLOCK: usize = 4;

/// The transitions of each block of time.
#[derive(Debug, Clone)]
pub(crate) struct Blocks {
    pub(super) sums: Vec<TransitionSums>,
    /// The covariance of them all.
    pub lagged: Lagged,
    /// The mean of [x; y].
    pub(super) means: Vec<f64>,
    transitions: usize,
}

/// What each block adds to the error of the whole's weights.
pub(crate) struct Errors {
    pub(super) fit: Fit,
    /// Each is a covariance of the whitened past with the residuals. They add up to 0.
    pub(super) shares: Vec<Mat<f64>>,
    pub sampling: Sampling,
}

impl Blocks {
    pub(crate) async fn new(sample: &Sample<'_>, control: &dyn Control) -> Result<Self> {
        let blocks = sample.split(Self::count_for(sample));
        let sums = in_stage(control, "summing the transitions", &blocks, Sample::sums).await?;
        Ok(Self::of_sums(sums, sample.count()))
    }

    /// Those of some of the variables, whose own transitions are `sample`.
    pub(crate) async fn into_part(
        self,
        part: &[usize],
        sample: &Sample<'_>,
        control: &dyn Control,
    ) -> Result<Self> {
        if Self::count_for(sample) != self.sums.len() {
            drop(self);
            return Self::new(sample, control).await;
        }
        Ok(Self::of_sums(in_parallel(self.sums, |sums| sums.of_part(part)), self.transitions))
    }

    /// There are about as many blocks as each has transitions.
    fn count_for(sample: &Sample) -> usize {
        let (transitions, size) = (sample.count(), (sample.order + 1) * sample.variables());
        let count = transitions.isqrt().min(transitions / sample.lag / LAGS_IN_A_BLOCK);
        count.min(MAX_BYTES / (4 * size * size)).clamp(1, MAX_BLOCKS)
    }

    fn of_sums(sums: Vec<TransitionSums>, transitions: usize) -> Self {
        let total = TransitionSums::total(&sums);
        let means = (0..total.one()).map(|a| total.get(a, total.one()) / total.count()).collect();
        Self { sums, lagged: total.lagged(), means, transitions }
    }

    /// Whether there are blocks enough to resample.
    pub(crate) fn check_count(&self) -> Measured<()> {
        (self.sums.len() >= MIN_BLOCKS).then_some(()).ok_or_else(|| {
            Undefined::new(format!(
                "too few samples. Resampling needs {} transitions, and {} times the lag",
                MIN_BLOCKS.pow(2),
                MIN_BLOCKS * LAGS_IN_A_BLOCK
            ))
        })
    }

    /// How long each variable remembers its level, as a share of the recording's length. It is
    /// judged by how much of the variance lies between the blocks' means.
    pub(crate) fn memories(&self) -> Vec<f64> {
        let (variables, blocks) = (self.lagged.variables(), self.sums.len() as f64);
        let memory = |a: usize| {
            let offset = |sums: &TransitionSums| sums.get(a, sums.one()) / sums.count();
            let squares = self.sums.iter().map(|sums| (offset(sums) - self.means[a]).powi(2));
            let share = squares.sum::<f64>() / blocks / self.lagged.joint()[(a, a)];
            (share / (1.0 - share).max(1e-9) / (2.0 * blocks)).min(1.0)
        };
        (0..variables).map(memory).collect()
    }

    pub(crate) async fn errors(&self, control: &dyn Control) -> Result<Errors> {
        let (fit, transitions) = (Fit::new(&self.lagged)?, self.transitions);
        let (n, past) = fit.weights.shape();
        if self.check_count().is_err() {
            let sampling = Sampling { transitions, inflation: 1.0 };
            return Ok(Errors { fit, shares: Vec::new(), sampling });
        }
        // It maps [x; y; 1] to the residual.
        let mut residual = Mat::<f64>::zeros(past + n + 1, n);
        residual.get_mut(..past, ..).copy_from(fit.weights.transpose() * -1.0);
        (0..n).for_each(|v| residual[(past + v, v)] = 1.0);
        let means = MatRef::from_column_major_slice(&self.means, past + n, 1);
        let offset = means.transpose() * residual.get(..past + n, ..) * -1.0;
        residual.get_mut(past + n.., ..).copy_from(offset);

        // The fit has taken up a part of each block's error, which this scale gives back.
        let kept = (1.0 - 1.0 / self.sums.len() as f64) * (1.0 - past as f64 / transitions as f64);
        let share = |sums: &TransitionSums| {
            // The products with x, and in the last column those with the 1.
            let with = |column: usize| if column < past { column } else { past + n };
            let own = Mat::from_fn(past + n + 1, past + 1, |a, b| sums.get(a, with(b)));
            let products = own.transpose() * &residual;
            let centred =
                products.get(..past, ..) - means.get(..past, ..) * products.get(past.., ..);
            fit.past.whiten(centred.as_ref()) / (transitions as f64 * kept.sqrt())
        };
        let shares = in_stage(control, "weighing the blocks", &self.sums, share).await?;
        let size = |share: &Mat<f64>| fit.noise.whiten(share.transpose()).squared_norm_l2();
        let expected = (past * n) as f64 / (transitions - past) as f64;
        let inflation = (shares.iter().map(size).sum::<f64>() / expected).max(1.0);
        Ok(Errors { fit, shares, sampling: Sampling { transitions, inflation } })
    }

    /// Φ across each of some cuts, in each resample of the blocks.
    pub(crate) async fn bootstrap(
        &self,
        measure: PhiMeasure,
        cuts: &[Partition],
        stream: &mut Stream,
        control: &dyn Control,
    ) -> Result<Vec<Vec<f64>>> {
        let blocks = self.sums.len();
        let mut picks = || {
            let mut counts = vec![0.0; blocks];
            (0..blocks).for_each(|_| counts[stream.below(blocks as u32) as usize] += 1.0);
            counts
        };
        let picks = Vec::from_iter((0..draws(&self.lagged, 0.0)).map(|_| picks()));
        let resample = |counts: Vec<f64>| {
            let sums = TransitionSums::weighted_total(&self.sums, &counts);
            let dynamics = Dynamics::rough(&sums.lagged())?;
            cuts.iter().map(|cut| dynamics.phi(measure, cut)).collect()
        };
        Ok(all_of(in_stage(control, "resampling", picks, resample).await?)?)
    }
}

/// How many resamples are affordable, if each takes `more` multiplications besides its measuring.
pub(super) fn draws(lagged: &Lagged, more: f64) -> usize {
    let measuring = 4.0 * (lagged.joint().nrows() as f64).powi(3);
    ((1e9 / (measuring + more)) as usize).clamp(39, 199)
}

pub(super) fn all_of<T>(draws: Vec<Measured<T>>) -> Measured<Vec<T>> {
    let why = "too few samples. Some resamples vary in fewer directions than are measured";
    Measured::<Vec<T>>::from_iter(draws).map_err(|_| Undefined::new(why))
}
