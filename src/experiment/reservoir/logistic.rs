//! The logistic readout as one of a reservoir's measurements, and either readout as a model.

use std::{cell::Cell, sync::Arc};

use super::{Findings, Measured, Retriever, runner::Runner, task::Job};
use crate::{
    Result,
    corpus::{SYMBOLS, Splits},
    experiment::{Host, Report},
    math::{dense::Dense, moments::Precision},
    nn::Curve,
    readout::{
        logistic::{Budget, Fit, Fitted, Whitening},
        prediction::{Losses, temperature},
    },
    reservoir::Weights,
    settings::{Measure, ReservoirSettings, Switch},
};

/// A last epoch that gains more than this is pointed out.
const STILL_LEARNING_BPC: f64 = 0.02;

#[derive(Debug, Clone)]
pub struct Logistic {
    pub fitted: Fitted,
    /// On the validation text and the test text, with the states unrounded.
    pub bpc: Measured<(f64, Option<f64>)>,
}

/// A reservoir with one of its readouts: the next character is softmax(readout · [h; 1] / T).
#[derive(Debug, Clone)]
pub struct Predictor {
    pub weights: Arc<Weights>,
    pub readout: Dense,
    pub temperature: f64,
    pub warm_up: usize,
}

/// `None` if the readout is not asked for. Call it before any work: it may refuse the settings.
pub(super) fn budget(settings: &ReservoirSettings) -> Result<Option<Budget>> {
    let budget = || Budget::new(&settings.logistic, settings.units as usize);
    settings.measure.contains(&Measure::Logistic).then(budget).transpose()
}

pub(super) async fn measure(
    runner: &Runner<'_>,
    settings: &ReservoirSettings,
    text: Splits<'_>,
) -> Result<Option<Logistic>> {
    let Some(budget) = budget(settings)? else { return Ok(None) };
    let (host, weights) = (runner.host, &*runner.weights);
    let mut whitening = None;
    if settings.logistic.whitening == Switch::On {
        let range = 0..text.train.len().min(Whitening::characters_wanted(weights.units()));
        let job = Job::Moments { offsets: vec![], precision: Precision::Fixed };
        whitening = Some(Whitening::new(&runner.sum(text.train, range, job).await?));
    }

    let told = Cell::new(0);
    let watch = |curve: &Curve, share| {
        host.progress("fitting the logistic readout", share);
        let new = curve.points.iter().skip(told.replace(curve.points.len()));
        new.for_each(|&point| host.validated(point));
    };
    let fit = Fit {
        weights,
        text,
        warm_up: runner.warm_up,
        seed: settings.seed,
        settings: &settings.logistic,
        budget,
        whitening,
        pause: &|| host.pause(),
        watch: &watch,
    };
    let fitted = fit.run().await?;

    let score = async |text| bpc(runner, &fitted.readout, 1.0, text).await;
    let bpc = match fitted.curve.verdict() {
        Ok(_) if text.test.len() > 1 => {
            Ok((score(text.valid).await?, Some(score(text.test).await?)))
        }
        Ok(_) => Ok((score(text.valid).await?, None)),
        Err(reason) => Err(reason),
    };
    Ok(Some(Logistic { fitted, bpc }))
}

async fn bpc(
    runner: &Runner<'_>,
    readout: &Dense,
    own_temperature: f64,
    text: &[u8],
) -> Result<f64> {
    // Losses are summed at a ladder's temperatures, so the readout is scaled to suit its first rung.
    let scale = temperature(0.0) / own_temperature;
    let scaled =
        Dense::from_fn(SYMBOLS, readout.columns(), |i, j| scale * f64::from(readout.get(i, j)));
    let job = Job::Losses { readout: scaled.into(), rungs: 0..2, precision: Precision::Double };
    Ok(runner.sum::<Losses>(text, 0..text.len() - 1, job).await?.bpc(0.0))
}

impl Logistic {
    pub(super) fn write_metrics(&self, report: &mut Report) {
        let bpc = self.bpc.as_ref();
        report.metric_or("logistic_valid_bpc", "logistic_status", bpc.map(|bpc| bpc.0));
        if let Some(test_bpc) = bpc.map(|bpc| bpc.1).transpose() {
            report.metric("logistic_test_bpc", test_bpc.ok());
        }
        report.metric("parameters", SYMBOLS * self.fitted.readout.columns());
        report.metric("logistic_state_bits", self.fitted.state_bits);
        report.curve("logistic_", &self.fitted.curve);
        if let (Ok(_), [.., before, last]) = (bpc, &self.fitted.curve.points[..])
            && before.valid_bpc - last.valid_bpc > STILL_LEARNING_BPC
        {
            report.note(
                "logistic",
                "The logistic readout was still learning fast when its epochs ran out, so its figure \
                 sells it short. Give it more epochs or, on a short text, a smaller batch.",
            );
        }
    }
}

impl Findings {
    /// The reservoir with its ridge or its logistic readout, if that one was fitted.
    pub fn predictor(&self, readout: Measure) -> Option<Predictor> {
        let (readout, temperature) = if readout == Measure::Logistic {
            (&self.logistic.as_ref().filter(|fit| fit.bpc.is_ok())?.fitted.readout, 1.0)
        } else {
            self.prediction.iter().flatten().map(|fit| (&*fit.readout, fit.temperature)).next()?
        };
        Some(Predictor {
            weights: self.weights.clone(),
            readout: readout.clone(),
            temperature,
            warm_up: self.warm_up,
        })
    }
}

impl Predictor {
    /// The same as [`Self::bpc`], with this retriever refining the readout's guess.
    pub async fn bpc_with(
        &self,
        retriever: &Retriever,
        host: &dyn Host,
        text: &[u8],
    ) -> Result<f64> {
        retriever.bpc(&Runner::new(host, self.weights.clone(), self.warm_up, None), text).await
    }

    /// Bits per character of all but the first of two symbols or more.
    pub async fn bpc(&self, host: &dyn Host, text: &[u8]) -> Result<f64> {
        let runner = Runner::new(host, self.weights.clone(), self.warm_up, None);
        bpc(&runner, &self.readout, self.temperature, text).await
    }
}
