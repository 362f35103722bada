//! The steps from a series to its findings.

use super::{
    Complex, Decomposition, Estimate, Findings, Picture, adequacy,
    estimate::blocks_of,
    prepare::Prepared,
    request::{Request, lag_in_rows},
    simulated::exact,
};
use crate::{
    Error, Result,
    experiment::{Anatomy, Context, Experiment},
    figure::Note,
    settings::{PhiSettings, Switch},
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
    const FOR_SEVERAL: Option<&'static str> = Some("group");

    fn check(settings: &PhiSettings, series: &Series, _: Context) -> Result<()> {
        check_width(settings, series)
    }

    /// A recording is the same whatever the seed, which draws only its resamples.
    fn is_redrawn(settings: &PhiSettings) -> bool {
        settings.table.is_simulated()
    }

    async fn run(
        settings: &PhiSettings,
        series: &Series,
        context: Context<'_>,
    ) -> Result<Findings> {
        let control = context.control;
        let lag = lag_in_rows(settings, series)?;
        let prepared = Prepared::as_a_whole(settings, series, control).await?;
        let request = Request::new(settings, &prepared.recording, lag, control).await?;
        let (windows, order) = (request.windows()?, request.sample.order);

        let given = request.partition.as_ref();
        let blocks = blocks_of(&request.sample, control).await?;
        let mut whole =
            Estimate::new(settings, (&request.sample, &blocks), given, "resamples", control)
                .await?;
        let complex = Complex::new(&request, &whole, blocks, control).await?;
        let (whiteness, of_model) = adequacy::check(&request.sample, request.recording, &whole);
        whole.warn(&[&prepared.caveats[..], &of_model, counts_noise(settings).as_slice()].concat());
        whole.corrected = whole.corrected.headline();

        let (partition, names) = (&whole.partition, prepared.recording.names());
        let is_pair = series.hash.is_empty()
            && settings.table.is_pair()
            && !settings.preparation.filters()
            && settings.components == 0;
        let wants_atoms = settings.atoms == Switch::On;
        Ok(Findings {
            anatomy: Anatomy::new(&whole.dynamics, partition, control).await?,
            lags: request.lags(partition, control).await?,
            conditions: request.conditions(control).await?,
            windows: request.slide(windows, partition, control).await?,
            exact: if is_pair { exact(&settings.table, lag, order) } else { Vec::new() },
            picture: Picture::new(&prepared, &whole)?,
            atoms: wants_atoms
                .then(|| Decomposition::new(&request.sample, names.clone()))
                .transpose()?,
            non_gaussian: prepared.non_gaussian.clone(),
            rows: prepared.recording.values.nrows(),
            removed: prepared.removed.clone(),
            normalize: settings.normalize,
            original_step: prepared.step,
            names,
            lag,
            order,
            whiteness,
            time_step: prepared.time_step(),
            whole,
            complex,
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

/// Refuses a series with too few variables to cut, or too many to measure together.
pub(super) fn check_width(settings: &PhiSettings, series: &Series) -> Result<()> {
    let (count, max) = (series.names.len(), PhiSettings::MAX_VARIABLES);
    Err(Error::Input(if count < 2 {
        "Φ needs 2 columns of numbers or more, and there is 1. Each variable must be a column; the \
         setting columns picks some"
            .into()
    } else if count > max && settings.components == 0 {
        format!(
            "Φ takes up to {max} variables, and there are {count}. The setting columns picks some, \
             components measures a few mixes of them all, and layout says whether they are the \
             columns or the rows"
        )
    } else {
        return Ok(());
    }))
}

pub(super) fn counts_noise(settings: &PhiSettings) -> Option<Note> {
    let text = "This measure also counts noise that the parts merely share. Compare it with the \
                surrogates, or use geometric Φ.";
    (settings.phi_measure.shared_noise_count() > 0).then(|| Note::new("phi", text))
}
