//! Builds a reservoir for a signal, fits its readout, and takes its measurements.

use futures::future::{try_join, try_join4};
use web_time::Instant;

use super::{
    Baselines, Capacity, Findings, Forecaster, FreeRun, Predictions, Source,
    findings::test_figure,
    fit::{Candidate, fit, penalties},
    free_run::{beyond, feedback},
    predictions::nrmse,
    problem::Problem,
};
use crate::{
    Error, Result,
    experiment::{
        Completed, Context, Experiment,
        definition::check,
        reservoir::{
            Inside, Network, Placement, Quality, Runner, Wanted, Wired, moments_bytes, only_if,
            tasks_in_flight,
        },
    },
    figure::{Figure, Note, Unit},
    memory,
    readout::regression::Features,
    reservoir::{InputKind, Segmentation, Tape},
    settings::{BackendChoice, ForecastSettings, SignalMeasure as Measure, Simulation},
    wording::grouped,
};

const MAX_VARIABLES: usize = 256;
/// The measurements that rest on the readout.
const READ_OUT: [Measure; 3] = [Measure::Forecast, Measure::Baselines, Measure::FreeRun];

/// Forecasts a signal with a reservoir, and measures that reservoir.
#[derive(Debug)]
pub struct Forecast;

impl Experiment for Forecast {
    type Settings = ForecastSettings;
    type Input = Wired<Source>;
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Forecast a signal with a reservoir: a built-in one, or your own table";
    const ARGUMENT: Option<&'static str> = Some("signal");
    const NEEDS_ARGUMENT: bool = false;
    const SAVES: bool = true;
    const PREDICTS: bool = true;

    fn check(settings: &ForecastSettings, input: &Wired<Source>, context: Context) -> Result<()> {
        let saved = input.driver.model.as_ref().map(|model| model.network.settings.units);
        let (units, threads) =
            (saved.unwrap_or(input.network(settings)?.units) as usize, context.host.threads());
        // Two fits are summed side by side, and each thread solves with a square of its own.
        let triangles = (2 + 2 * tasks_in_flight(units, threads)).max(2 + 2 * threads);
        let series = &input.driver.series;
        if series.names.len() > MAX_VARIABLES {
            return Err(Error::Input(format!(
                "a forecast takes up to {MAX_VARIABLES} variables, and there are {}. The setting \
                 columns picks some, and layout says whether they are the columns or the rows",
                series.names.len()
            )));
        }
        let bytes = triangles as f64 * moments_bytes(units) as f64
            + 8.0 * (series.rows() * series.names.len()) as f64;
        memory::check(
            bytes,
            &format!("a reservoir of {} units on {} rows", grouped(units), grouped(series.rows())),
            "lower units or threads",
        )
    }

    fn check_saving(settings: &ForecastSettings) -> Result<()> {
        if !settings.model.is_empty() {
            return Err(Error::Input(
                "--save has nothing new to save, since with --model nothing is fitted".into(),
            ));
        }
        needs_forecast(settings, "--save")
    }

    fn check_predicting(settings: &ForecastSettings) -> Result<()> {
        needs_forecast(settings, "--predictions")
    }

    async fn run(
        settings: &ForecastSettings,
        input: &Wired<Source>,
        context: Context<'_>,
    ) -> Result<Findings> {
        find(settings, input, context, Quality::Settled, None).await
    }
}

fn has_readout(settings: &ForecastSettings) -> bool {
    READ_OUT.iter().any(|measure| settings.measure.contains(measure))
}

fn needs_forecast(settings: &ForecastSettings, flag: &str) -> Result<()> {
    has_readout(settings)
        .then_some(())
        .ok_or(Error::Input(format!("{flag} needs a forecast: add forecast to --measure")))
}

/// Forecasts a signal on all of this machine's cores.
#[cfg(not(target_family = "wasm"))]
pub fn measure(settings: &ForecastSettings, source: Source) -> Result<Completed<Findings>> {
    crate::experiment::run::<Forecast>(settings, &source.into(), &crate::Unattended)
}

/// Forecasts for someone who is moving the settings: perhaps only roughly, and keeping what the
/// reservoir shares with the `last` one.
pub async fn explore(
    settings: &ForecastSettings,
    input: &Wired<Source>,
    context: Context<'_>,
    quality: Quality,
    last: Option<&Findings>,
) -> Result<Completed<Findings>> {
    let start = Instant::now();
    check::<Forecast>(settings, input, context)?;
    let findings = find(settings, input, context, quality, last).await?;
    Ok(Completed::new(settings, input, findings, start.elapsed().as_secs_f64()))
}

