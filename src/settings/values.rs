//! What every experiment's settings can do: be set by name, checked, and written as a link.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Link, Setting, Table, text_of};
use crate::{Error, Result, wording::quoted};

/// A named set of changes. Settings that it does not name keep their values.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Preset {
    /// As `--preset` takes it.
    pub name: &'static str,
    /// As a person reads it.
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
    /// What the user is told.
    pub message: String,
}

impl Conflict {
    /// In the words of a value that is out of its range.
    pub(crate) fn must(setting: &'static str, rule: &str, value: &str) -> Self {
        Self { setting, message: format!("{setting} must be {rule}, not {value}") }
    }
}

/// The settings of one experiment.
pub trait Settings: Table + Default + Clone {
    /// The experiment's name, as a command and in a link.
    const COMMAND: &'static str;
    /// Named sets of changes.
    const PRESETS: &'static [Preset] = &[];

    /// The first conflict between settings, if any.
    fn conflict(&self) -> Option<Conflict> {
        None
    }

    /// Sets one setting from its text, as given in a flag or a link.
    fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let (field, value) = parsed(Self::table(), name, text)?;
        self.assign(&field, &value);
        Ok(())
    }

    /// Makes the changes of the preset with this name.
    fn apply_preset(&mut self, name: &str) -> Result<()> {
        changes_of(Self::PRESETS, name)?.iter().try_for_each(|(name, text)| self.set(name, text))
    }

    /// Refuses values outside the table, however they were set, and conflicts.
    fn validate(&self) -> Result<()> {
        check(Self::table(), &self.values())?;
        self.conflict().map_or(Ok(()), |conflict| Err(Error::Input(conflict.message)))
    }

    /// The settings that a link asks for, and a message for each part of it that had to be left
    /// out.
    fn from_link(link: &Link) -> (Self, Vec<String>) {
        let mut settings = Self::default();
        let mut problems: Vec<Error> = link.check_version().err().into_iter().collect();
        for (name, text) in &link.upgraded().pairs {
            problems.extend(settings.set(name, text).err());
        }
        while let Some(Conflict { setting, message }) = settings.conflict() {
            let default = text_of(&Self::default().values()[setting]);
            settings.set(setting, &default).expect("defaults are valid");
            problems.push(Error::Input(message));
        }
        (settings, problems.iter().map(Error::to_string).collect())
    }

    /// The settings that a link asks for, or the first thing that is wrong with it.
    fn try_from_link(link: &Link) -> Result<Self> {
        let (settings, problems) = Self::from_link(link);
        problems.into_iter().next().map_or(Ok(settings), |problem| Err(Error::Input(problem)))
    }

    /// A link that names every setting, so that no later change of defaults can alter it.
    fn link(&self) -> Link {
        link_to(Self::COMMAND, self.values(), &Self::default().values())
    }
}

// What follows is not generic, so that the wasm has one copy of it and not one for each table.

type Values = Map<String, Value>;

/// The identifier of a setting's field, and its value.
fn parsed(table: &[Setting], name: &str, text: &str) -> Result<(String, Value)> {
    let spelling = name.trim().to_lowercase().replace('_', "-");
    let Some(setting) = table.iter().find(|setting| setting.name == spelling) else {
        return Err(unknown("setting", name, table.iter().map(|setting| &*setting.name)));
    };
    Ok((spelling.replace('-', "_"), setting.parse(text)?))
}

fn changes_of(presets: &[Preset], name: &str) -> Result<Vec<(String, String)>> {
    match presets.iter().find(|preset| preset.name == name) {
        Some(preset) => {
            Ok(form_urlencoded::parse(preset.changes.as_bytes()).into_owned().collect())
        }
        None => Err(unknown("preset", name, presets.iter().map(|preset| preset.name))),
    }
}

fn check(table: &[Setting], values: &Values) -> Result<()> {
    table.iter().try_for_each(|setting| setting.parse(&text_of(&values[&setting.name])).map(drop))
}

fn link_to(command: &str, values: Values, defaults: &Values) -> Link {
    let pairs = values.into_iter().map(|(name, value)| (name, text_of(&value)));
    // Empty text goes without saying, where that is the default.
    let said = pairs.filter(|(name, text)| !text.is_empty() || defaults[name] != "");
    Link::new(command, said.collect())
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let nearest = known
        .map(|candidate| (strsim::jaro(name, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.map_or(String::new(), |(_, near)| format!("; did you mean {near}?"));
    Error::Input(format!("there is no {what} named {}{hint}", quoted(name)))
}
