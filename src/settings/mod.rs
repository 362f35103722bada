//! Every setting, declared once.
//!
//! Each experiment has a table, written with `settings!`. The flags and their help, links, settings
//! files, validation, the page's controls and `docs/settings.md` are all made from it.

#[macro_use]
mod table;
mod agent;
mod link;
mod logistic;
mod ngram;
mod phi;
mod proxies;
mod reservoir;
mod scoreboard;
mod text;
mod transformer;
mod writing;

pub use agent::{Actuator, AgentSettings, Cell, CellChoice, Clock, Damage, Event, WorldKind};
pub use link::Link;
pub use logistic::{LogisticSettings, StateFormat, Switch};
pub use ngram::{NgramSettings, Smoothing};
pub use phi::{DataCut, Decimal, Gaps, Header, PhiMeasure, PhiSettings, TableSettings};
pub use proxies::ProxiesSettings;
pub use reservoir::{BackendChoice, Measure, ReservoirCut, ReservoirSettings, Variant};
pub use scoreboard::ScoreboardSettings;
pub use table::{Kind, Placement, Setting, Table};
pub use text::TextSettings;
pub use transformer::TransformerSettings;
pub use writing::WritingSettings;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{Error, Result, error::quoted};

/// The version of the link and result formats.
pub const FORMAT: u32 = 1;

/// A named set of changes. Settings that it does not name keep their values.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    /// The heading it stands under in the page's menu. Without one it is for the command line.
    pub group: Option<&'static str>,
    /// The changes, as a link's query.
    pub changes: &'static str,
}

/// A value that the table allows but the other settings rule out.
#[derive(Debug, Clone)]
pub struct Conflict {
    /// The setting that gives way: its default must resolve the conflict.
    pub setting: &'static str,
    pub message: String,
}

/// The settings of one experiment.
pub trait Settings: Table + Default + Clone + Serialize + DeserializeOwned {
    /// The experiment's name, as a command and in a link.
    const COMMAND: &'static str;
    const PRESETS: &'static [Preset];

    /// The first conflict between settings, if any.
    fn conflict(&self) -> Option<Conflict>;

    /// Every setting by name, in the table's order.
    fn values(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(values)) => values,
            _ => unreachable!("settings are a struct of plain values"),
        }
    }

    /// Sets one setting from its text, as given in a flag or a link.
    fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let table = Self::table();
        let spelling = name.trim().to_lowercase().replace('_', "-");
        let Some(setting) = table.iter().find(|setting| setting.name == spelling) else {
            return Err(unknown("setting", name, table.iter().map(|setting| &*setting.name)));
        };
        let mut values = self.values();
        values.insert(spelling, setting.parse(text)?);
        *self = serde_json::from_value(values.into()).expect("the table's kinds fit its types");
        Ok(())
    }

    fn apply_preset(&mut self, name: &str) -> Result<()> {
        let Some(preset) = Self::PRESETS.iter().find(|preset| preset.name == name) else {
            return Err(unknown("preset", name, Self::PRESETS.iter().map(|preset| preset.name)));
        };
        form_urlencoded::parse(preset.changes.as_bytes())
            .try_for_each(|(name, text)| self.set(&name, &text))
    }

    /// Refuses values outside the table, however they were set, and conflicts.
    fn validate(&self) -> Result<()> {
        let values = self.values();
        for setting in Self::table() {
            setting.parse(&text_of(&values[&setting.name]))?;
        }
        self.conflict().map_or(Ok(()), |conflict| Err(Error::Input(conflict.message)))
    }

    /// The settings that a link asks for, and a message for each part of it that had to be left
    /// out.
    fn from_link(link: &Link) -> (Self, Vec<String>) {
        let mut settings = Self::default();
        let mut problems: Vec<Error> = link.check_version().err().into_iter().collect();
        for (name, text) in &link.pairs {
            problems.extend(settings.set(name, text).err());
        }
        while let Some(Conflict { setting, message }) = settings.conflict() {
            let default = text_of(&Self::default().values()[setting]);
            settings.set(setting, &default).expect("defaults are valid");
            problems.push(Error::Input(message));
        }
        (settings, problems.iter().map(Error::to_string).collect())
    }

    /// A link that names every setting, so that no later change of defaults can alter it.
    fn link(&self) -> Link {
        let defaults = Self::default().values();
        let pairs = self.values().into_iter().map(|(name, value)| (name, text_of(&value)));
        // Empty text goes without saying, where that is the default.
        let said = pairs.filter(|(name, text)| !text.is_empty() || defaults[name] != "");
        Link::new(Self::COMMAND, said.collect())
    }
}

/// A value from a settings file or a result, as a flag would spell it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let separator = if items.iter().any(Value::is_array) { ";" } else { "," };
            items.iter().map(text_of).collect::<Vec<_>>().join(separator)
        }
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).to_string(),
        other => other.to_string(),
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let nearest = known
        .map(|candidate| (strsim::jaro(name, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.map_or(String::new(), |(_, near)| format!("; did you mean {near}?"));
    Error::Input(format!("there is no {what} named {}{hint}", quoted(name)))
}
