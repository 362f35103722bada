//! Builds a reservoir, chooses its back end, and takes its measurements.

use std::sync::Arc;

use futures::future::try_join4;
use web_time::Instant;

use super::{
    Drive, Findings, Integration, Logistic, Memory, Quality, Retrieval, Ridge,
    placement::Placement,
    retrieval, ridge,
    runner::{Runner, moments_bytes, tasks_in_flight},
};
use crate::{
    Error, Result,
    corpus::{Corpus, Splits},
    experiment::{Completed, Context, Experiment, Model, definition::check},
    math::moments::Precision,
    memory,
    readout::{depth, logistic::Budget, projection, task::Job},
    reservoir::{Recurrence, Weights},
    settings::{Measure, ReservoirSettings},
    wording::grouped,
};

/// Measures a reservoir's Φ, prediction and memory on a text.
#[derive(Debug)]
pub struct Reservoir;

impl Reservoir {
    /// How long one text must be for Φ, which is measured on the tenth that is kept for validation.
    pub const MIN_CHARACTERS: usize = 10 * projection::MIN_CHARACTERS;
}

impl Experiment for Reservoir {
    type Settings = ReservoirSettings;
    type Input = Corpus;
    type Outcome = Findings;
    const ABOUT: &'static str = "Measure a reservoir's Φ, prediction and memory on a text";
    const SAVES: bool = true;

    fn check(settings: &ReservoirSettings, corpus: &Corpus, context: Context) -> Result<()> {
        let (text, units) = (corpus.splits(settings.text.budget()), settings.units as usize);
        let mut bytes = fitting_bytes(settings, text, context.host.threads());
        if settings.measure.contains(&Measure::Logistic) {
            let budget = Budget::new(&settings.logistic, units, text.train.len())?;
            bytes = bytes.max(budget.peak_bytes(text.train.len() + text.valid.len()));
        }
        if settings.measure.contains(&Measure::Retrieval) {
            retrieval::check_budget(text.train.len(), settings.logistic.memory)?;
            bytes = bytes.max(1e6 * f64::from(retrieval::megabytes_to_store(text.train.len())));
        }
        let [units, characters] = [units, text.train.len()].map(grouped);
        let job = format!("a reservoir of {units} units on {characters} training characters");
        memory::check(bytes, &job, "lower units or train-chars, or measure less")
    }

    fn check_saving(settings: &ReservoirSettings) -> Result<()> {
        let has_readout = Model::READOUTS.iter().any(|readout| settings.measure.contains(readout));
        let refusal = "--save needs a readout: add ridge or logistic to --measure";
        has_readout.then_some(()).ok_or(Error::Input(refusal.into()))
    }

    async fn run(
        settings: &ReservoirSettings,
        corpus: &Corpus,
        context: Context<'_>,
    ) -> Result<Findings> {
        find(settings, corpus, context, Quality::Settled, None).await
    }
}

/// Measures a reservoir on all of this machine's cores.
#[cfg(not(target_family = "wasm"))]
pub fn measure(settings: &ReservoirSettings, corpus: &Corpus) -> Result<Completed<Findings>> {
    crate::experiment::run::<Reservoir>(settings, corpus, &crate::Unattended)
}

/// Measures a reservoir for someone who is moving its settings: perhaps only roughly, and keeping
/// what it shares with the `last` one.
pub async fn explore(
    settings: &ReservoirSettings,
    corpus: &Corpus,
    context: Context<'_>,
    quality: Quality,
    last: Option<&Findings>,
) -> Result<Completed<Findings>> {
    let start = Instant::now();
    check::<Reservoir>(settings, corpus, context)?;
    let settings = &quality.settings(settings);
    let findings = find(settings, corpus, context, quality, last).await?;
    Ok(Completed::new(settings, corpus, findings, start.elapsed().as_secs_f64()))
}

