//! Prediction and memory by ridge maps, each as the passes over the text that it needs.

use std::{ops::Range, sync::Arc};

use futures::future::{OptionFuture, try_join};

use super::{Quality, runner::Runner, task::Job};
use crate::{
    Result,
    corpus::Splits,
    error::grouped,
    math::{
        dense::Dense,
        moments::{Moments, Precision},
        ridge::{self, Unsolved},
    },
    readout::{
        depth::{self, Hits, LAGS},
        prediction::{self, ALL_RUNGS, Losses, USUAL_RUNGS},
    },
};

/// A measurement, or why the settings and the text allow none. That is an answer, not an error.
pub type Measured<T> = std::result::Result<T, String>;

/// Unwraps a [`Measured`], or returns its reason as the function's own answer.
macro_rules! measured {
    ($value:expr) => {
        match $value {
            Ok(value) => value,
            Err(reason) => return Ok(Err(reason)),
        }
    };
}

#[derive(Debug, Clone)]
pub struct Prediction {
    /// From [h; 1] to the next character's 27 scores.
    pub readout: Arc<Dense>,
    pub temperature: f64,
    pub temperature_at_bound: bool,
    pub valid_bpc: f64,
    pub test_bpc: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Memory {
    /// From [h; 1] to 27 scores for each lag.
    pub decoder: Arc<Dense>,
    pub accuracies: [f64; LAGS],
}

pub async fn prediction(
    runner: &Runner<'_>,
    text: Splits<'_>,
    lambda: f64,
    quality: Quality,
) -> Result<Measured<Prediction>> {
    // The last character has no next one.
    let but_last = |text: &[u8]| 0..text.len() - 1;
    let scored = if text.test.len() > 1 { text.test } else { text.valid };
    let scored = quality.scored(scored.len().min(text.valid.len()));
    let readout = fit(runner, text.train, but_last(text.train), scored, &[1], |_| lambda);
    let (readout, precision) = measured!(readout.await?);

    let losses = async |text: &[u8], rungs: Range<usize>| {
        let job = Job::Losses { readout: readout.clone(), rungs, precision };
        runner.sum::<Losses>(text, but_last(text), job).await
    };
    let score = async |rungs: Range<usize>| {
        let test =
            OptionFuture::from((text.test.len() > 1).then(|| losses(text.test, rungs.clone())));
        try_join(losses(text.valid, rungs.clone()), async { test.await.transpose() }).await
    };
    let (mut valid, mut test) = score(USUAL_RUNGS).await?;
    if valid.best_rung().is_err() {
        (valid, test) = score(ALL_RUNGS).await?;
    }
    let (Ok(rung) | Err(rung)) = valid.best_rung();
    Ok(Ok(Prediction {
        readout: readout.clone(),
        temperature: prediction::temperature(rung),
        temperature_at_bound: valid.best_rung().is_err(),
        valid_bpc: valid.bpc(rung),
        test_bpc: test.map(|test| test.bpc(rung)),
    }))
}

pub async fn memory(
    runner: &Runner<'_>,
    valid: &[u8],
    quality: Quality,
) -> Result<Measured<Memory>> {
    let cut = depth::fitted_length(valid.len());
    let (scored, offsets) = (quality.scored(valid.len() - cut), depth::offsets());
    let (decoder, precision) =
        measured!(fit(runner, valid, 0..cut, scored, &offsets, depth::penalty).await?);
    let hits: Hits = runner
        .sum(valid, cut..valid.len(), Job::Hits { decoder: decoder.clone(), precision })
        .await?;
    Ok(Ok(Memory { decoder, accuracies: hits.accuracies() }))
}

impl Quality {
    /// How many scored samples a fit's precision must suit. An estimate's own noise is far above
    /// what rounding adds, so it never pays for f64 on account of its short text.
    fn scored(self, samples: usize) -> usize {
        if self == Self::Estimate { usize::MAX } else { samples }
    }
}

/// A ridge map from [h; 1] to the symbol at each offset. It is summed in fixed point, and again in
/// f64 if that proves too coarse. The precision that served will do for scoring it too.
async fn fit(
    runner: &Runner<'_>,
    text: &[u8],
    range: Range<usize>,
    scored: usize,
    offsets: &[isize],
    penalty: impl Fn(&Moments) -> f64,
) -> Result<Measured<(Arc<Dense>, Precision)>> {
    let (samples, features) = (range.len(), runner.weights.units() + 1);
    if samples <= features {
        let [samples, features] = [samples, features].map(grouped);
        return Ok(Err(format!(
            "undefined: fewer samples than dimensions. {samples} characters cannot fit {features} \
             weights a symbol; use more text or fewer units"
        )));
    }
    for precision in [Precision::Fixed, Precision::Double] {
        let job = Job::Moments { offsets: offsets.to_vec(), precision };
        let moments: Moments = runner.sum(text, range.clone(), job).await?;
        match ridge::solve(&moments, samples, scored, penalty(&moments)) {
            Ok(map) => {
                let map = Dense::from_fn(map.ncols(), features, |i, j| map[(j, i)]);
                return Ok(Ok((map.into(), precision)));
            }
            Err(Unsolved::TooCoarse | Unsolved::Singular) => {}
        }
    }
    Ok(Err("undefined: singular. Some of the states are constant or duplicated on this text, and \
            the ridge penalty (lambda) is too small to make up for it"
        .into()))
}
