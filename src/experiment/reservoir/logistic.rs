//! The logistic readout as one of a reservoir's measurements.

use std::cell::Cell;

use super::{Predictor, runner::Runner};
use crate::{
    Result,
    corpus::{SYMBOLS, Splits},
    error::measured,
    experiment::{Context, Learning, Scores, Sheet},
    figure::Note,
    math::moments::Precision,
    nn::Curve,
    readout::{
        logistic::{Budget, Fit, Fitted, Whitening},
        task::Job,
    },
    settings::{Measure, ReservoirSettings, Switch},
};

/// A last epoch that gains more than this is pointed out.
const STILL_LEARNING_BPC: f64 = 0.02;

/// Prediction of the next character by a readout that is trained by gradient descent.
#[derive(Debug, Clone)]
pub struct Logistic {
    /// How well it predicts after its best epoch, from unrounded states.
    pub scores: Scores,
    /// How it got there.
    pub learning: Learning,
    /// How many it learns.
    pub parameters: usize,
    /// The characters in each step.
    pub batch: usize,
    /// The bits that each state was kept in for training: 8 or 32.
    pub state_bits: u32,
    /// Unless it diverged.
    pub(super) predictor: Option<Predictor>,
}

impl Logistic {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        settings: &ReservoirSettings,
        text: Splits<'_>,
    ) -> Result<Self> {
        let Fitted { readout, curve, state_bits } = train(runner, settings, text).await?;
        let parameters = SYMBOLS * readout.columns();
        let predictor = Predictor::new(Measure::Logistic, runner, readout.into(), 1.0);
        let score = async {
            curve.verdict()?;
            runner.score(text, async |text| predictor.bpc(runner, text).await).await
        };
        let bpc = measured(score.await)?;
        Ok(Self {
            learning: Learning::new(&curve),
            parameters,
            batch: settings.logistic.batch_for(text.train.len()),
            state_bits,
            predictor: bpc.is_ok().then_some(predictor),
            scores: Scores::new("Logistic", bpc, still_learning(&curve)),
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        self.scores.show("logistic_", sheet);
        sheet.fact("parameters", self.parameters);
        sheet.fact("logistic_batch", self.batch);
        sheet.fact("logistic_state_bits", self.state_bits);
        self.learning.show("logistic_", "Logistic curve", sheet);
    }
}

async fn train(
    runner: &Runner<'_>,
    settings: &ReservoirSettings,
    text: Splits<'_>,
) -> Result<Fitted> {
    let (Context { control, host, .. }, weights) = (runner.context, &*runner.weights);
    let mut whitening = None;
    if settings.logistic.whitening == Switch::On {
        let range = 0..text.train.len().min(Whitening::characters_wanted(weights.units()));
        let job = Job::Moments { offsets: vec![], precision: Precision::Fixed };
        whitening = Some(Whitening::new(&runner.sum(text.train, range, job).await?));
    }

    control.progress("making the states", 0.0);
    let told = Cell::new(0);
    let watch = |curve: &Curve, share| {
        control.progress("fitting the logistic readout", share);
        let new = curve.points.iter().skip(told.replace(curve.points.len()));
        new.for_each(|&point| host.validated(point));
    };
    let fit = Fit {
        weights,
        text,
        warm_up: runner.warm_up,
        seed: settings.seed,
        settings: &settings.logistic,
        budget: Budget::new(&settings.logistic, weights.units(), text.train.len())?,
        whitening,
        control,
        watch: &watch,
    };
    fit.run().await
}

fn still_learning(curve: &Curve) -> Option<Note> {
    let [.., before, last] = curve.points[..] else { return None };
    let text = "The logistic readout was still learning fast when its epochs ran out, so its figure \
                sells it short. Give it more epochs or, on a short text, a smaller batch.";
    let is_cut_short =
        curve.verdict().is_ok() && before.valid_bpc - last.valid_bpc > STILL_LEARNING_BPC;
    is_cut_short.then(|| Note::new("logistic", text))
}