async fn find(
    settings: &ReservoirSettings,
    corpus: &Corpus,
    context: Context<'_>,
    quality: Quality,
    last: Option<&Findings>,
) -> Result<Findings> {
    context.control.progress("building", 0.0);
    let recurrence = match last.filter(|last| Recurrence::is_same_for(&last.settings, settings)) {
        Some(last) => last.weights.recurrence.clone(),
        None => Recurrence::new(settings)?,
    };
    let weights = Arc::new(Weights::around(recurrence, settings));
    let text = corpus.splits(settings.text.budget());

    let fit = Job::Moments { offsets: vec![1], precision: Precision::Fixed };
    let fitted = if needs_ridge(settings) { text.train } else { text.valid };
    let work = fit.cost(&weights) * fitted.len() as f64;
    let attempt = async |placement: Placement| {
        let runner = Runner::new(
            context,
            weights.clone(),
            quality.warm_up(settings.leak),
            placement.gpu.clone(),
        );
        take_measurements(&runner, settings, text, quality, placement).await
    };
    match attempt(Placement::choose(context.host, settings.backend, work).await).await {
        Err(cause @ Error::Device(_)) => attempt(Placement::cpu(cause)).await,
        other => other,
    }
}

/// Runs the instruments side by side, so that one's solve does not leave the threads idle.
async fn take_measurements(
    runner: &Runner<'_>,
    settings: &ReservoirSettings,
    text: Splits<'_>,
    quality: Quality,
    placement: Placement,
) -> Result<Findings> {
    let (wants, is_settled) =
        (|measure| settings.measure.contains(&measure), quality == Quality::Settled);
    let (ridge, memory, integration, probe) = try_join4(
        only_if(needs_ridge(settings), Ridge::measure(runner, text, settings.lambda, quality)),
        only_if(wants(Measure::Depth), Memory::measure(runner, text.valid, quality)),
        only_if(
            wants(Measure::Phi) || wants(Measure::Anatomy),
            Integration::measure(runner, text.valid, settings, quality),
        ),
        only_if(is_settled, runner.probe(text.valid)),
    )
    .await?;
    // Last and one at a time: each keeps every thread busy, and may take the whole memory budget.
    let logistic = Logistic::measure(runner, settings, text);
    let logistic = only_if(is_settled && wants(Measure::Logistic), logistic).await?;
    let retrieval = match ridge.as_ref().filter(|_| is_settled && wants(Measure::Retrieval)) {
        Some(ridge) => Some(Retrieval::measure(runner, text, ridge, settings.seed).await?),
        None => None,
    };
    Ok(Findings {
        integration,
        ridge,
        logistic,
        retrieval,
        memory,
        drive: probe.map(Drive::new),
        placement,
        settings: settings.clone(),
        weights: runner.weights.clone(),
        warm_up: runner.warm_up,
    })
}

/// About how many bytes the ridge fits take. Each holds its total and its tasks' sums, or while it
/// is solved, its total and a factor of twice that size. Only one is solved at a time.
fn fitting_bytes(settings: &ReservoirSettings, text: Splits, threads: usize) -> f64 {
    let units = settings.units as usize;
    let fits = [
        needs_ridge(settings) && ridge::can_fit(text.train.len() - 1, units),
        settings.measure.contains(&Measure::Depth)
            && ridge::can_fit(depth::fitted_length(text.valid.len()), units),
    ];
    let summing = 1 + tasks_in_flight(units, threads);
    let triangles = match fits.iter().filter(|&&is_made| is_made).count() {
        0 => 0,
        count => summing.max(3) + (count - 1) * summing,
    };
    triangles as f64 * moments_bytes(units) as f64
}

/// Retrieval starts from the ridge readout's guess.
fn needs_ridge(settings: &ReservoirSettings) -> bool {
    [Measure::Ridge, Measure::Retrieval].iter().any(|measure| settings.measure.contains(measure))
}

async fn only_if<T>(wanted: bool, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
    if wanted { work.await.map(Some) } else { Ok(None) }
}
