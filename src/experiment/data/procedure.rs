//! The steps from a series to its findings.

use super::{Estimate, Findings, Picture, pair::exact, request::Request};
use crate::{
    Error, Result,
    experiment::{Anatomy, Context, Experiment},
    figure::Note,
    settings::PhiSettings,
    table::Series,
};

/// Measures the Φ of a time series, at its weakest cut.
#[derive(Debug)]
pub struct Phi;

impl Experiment for Phi {
    type Settings = PhiSettings;
    type Input = Series;
    type Outcome = Findings;
    const ABOUT: &'static str = "Measure the Φ of your own time series, at its weakest cut";
    const ARGUMENT: Option<&'static str> = Some("data");

    fn check(_: &PhiSettings, series: &Series, _: Context) -> Result<()> {
        let refusal = "Φ needs 2 columns of numbers or more, and there is 1. Each variable must be \
                       a column; the setting columns picks some";
        (series.names.len() > 1).then_some(()).ok_or(Error::Input(refusal.into()))
    }

    /// A recording is the same whatever the seed, which draws only its resamples.
    fn is_redrawn(settings: &PhiSettings) -> bool {
        settings.table.is_pair()
    }

    async fn run(
        settings: &PhiSettings,
        series: &Series,
        context: Context<'_>,
    ) -> Result<Findings> {
        let (request, control) = (Request::new(settings, series)?, context.control);
        let windows = request.windows()?;
        let mut whole = Estimate::new(&request, None, control).await?;
        whole.bits = whole.bits.headline().with_caveats(counts_noise(settings));
        let partition = &whole.partition;
        Ok(Findings {
            anatomy: Anatomy::new(&whole.dynamics, partition, control).await?,
            lags: request.lags(partition, control).await?,
            conditions: request.conditions(control).await?,
            windows: request.slide(windows, partition, control).await?,
            exact: if series.hash.is_empty() {
                exact(&settings.table, request.lag)
            } else {
                Vec::new()
            },
            picture: Picture::new(series, &whole.lagged, partition),
            names: series.names.clone(),
            rows: series.rows(),
            lag: request.lag,
            time_step: request.step,
            normalize: settings.normalize,
            whole,
        })
    }
}

/// Measures a time series on all of this machine's cores.
#[cfg(not(target_family = "wasm"))]
pub fn measure(
    settings: &PhiSettings,
    series: &Series,
) -> Result<crate::experiment::Completed<Findings>> {
    crate::experiment::run::<Phi>(settings, series, &crate::Unattended)
}

fn counts_noise(settings: &PhiSettings) -> Option<Note> {
    let text = "This measure also counts noise that the parts merely share. Compare it with the \
                surrogates, or use geometric Φ.";
    (settings.phi_measure.shared_noise_count() > 0).then(|| Note::new("phi", text))
}
