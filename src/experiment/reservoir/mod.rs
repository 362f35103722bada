//! The reservoir experiment: prediction, memory and Φ of one reservoir on one text.

mod findings;
mod instruments;
mod integration;
mod logistic;
mod placement;
mod retrieval;
mod runner;
mod task;
mod views;

use std::sync::Arc;

pub use findings::Findings;
use futures::future::try_join4;
pub use instruments::{Measured, Memory, Prediction};
pub use integration::Integration;
pub use logistic::{Logistic, Predictor};
pub use retrieval::{Retrieval, Retriever};
use runner::Runner;
pub use task::{Job, Sums, Task};
pub use views::{Reading, Trace, Wiring};
use web_time::Instant;

use super::{Host, Report};
use crate::{
    Error, Result,
    corpus::{Corpus, Splits},
    math::moments::Precision,
    phi::projected,
    readout::depth::LAGS,
    reservoir::{Recurrence, Segmentation, Weights, gpu::Gpu},
    settings::{Measure, ReservoirSettings, Settings},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quality {
    /// A few thousand characters and a short warm-up: something to show while a slider moves.
    Estimate,
    Settled,
}

/// A report, and the fitted reservoir behind it.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub report: Report,
    pub findings: Findings,
}

/// Measures a reservoir on all of this machine's cores.
#[cfg(not(target_family = "wasm"))]
pub fn measure(settings: &ReservoirSettings, corpus: &Corpus) -> Result<Outcome> {
    let host = super::Threads::default();
    futures::executor::block_on(run(&host, settings, corpus, Quality::Settled, None))
}

/// Measures a reservoir. Given the `last` run's findings, it keeps what the new settings share
/// with them.
pub async fn run(
    host: &dyn Host,
    settings: &ReservoirSettings,
    corpus: &Corpus,
    quality: Quality,
    last: Option<&Findings>,
) -> Result<Outcome> {
    let start = Instant::now();
    settings.validate()?;
    corpus.check_identity(&settings.text)?;
    logistic::budget(settings)?;
    retrieval::check_memory(settings, corpus.splits(settings.text.budget()).train.len())?;

    host.progress("building", 0.0);
    let recurrence = match last.filter(|last| Recurrence::is_same_for(&last.settings, settings)) {
        Some(last) => last.weights.recurrence.clone(),
        None => Recurrence::new(settings)?,
    };
    let weights = Arc::new(Weights::around(recurrence, settings));

    let mut settings_used = settings.clone();
    let mut warm_up = Segmentation::warm_up_for(settings.leak);
    if quality == Quality::Estimate {
        let text = &mut settings_used.text;
        text.train_chars = text.train_chars.min((8 * settings.units).max(4000));
        text.valid_chars =
            text.valid_chars.min((4 * settings.units).max(projected::MIN_CHARACTERS as u32));
        text.test_chars = 0;
        warm_up = (warm_up / 10).max(LAGS);
    }
    let text = corpus.splits(settings_used.text.budget());

    let fit = Job::Moments { offsets: vec![1], precision: Precision::Fixed };
    let fitted = if needs_ridge(settings) { text.train } else { text.valid };
    let work = fit.cost(&weights) * fitted.len() as f64;
    let (mut gpu, mut reason) = placement::choose(host, settings.backend, work).await;
    let attempt = async |gpu: Option<Gpu>| {
        take_measurements(
            &Runner::new(host, weights.clone(), warm_up, gpu),
            settings,
            text,
            quality,
        )
        .await
    };
    let findings = match attempt(gpu.clone()).await {
        Err(cause @ Error::Device(_)) => {
            (gpu, reason) = (None, placement::fallback(&cause));
            attempt(None).await
        }
        other => other,
    }?;

    let mut report = Report::new(&settings_used).on_text(corpus, &settings_used.text);
    report.backend = if gpu.is_some() { "gpu" } else { "cpu" }.into();
    report.note("backend", reason);
    findings.write_metrics(&mut report);
    findings.write_notes(text, &mut report);
    report.seconds = start.elapsed().as_secs_f64();
    Ok(Outcome { report, findings })
}

/// Runs the instruments side by side, so that one's solve does not leave the threads idle.
async fn take_measurements(
    runner: &Runner<'_>,
    settings: &ReservoirSettings,
    text: Splits<'_>,
    quality: Quality,
) -> Result<Findings> {
    let wants = |measure| settings.measure.contains(&measure);
    let (prediction, memory, integration, probe) = try_join4(
        only_if(
            needs_ridge(settings),
            instruments::prediction(runner, text, settings.lambda, quality),
        ),
        only_if(wants(Measure::Depth), instruments::memory(runner, text.valid, quality)),
        only_if(
            wants(Measure::Phi) || wants(Measure::Anatomy),
            integration::measure(runner, text.valid, settings, quality),
        ),
        only_if(quality == Quality::Settled, runner.probe(text.valid)),
    )
    .await?;
    // Last and one at a time: each keeps every thread busy, and may take the whole memory budget.
    let logistic = only_if(quality == Quality::Settled, logistic::measure(runner, settings, text));
    let logistic = logistic.await?.flatten();
    let retrieval = match prediction.as_ref().filter(|_| wants(Measure::Retrieval)) {
        Some(Ok(ridge)) if quality == Quality::Settled => {
            Some(Ok(retrieval::measure(runner, text, ridge, settings.seed).await?))
        }
        Some(Err(reason)) => Some(Err(reason.clone())),
        _ => None,
    };
    let (settings, weights) = (settings.clone(), runner.weights.clone());
    Ok(Findings {
        settings,
        weights,
        warm_up: runner.warm_up,
        prediction,
        logistic,
        retrieval,
        memory,
        integration,
        probe,
    })
}

/// Retrieval starts from the ridge readout's guess.
fn needs_ridge(settings: &ReservoirSettings) -> bool {
    [Measure::Ridge, Measure::Retrieval].iter().any(|measure| settings.measure.contains(measure))
}

async fn only_if<T>(wanted: bool, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
    if wanted { work.await.map(Some) } else { Ok(None) }
}
