//! Prediction by a ridge readout, and the ridge fit that memory is measured with too.

use std::{ops::Range, sync::Arc};

use futures::future::{OptionFuture, try_join};

use super::{Predictor, Quality, runner::Runner};
use crate::{
    Measured, Result, Undefined,
    corpus::Splits,
    error::measured,
    experiment::{Scores, Sheet},
    figure::{Figure, Note, Unit},
    math::{
        dense::Dense,
        moments::{Moments, Precision},
        ridge::{self, Unsolved},
    },
    readout::{
        prediction::{self, ALL_RUNGS, Losses, USUAL_RUNGS},
        task::Job,
    },
    settings::Measure,
    wording::grouped,
};

/// Prediction of the next character by ridge regression on the state.
#[derive(Debug, Clone)]
pub struct Ridge {
    /// How well it predicts.
    pub scores: Scores,
    pub(super) predictor: Measured<Predictor>,
}

impl Ridge {
    pub(in crate::experiment) async fn measure(
        runner: &Runner<'_>,
        text: Splits<'_>,
        lambda: f64,
        quality: Quality,
    ) -> Result<Self> {
        // The last character has no next one.
        let but_last = |text: &[u8]| 0..text.len() - 1;
        let scored = if text.test.len() > 1 { text.test } else { text.valid };
        let scored = quality.scored(scored.len().min(text.valid.len()));
        let fitted = fit(runner, text.train, but_last(text.train), scored, &[1], |_| lambda);
        let (readout, precision) = match measured(fitted.await)? {
            Ok(fitted) => fitted,
            Err(why) => {
                return Ok(Self {
                    scores: Scores::new("Ridge", Err(why.clone()), None),
                    predictor: Err(why),
                });
            }
        };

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
        let temperature = prediction::temperature(rung);
        let bpc = (valid.bpc(rung), test.map(|test| test.bpc(rung)));
        Ok(Self {
            scores: Scores::new(
                "Ridge",
                Ok(bpc),
                valid.best_rung().is_err().then(|| at_bound(temperature)),
            ),
            predictor: Ok(Predictor::new(Measure::Ridge, runner, readout, temperature)),
        })
    }

    /// What the readout's scores are divided by before the softmax.
    pub fn temperature(&self) -> Measured<f64> {
        self.predictor.as_ref().map(|fit| fit.temperature).map_err(Clone::clone)
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        self.scores.show("ridge_", sheet);
        let temperature = Figure::new("Ridge, softmax temperature", Unit::None, self.temperature());
        sheet.record("ridge_temperature", &temperature);
    }
}

fn at_bound(temperature: f64) -> Note {
    let cause = match temperature {
        ..1.0 => "the text is so repetitive that the readout is never wrong",
        _ => "the readout tells nothing about the validation text",
    };
    Note::new("ridge", format!("The softmax temperature ran to its bound: {cause}."))
}

/// Whether so many samples can fit a map from [h; 1].
pub(super) fn can_fit(samples: usize, units: usize) -> bool {
    samples > units + 1
}

/// A ridge map from [h; 1] to the symbol at each offset. It is summed in fixed point, and again in
/// f64 if that proves too coarse. The precision that served will do for scoring it too.
pub(super) async fn fit(
    runner: &Runner<'_>,
    text: &[u8],
    range: Range<usize>,
    scored: usize,
    offsets: &[isize],
    penalty: impl Fn(&Moments) -> f64,
) -> Result<(Arc<Dense>, Precision)> {
    let (samples, features) = (range.len(), runner.weights.units() + 1);
    if !can_fit(samples, runner.weights.units()) {
        let [samples, features] = [samples, features].map(grouped);
        Err(Undefined::new(format!(
            "fewer samples than dimensions. {samples} characters cannot fit {features} weights a \
             symbol; use more text or fewer units"
        )))?;
    }
    for precision in [Precision::Fixed, Precision::Double] {
        let job = Job::Moments { offsets: offsets.to_vec(), precision };
        let moments: Moments = runner.sum(text, range.clone(), job).await?;
        runner.context.control.progress("solving for a readout", 0.0);
        match ridge::solve(&moments, samples, scored, penalty(&moments)) {
            Ok(map) => {
                return Ok((
                    Dense::from_fn(map.ncols(), features, |i, j| map[(j, i)]).into(),
                    precision,
                ));
            }
            Err(Unsolved::TooCoarse | Unsolved::Singular) => {}
        }
    }
    Err(Undefined::new(
        "singular. Some of the states are constant or duplicated on this text, and the ridge \
         penalty (lambda) is too small to make up for it",
    ))?
}
