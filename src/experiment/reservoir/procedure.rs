//! Builds a reservoir, chooses its back end, and takes its measurements.

use futures::future::try_join3;
use web_time::Instant;

use super::{
    Findings, Inside, Logistic, Memory, Network, Placement, Quality, Retrieval, Ridge,
    SlowReadouts, Wanted, Wired, retrieval, ridge,
    runner::{Runner, moments_bytes, only_if, tasks_in_flight},
    trial::Trial,
};
use crate::{
    Error, Result,
    corpus::{Corpus, Splits},
    experiment::{Completed, Context, Experiment, Model, definition::check},
    math::moments::Precision,
    memory,
    readout::{depth, logistic::Budget, projection, task::Job},
    reservoir::InputKind,
    settings::{BackendChoice, Measure, ReservoirSettings},
    wording::grouped,
};

/// Measures a reservoir's integration, prediction and memory on a text.
#[derive(Debug)]
pub struct Reservoir;

impl Reservoir {
    /// How long one text must be for Φ, which is measured on the tenth that is kept for validation.
    pub const MIN_CHARACTERS: usize = 10 * projection::MIN_CHARACTERS;
}

impl Experiment for Reservoir {
    type Settings = ReservoirSettings;
    type Input = Wired<Corpus>;
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Measure a reservoir's integration, prediction and memory on a text";
    const SAVES: bool = true;

    fn check(settings: &ReservoirSettings, input: &Wired<Corpus>, context: Context) -> Result<()> {
        let (text, units) =
            (input.driver.splits(settings.text.budget()), input.network(settings)?.units as usize);
        let mut bytes = fitting_bytes(settings, units, text, context.host.threads());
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
        input: &Wired<Corpus>,
        context: Context<'_>,
    ) -> Result<Findings> {
        find(settings, input, context, Quality::Settled, Some(SlowReadouts::LINKED), None).await
    }
}

/// Measures a reservoir on all of this machine's cores.
#[cfg(not(target_family = "wasm"))]
pub fn measure(settings: &ReservoirSettings, corpus: &Corpus) -> Result<Completed<Findings>> {
    crate::experiment::run::<Reservoir>(settings, &corpus.clone().into(), &crate::Unattended)
}

/// Measures a reservoir for someone who is moving its settings: perhaps only roughly, and keeping
/// what it shares with the `last` one. Without `slow`, those readouts are left out.
pub async fn explore(
    settings: &ReservoirSettings,
    input: &Wired<Corpus>,
    context: Context<'_>,
    quality: Quality,
    slow: Option<SlowReadouts>,
    last: Option<&Findings>,
) -> Result<Completed<Findings>> {
    let start = Instant::now();
    check::<Reservoir>(settings, input, context)?;
    let settings = &quality.settings(settings, input.network(settings)?.units);
    let findings = find(settings, input, context, quality, slow, last).await?;
    Ok(Completed::new(settings, input, findings, start.elapsed().as_secs_f64()))
}

async fn find(
    settings: &ReservoirSettings,
    input: &Wired<Corpus>,
    context: Context<'_>,
    quality: Quality,
    slow: Option<SlowReadouts>,
    last: Option<&Findings>,
) -> Result<Findings> {
    context.control.progress("building", 0.0);
    let last = last.map(|last| &last.network);
    let network =
        Network::new(input.network(settings)?, input.matrix.as_deref(), InputKind::Symbol, last)?;
    let text = input.driver.splits(settings.text.budget());

    let fit = Job::Moments { offsets: vec![1], precision: Precision::Fixed };
    let fitted = if needs_ridge(settings) { text.train } else { text.valid };
    let work = fit.cost(&network.weights) * fitted.len() as f64;
    let warm_up = quality.warm_up(settings.leak);
    let mut placement = Placement::choose(context.host, settings.backend, work).await?;
    if settings.backend == BackendChoice::Auto {
        let trial = Trial { weights: &network.weights, text: fitted, warm_up, job: fit };
        placement = placement.tried(trial, context).await?;
    }
    let measure = async |runner: &Runner| {
        take_measurements(runner, &network, settings, text, quality, slow).await
    };
    let ((inside, ridge, memory, logistic, retrieval), placement) =
        network.run(context, warm_up, placement, measure).await?;
    Ok(Findings { inside, ridge, logistic, retrieval, memory, placement, network, warm_up })
}

/// Runs the instruments side by side, so that one's solve does not leave the threads idle.
async fn take_measurements(
    runner: &Runner<'_>,
    network: &Network,
    settings: &ReservoirSettings,
    text: Splits<'_>,
    quality: Quality,
    slow: Option<SlowReadouts>,
) -> Result<(Inside, Option<Ridge>, Option<Memory>, Option<Logistic>, Option<Retrieval>)> {
    let (wants, is_settled) =
        (|measure| settings.measure.contains(&measure), quality == Quality::Settled);
    let [probed, watched] = [text.train, text.valid].map(|text| (text.into(), 0..text.len()));
    let [causal, lyapunov, phi, anatomy] =
        [Measure::Causal, Measure::Lyapunov, Measure::Phi, Measure::Anatomy].map(wants);
    let (ridge, memory, inside) = try_join3(
        only_if(needs_ridge(settings), Ridge::measure(runner, text, settings.lambda, quality)),
        only_if(wants(Measure::Depth), Memory::measure(runner, text.valid, quality)),
        Inside::measure(
            runner,
            network,
            Wanted { causal, lyapunov, phi, anatomy, probed, watched },
            quality,
        ),
    )
    .await?;
    let (logistic, retrieval) = match slow.filter(|_| is_settled) {
        Some(slow) => slow.measure(runner, settings, text, ridge.as_ref()).await?,
        None => (None, None),
    };
    Ok((inside, ridge, memory, logistic, retrieval))
}

/// About how many bytes the ridge fits take. Each holds its total and its tasks' sums, or while it
/// is solved, its total and a factor of twice that size. Only one is solved at a time.
fn fitting_bytes(settings: &ReservoirSettings, units: usize, text: Splits, threads: usize) -> f64 {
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
