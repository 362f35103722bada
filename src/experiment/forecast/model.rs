//! A reservoir with a fitted readout, as a model of a signal. `docs/forecast.md` lists its tensors.

use std::sync::Arc;

use faer::MatRef;

use super::columns::Columns;
use crate::{
    Error, Result, Unattended,
    control::at_once,
    experiment::{
        Sheet,
        reservoir::{Network, stored},
    },
    io::Archive,
    readout::regression::Readout,
    reservoir::InputKind,
    settings::{ForecastSettings, NetworkSettings, ReadingSettings, Settings, Table},
    table::Series,
};

/// The settings that say how a reservoir is measured or where its weights came from. A run with a
/// saved model keeps its own.
const NOT_THE_MODELS: [&str; 8] = [
    "phi-measure",
    "cut",
    "normalize",
    "phi-dimensions",
    "backend",
    "weights",
    "weights-hash",
    "scale-weights",
];

/// A model of a signal: a reservoir, the scale of its columns, and a readout.
#[derive(Debug, Clone)]
pub struct Forecaster {
    pub(super) network: Network,
    pub(super) columns: Columns,
    pub(super) readout: Arc<Readout>,
    pub(super) horizon: usize,
    pub(super) washout: usize,
    /// How its own table was read.
    pub(super) reading: ReadingSettings,
}

impl Forecaster {
    /// A saved model.
    pub fn from_archive(archive: &Archive) -> Result<Self> {
        if archive.link.command != ForecastSettings::COMMAND {
            return Err(Error::Input(format!(
                "it was saved by {:?}, and not by forecast",
                archive.link.command
            )));
        }
        let settings = ForecastSettings::try_from_link(&archive.link)?;
        let last_axis = |name| archive.shape(name).map(|shape| shape.last().copied().unwrap_or(0));
        let spelled = archive.get::<u8>("columns.names", &[last_axis("columns.names")?])?;
        let names = Vec::from_iter(String::from_utf8_lossy(&spelled).split('\n').map(String::from));
        let targets = archive.get::<u32>("columns.targets", &[last_axis("columns.targets")?])?;
        let columns = Columns {
            inputs: last_axis("input.weight")?.saturating_sub(1),
            targets: targets.into_iter().map(|target| target as usize).collect(),
            means: archive.get("columns.mean", &[names.len()])?,
            deviations: archive.get("columns.deviation", &[names.len()])?,
            names,
        };
        let is_sound = (1..=columns.names.len()).contains(&columns.inputs)
            && columns.targets.iter().max().is_some_and(|&last| last < columns.names.len())
            && columns.deviations.iter().all(|&deviation| deviation > 0.0);
        if !is_sound {
            return Err(Error::Input("its columns do not fit its weights".into()));
        }

        let (features, targets) = (settings.units as usize + 1, columns.targets.len());
        let weights = archive.get("forecast.weight", &[targets, features])?;
        Ok(Self {
            readout: Readout::stacked([MatRef::from_column_major_slice(
                &weights, features, targets,
            )])
            .into(),
            network: Network::from_archive(
                archive,
                NetworkSettings::of(&settings),
                InputKind::Numbers(columns.inputs),
            )?,
            columns,
            horizon: settings.horizon as usize,
            washout: archive.get::<u32>("forecast.washout", &[])?[0] as usize,
            reading: settings.reading,
        })
    }

    pub(super) fn add_to(&self, archive: &mut Archive) {
        let Columns { names, targets, means, deviations, .. } = &self.columns;
        stored::add_weights(archive, &self.network.weights);
        archive.add(
            "forecast.weight",
            &[targets.len(), self.network.weights.units() + 1],
            self.readout.weights(),
        );
        archive.add("forecast.washout", &[], &[self.washout as u32]);
        let spelled = names.join("\n").into_bytes();
        archive.add("columns.names", &[spelled.len()], &spelled);
        archive.add(
            "columns.targets",
            &[targets.len()],
            &Vec::from_iter(targets.iter().map(|&target| target as u32)),
        );
        archive.add("columns.mean", &[names.len()], means);
        archive.add("columns.deviation", &[names.len()], deviations);
    }

    /// Reads a file's contents as the table that it was fitted on was read.
    pub fn read(&self, file: &[u8]) -> Result<Series> {
        at_once(Series::read_under(file.into(), &self.reading, &Unattended))
    }

    /// Its reservoir, to be measured as `settings` say.
    pub(super) fn network_for(&self, settings: &ForecastSettings) -> Network {
        let mut network = self.network.clone();
        let &ForecastSettings { phi_measure, cut, normalize, phi_dimensions, .. } = settings;
        network.settings =
            NetworkSettings { phi_measure, cut, normalize, phi_dimensions, ..network.settings };
        network
    }

    /// Puts its own settings in a result.
    pub(super) fn describe(&self, sheet: &mut Sheet) {
        // The seed also draws a built-in signal, which a replay must draw again.
        let is_own = |name: &str| name != "seed" && !NOT_THE_MODELS.contains(&name);
        let values = self.network.settings.values().into_iter().filter(|(name, _)| is_own(name));
        values.for_each(|(name, value)| sheet.setting(&name, value));
        sheet.setting("horizon", self.horizon);
    }
}
