//! What a forecast reads: a series, and perhaps a saved model.

use std::sync::Arc;

use super::{Forecaster, simulate};
use crate::{
    Control, Error, Result,
    experiment::{Hashes, Input, Sheet, input::read_pinned},
    figure::Note,
    io::{Archive, Sources},
    settings::ForecastSettings,
    table::{self, Series, check_hash},
    wording::quoted,
};

/// A series, and the model that the setting `model` names.
#[derive(Debug, Clone)]
pub struct Source {
    /// The signal.
    pub series: Arc<Series>,
    /// Without it, a readout is fitted.
    pub model: Option<Arc<Forecaster>>,
    model_hash: String,
}

impl From<Series> for Source {
    fn from(series: Series) -> Self {
        Self { series: series.into(), model: None, model_hash: String::new() }
    }
}

/// Its hash too.
fn read_model(
    settings: &ForecastSettings,
    sources: &dyn Sources,
) -> Result<Option<(Forecaster, String)>> {
    let read = || {
        let (file, hash) = read_pinned(sources, &settings.model, &settings.model_hash)?;
        Ok((Forecaster::from_archive(&Archive::from_bytes(&file)?)?, hash))
    };
    let blame = |error: Error| {
        error.within(format_args!("the model {} cannot be used: ", quoted(&settings.model)))
    };
    (!settings.model.is_empty()).then(read).transpose().map_err(blame)
}

impl Input<ForecastSettings> for Source {
    const IS_TIMED: bool = true;

    async fn load(
        settings: &ForecastSettings,
        sources: &dyn Sources,
        control: &dyn Control,
    ) -> Result<Arc<Self>> {
        let (model, model_hash) =
            read_model(settings, sources)?.map(|(model, hash)| (Arc::new(model), hash)).unzip();
        let series = match settings.simulation() {
            Some(simulation) => simulate(simulation, settings.steps as usize, settings.seed)?,
            None => Series::named(&settings.signal, sources, &settings.reading, control).await?,
        };
        Ok(Arc::new(Self {
            series: series.into(),
            model,
            model_hash: model_hash.unwrap_or_default(),
        }))
    }

    fn hashes(
        settings: &ForecastSettings,
        sources: &dyn Sources,
        _: &dyn Control,
    ) -> Result<Hashes> {
        let mut hashes =
            Vec::from_iter(read_model(settings, sources)?.map(|(_, hash)| ("model-hash", hash)));
        if settings.simulation().is_none() {
            let hash = table::hash(sources.open(&settings.signal)?.reader)?;
            check_hash(&hash, &settings.signal_hash)?;
            hashes.push(("signal-hash", hash));
        }
        Ok(hashes)
    }

    fn check(&self, settings: &ForecastSettings) -> Result<()> {
        if self.model.is_none() && !settings.model.is_empty() {
            return Err(Error::Input(format!(
                "the model {} was not given",
                quoted(&settings.model)
            )));
        }
        check_hash(&self.series.hash, &settings.signal_hash)
    }

    fn describe(&self, _: &ForecastSettings, sheet: &mut Sheet) {
        sheet.setting("signal-hash", &*self.series.hash);
        sheet.setting("model-hash", &*self.model_hash);
        self.model.iter().for_each(|model| model.describe(sheet));
        self.series.notes.iter().for_each(|note| sheet.note(Note::new("data", note)));
    }
}
