//! The result of any experiment, as `--json` prints it and the page downloads it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    corpus::CorpusSummary,
    figure::{Figure, Note, Unit},
    settings::{FORMAT, Link, Settings, text_of},
};

/// An outcome as JSON, with the settings and the input that gave it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Report {
    /// The version of this format.
    pub format: u32,
    /// Of the phiscope that made it.
    pub version: String,
    /// The experiment.
    pub command: String,
    /// Every setting, by its flag's name.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, number | string | string[]>"))]
    pub settings: Map<String, Value>,
    /// The text, for an experiment that reads one.
    pub corpus: Option<CorpusSummary>,
    /// `cpu` or `gpu`: where it really ran.
    pub backend: String,
    /// How long it took.
    pub seconds: f64,
    /// The figures as bare numbers, null where there is none, and other facts about the run.
    #[cfg_attr(
        target_family = "wasm",
        tsify(type = "Record<string, number | string | boolean | null | unknown[]>")
    )]
    pub metrics: Map<String, Value>,
    /// Lists of values, such as curves.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, number[]>"))]
    pub series: Map<String, Value>,
    /// The figures in full, under their metrics' names. The n-th value of a series is here as
    /// `series[n]` if it has an interval, or no number.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, Figure>"))]
    pub figures: IndexMap<String, Figure>,
    /// Every figure's caveats, and what else a reader should know.
    pub notes: Vec<Note>,
}

impl Report {
    pub(in crate::experiment) fn new<S: Settings>(settings: &S) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            command: S::COMMAND.into(),
            settings: settings.values(),
            corpus: None,
            backend: "cpu".into(),
            seconds: 0.0,
            metrics: Map::new(),
            series: Map::new(),
            figures: IndexMap::new(),
            notes: Vec::new(),
        }
    }

    /// A metric, if it was measured and is a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.metrics.get(name)?.as_f64()
    }

    /// A metric as a figure, or with `series[n]` the n-th value of a series. A yes counts as 1.
    pub fn figure(&self, name: &str) -> Option<Figure> {
        self.figures.get(name).cloned().or_else(|| {
            let bare = match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
                Some((series, place)) => {
                    self.series.get(series)?.get(place.parse::<usize>().ok()?.checked_sub(1)?)?
                }
                None => self.metrics.get(name)?,
            };
            Some(Figure::new(name, Unit::None, bare.as_f64().or(bare.as_bool().map(f64::from))?))
        })
    }

    /// The link that replays it.
    pub fn link(&self) -> Link {
        let pairs = self.settings.iter().map(|(name, value)| (name.clone(), text_of(value)));
        Link { version: Some(self.format.to_string()), ..Link::new(&self.command, pairs.collect()) }
    }
}
