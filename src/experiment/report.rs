//! The result of any experiment, as `--json` prints it and the page downloads it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    corpus::{Corpus, CorpusSummary},
    settings::{FORMAT, Settings, TextSettings},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Report {
    pub format: u32,
    /// Of the phiscope that made it.
    pub version: String,
    pub command: String,
    /// Every setting, by its flag's name.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, number | string | string[]>"))]
    pub settings: Map<String, Value>,
    pub corpus: Option<CorpusSummary>,
    /// `cpu` or `gpu`: where it really ran.
    pub backend: String,
    pub seconds: f64,
    /// A figure that is undefined is null, and a `…_status` beside it says why.
    #[cfg_attr(
        target_family = "wasm",
        tsify(type = "Record<string, number | string | boolean | null | unknown[]>")
    )]
    pub metrics: Map<String, Value>,
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, number[]>"))]
    pub series: Map<String, Value>,
    pub notes: Vec<Note>,
}

/// Something that a reader should know before trusting a figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Note {
    /// What it is about, so that the page can show it in the right place.
    pub topic: String,
    pub text: String,
}

impl Report {
    pub fn new<S: Settings>(settings: &S) -> Self {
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
            notes: Vec::new(),
        }
    }

    /// Records the text that was used.
    pub fn on_text(mut self, corpus: &Corpus, text: &TextSettings) -> Self {
        let summary = corpus.summary(text.budget());
        // Any other name could mean another text tomorrow, or on another machine.
        if !["sample", "text8"].contains(&&*text.corpus) {
            self.settings.insert("corpus-hash".into(), json!(summary.hash));
        }
        Self { corpus: Some(summary), ..self }
    }

    pub fn metric(&mut self, name: &str, value: impl Serialize) {
        self.metrics.insert(name.into(), json!(value));
    }

    /// Records a figure, or null and the reason under `status`.
    pub fn metric_or(&mut self, name: &str, status: &str, value: Result<f64, &String>) {
        self.metric(name, value.ok());
        if let Err(reason) = value {
            self.metric(status, reason);
        }
    }

    pub fn series(&mut self, name: &str, values: impl Serialize) {
        self.series.insert(name.into(), json!(values));
    }

    pub fn note(&mut self, topic: &str, text: impl Into<String>) {
        self.notes.push(Note { topic: topic.into(), text: text.into() });
    }

    /// Takes in another report's figures, and those of its notes that are new.
    pub(super) fn absorb(&mut self, prefix: &str, part: Self) {
        let named = |(name, value)| (format!("{prefix}{name}"), value);
        self.metrics.extend(part.metrics.into_iter().map(named));
        self.series.extend(part.series.into_iter().map(named));
        for note in part.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// A metric, if it was measured and is a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.metrics.get(name)?.as_f64()
    }
}