async fn find(
    settings: &ForecastSettings,
    input: &Wired<Source>,
    context: Context<'_>,
    quality: Quality,
    last: Option<&Findings>,
) -> Result<Findings> {
    context.control.progress("building", 0.0);
    let Source { series, model, .. } = &input.driver;
    let problem = match model {
        Some(model) => Problem::of_model(model, series),
        None => Problem::new(settings, series, quality),
    }?;
    if settings.beyond > 0 {
        feedback(&problem)
            .map_err(|why| Error::Input(format!("beyond must be 0: {}", why.reason)))?;
    }
    let network = match model {
        Some(model) => model.network_for(settings),
        None => {
            let (kind, last) =
                (InputKind::Numbers(problem.columns.inputs), last.map(|last| &last.network));
            Network::new(input.network(settings)?, input.matrix.as_deref(), kind, last)?
        }
    };
    let placement = match settings.backend {
        BackendChoice::Auto => Placement::cpu("a signal's sums need f64, which GPUs lack"),
        asked => Placement::choose(context.host, asked, 0.0).await?,
    };

    let wants = |measure| settings.measure.contains(&measure);
    let measure = async |runner: &Runner| {
        // A saved model has only a test part to be measured on.
        let known = if model.is_some() { problem.test.clone() } else { 0..problem.valid.end };
        let (tape, [causal, lyapunov, phi, anatomy]) = (
            Tape::from(&problem.signal),
            [Measure::Causal, Measure::Lyapunov, Measure::Phi, Measure::Anatomy].map(wants),
        );
        let wanted = Wanted {
            causal,
            lyapunov,
            phi,
            anatomy,
            probed: (tape, known.clone()),
            watched: (tape, known),
        };
        try_join4(
            only_if(
                has_readout(settings),
                forecast(runner, settings, &problem, &network, model.as_deref(), quality),
            ),
            only_if(wants(Measure::Baselines), Baselines::linear(runner, &problem)),
            only_if(wants(Measure::Memory), Capacity::measure(runner, settings.seed, quality)),
            Inside::measure(runner, &network, wanted, quality),
        )
        .await
    };
    // A fit to a millionth shows what a text's warm-up leaves of the start.
    let lengthening = if quality == Quality::Estimate { 1 } else { 3 };
    let warm_up = lengthening * Segmentation::warm_up_for(network.settings.leak);
    let ((read_out, linear, capacity, inside), placement) =
        network.run(context, warm_up, placement, measure).await?;

    let mut found = Findings {
        test_nrmse: None,
        validation: None,
        predictions: None,
        baselines: None,
        free_run: None,
        model: None,
        capacity,
        inside,
        problem,
        network,
        placement,
    };
    if let Some(ReadOut { model, validation, predictions, free_run, note }) = read_out {
        let problem = &found.problem;
        found.baselines = linear.map(|(linear, window)| Baselines {
            persistence: Baselines::persistence(problem, &predictions),
            linear,
            window,
        });
        found.test_nrmse = Some(
            test_figure(predictions.errors(problem), problem, found.baselines.as_ref())
                .with_caveats(note),
        );
        (found.model, found.validation, found.predictions, found.free_run) =
            (Some(model), validation, Some(predictions), free_run);
    }
    Ok(found)
}

struct ReadOut {
    model: Forecaster,
    validation: Option<(Figure, f64)>,
    predictions: Predictions,
    free_run: Option<FreeRun>,
    /// On the forecasts past the end.
    note: Option<Note>,
}

/// Fits a readout unless one was `saved`, and uses it.
async fn forecast(
    runner: &Runner<'_>,
    settings: &ForecastSettings,
    problem: &Problem,
    network: &Network,
    saved: Option<&Forecaster>,
    quality: Quality,
) -> Result<ReadOut> {
    let (model, validation) = match saved {
        Some(model) => (model.clone(), None),
        None => {
            let tried = if settings.lambda > 0.0 {
                vec![settings.lambda]
            } else {
                penalties(if quality == Quality::Estimate { 2 } else { 1 }).collect()
            };
            let fitted = fit(
                runner,
                problem,
                Features::State,
                tried.into_iter().map(|penalty| Candidate { first: 0, penalty }).collect(),
            )
            .await?;
            let error = Figure::new(
                "NRMSE on the validation part",
                Unit::Ratio,
                nrmse(&fitted.errors, problem),
            );
            let model = Forecaster {
                network: network.clone(),
                columns: problem.columns.clone(),
                readout: fitted.readout,
                horizon: problem.horizon,
                washout: problem.signal.washout,
                reading: settings.reading.clone(),
            };
            (model, Some((error, fitted.chosen.penalty)))
        }
    };
    let is_lorenz =
        settings.simulation() == Some(Simulation::Lorenz) && problem.series.hash.is_empty();
    let (mut predictions, free_run) = try_join(
        Predictions::new(runner, problem, Features::State, &model.readout),
        only_if(
            settings.measure.contains(&Measure::FreeRun),
            FreeRun::measure(runner, problem, &model.readout, is_lorenz),
        ),
    )
    .await?;
    let mut note = None;
    if settings.beyond > 0 {
        let (further, diverged) =
            beyond(runner, problem, &model.readout, settings.beyond as usize).await?;
        predictions.replace_from(further);
        note = diverged;
    }
    Ok(ReadOut { model, validation, predictions, free_run, note })
}
