//! A sweep's cells, with their settings checked before anything runs.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::file::{Group, Seeds, Sweep};
use crate::{
    Error, Result,
    experiment::{Description, Runnable, find},
    settings::{Kind, Link, Setting, text_of},
    wording::grouped,
};

const MAX_RUNS: usize = 100_000;

/// Settings by name, as flags would spell them. `preset` may be among them.
pub(crate) type Changes = Vec<(String, String)>;

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(super) sweep: Sweep,
    pub cells: Vec<Cell>,
    /// The settings that a flag or `--quick` has changed.
    pub(super) overridden: Vec<String>,
}

/// One point of a grid. It runs once for each seed.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    /// Its group's name, and its place in the grid.
    pub name: String,
    /// The same in words.
    pub words: String,
    group: String,
    /// Its group's name in words.
    pub(super) group_words: String,
    /// The settings of its grid.
    pub(super) axes: Vec<String>,
    /// What the file sets, before any override.
    written: Changes,
    pub experiment: Arc<Runnable>,
    /// Every setting but the seed.
    pub link: Link,
    /// Empty if the experiment draws nothing.
    pub seeds: Vec<u32>,
    /// Whether each seed is a new sample.
    pub is_redrawn: bool,
}

impl Plan {
    /// `overrides` apply to each cell whose experiment has them.
    pub(crate) fn new(sweep: Sweep, quick: bool, overrides: &Changes) -> Result<Self> {
        let quick = match (&sweep.quick, quick) {
            (None, true) => return Err(Error::Input("it has no [quick] table".into())),
            (table, _) => table.as_ref().filter(|_| quick),
        };
        let mut all_overrides = quick.map_or(Vec::new(), |quick| changes(&quick.settings));
        all_overrides.extend_from_slice(overrides);

        let (mut cells, mut runs) = (Vec::<Cell>::new(), 0_usize);
        let whole = [Group::default()];
        for group in if sweep.groups.is_empty() { &whole[..] } else { &sweep.groups } {
            let command = group.command.as_ref().or(sweep.command.as_ref());
            let command = command.ok_or(refusal("it needs a line like command = \"reservoir\""))?;
            let mut seeds = seeds(group.seeds.as_ref().or(sweep.seeds.as_ref()))?;
            seeds.truncate(quick.map_or(usize::MAX, |quick| quick.seeds.max(1)));
            let axes = axes(&sweep, group)?;
            let size = axes.iter().fold(seeds.len(), |size, axis| size.saturating_mul(axis.len()));
            runs = runs.saturating_add(size);
            if runs > MAX_RUNS {
                return Err(too_many());
            }
            let experiment = Arc::new(find::<Runnable>(command)?);
            let version = sweep.format.map(|format| format.to_string());
            let former = Link { version, ..Link::new(command, Vec::new()) }.upgraded().pairs;
            let shared = [former, changes(&sweep.settings), changes(&group.settings)].concat();
            for point in points(&axes) {
                cells.push(Cell::new(&experiment, group, &shared, &point, &all_overrides, &seeds)?);
            }
        }
        if let Some(name) = repeated(cells.iter().map(|cell| &cell.name)) {
            return Err(refusal(&format!("two cells are named {name:?}")));
        }
        if let Some((name, _)) = overrides.iter().find(|(name, _)| {
            cells.iter().all(|cell| cell.experiment.description.row(name).is_none())
        }) {
            return Err(refusal(&format!("none of its cells takes --{name}")));
        }
        let overridden = all_overrides.into_iter().map(|(name, _)| name).collect();
        Ok(Self { sweep, cells, overridden })
    }

    /// The cells that match, in the order of the alternatives, which `;` parts. Each word of an
    /// alternative is a group's name or a `setting=value`.
    pub(super) fn select(&self, selector: &str) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for alternative in selector.split(';').map(str::trim) {
            let matches = |&index: &usize| {
                let cell = &self.cells[index];
                cell.name == alternative || alternative.split_whitespace().all(|w| cell.is(w))
            };
            let before = chosen.len();
            chosen.extend((0..self.cells.len()).filter(matches));
            if chosen.len() == before {
                return Err(refusal(&format!("no cell matches {alternative:?}")));
            }
        }
        Ok(chosen)
    }
}

impl Cell {
    fn new(
        experiment: &Arc<Runnable>,
        group: &Group,
        shared: &Changes,
        point: &Changes,
        overrides: &Changes,
        seeds: &[u32],
    ) -> Result<Self> {
        let table = &experiment.description;
        let named = |own: &str, separator: &str, place: &dyn Fn(&str, &str) -> String| {
            let parts =
                [own.into()].into_iter().chain(point.iter().map(|(name, text)| place(name, text)));
            let parts = Vec::from_iter(parts.filter(|part: &String| !part.is_empty()));
            if parts.is_empty() { table.name.into() } else { parts.join(separator) }
        };
        let name = named(group.name.trim(), " ", &|name, text| format!("{name}={text}"));
        let group_words = group.label.as_ref().unwrap_or(&group.name).clone();
        let words = named(&group_words, ", ", &|name, text| in_words(table, name, text));

        let written = [&shared[..], point].concat();
        let resolve = || {
            if written.iter().any(|(name, _)| name == "seed" || name == "seeds") {
                return Err(refusal("seeds are given by the line `seeds = …` alone"));
            }
            let overrides = overrides.iter().filter(|(name, _)| table.row(name).is_some());
            let settings = written.iter().filter(|(name, _)| name != "preset").chain(overrides);
            experiment.resolve(&[], &presets(&written), &Vec::from_iter(settings.cloned()))
        };
        let mut link =
            resolve().map_err(|error| error.within(format_args!("in the cell {name:?}, ")))?;
        link.pairs.retain(|(name, _)| name != "seed");
        let seeds = if table.row("seed").is_some() { seeds.into() } else { Vec::new() };
        let is_redrawn = !seeds.is_empty() && experiment.is_redrawn(&link)?;
        let (group, experiment) = (group.name.clone(), experiment.clone());
        let axes = point.iter().map(|(name, _)| name.clone()).collect();
        Ok(Self {
            name,
            words,
            group,
            group_words,
            axes,
            written,
            experiment,
            link,
            seeds,
            is_redrawn,
        })
    }

    /// Each run's seed.
    pub(crate) fn runs(&self) -> Vec<Option<u32>> {
        if self.seeds.is_empty() {
            vec![None]
        } else {
            self.seeds.iter().copied().map(Some).collect()
        }
    }

    /// The presets that the file gives it, in order.
    pub(crate) fn presets(&self) -> Vec<&str> {
        presets(&self.written)
    }

    /// The value that its runs have for a setting.
    pub(super) fn value(&self, setting: &str) -> Option<&str> {
        self.link.get(setting).or_else(|| self.written(setting))
    }

    pub(super) fn label_of<'a>(&self, setting: &'a str) -> &'a str {
        self.experiment.description.row(setting).map_or(setting, |row| row.label)
    }

    /// A value as people are shown it.
    pub(super) fn option_label<'a>(&self, setting: &str, text: &'a str) -> &'a str {
        self.experiment
            .description
            .row(setting)
            .and_then(|row| option_label(row, text))
            .unwrap_or(text)
    }

    /// Some of its settings with their values, after a `name` that may be empty.
    pub(super) fn in_words(&self, name: &str, settings: &[String]) -> String {
        let table = &self.experiment.description;
        let each = settings
            .iter()
            .map(|setting| in_words(table, setting, self.value(setting).unwrap_or_default()));
        Vec::from_iter((!name.is_empty()).then(|| name.into()).into_iter().chain(each)).join(", ")
    }

    fn written(&self, setting: &str) -> Option<&str> {
        self.written.iter().rfind(|(name, _)| name == setting).map(|(_, text)| &**text)
    }

    fn is(&self, word: &str) -> bool {
        let Some((setting, wanted)) = word.split_once('=') else { return self.group == word };
        let value = self.written(setting).or(self.link.get(setting));
        let number = |text: &str| text.parse::<f64>().ok();
        value.is_some_and(|text| {
            text == wanted || number(text).is_some_and(|n| Some(n) == number(wanted))
        })
    }
}

fn presets(written: &Changes) -> Vec<&str> {
    written
        .iter()
        .filter(|(name, _)| name == "preset")
        .flat_map(|(_, list)| list.split(','))
        .collect()
}

/// A setting with its value, as a part of a sentence.
fn in_words(table: &Description, setting: &str, text: &str) -> String {
    let Some(row) = table.row(setting) else { return format!("{setting} {text}") };
    // "Quadratic gain" loses its capital, and "Φ bonus" keeps it.
    let mut label = row.label.to_owned();
    label.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    match (option_label(row, text), &row.kind) {
        (Some(option), _) => format!("{label} “{option}”"),
        (_, Kind::Whole { .. }) if label.ends_with('s') && text != "1" => format!("{text} {label}"),
        _ => format!("{label} {text}"),
    }
}

fn option_label(row: &Setting, text: &str) -> Option<&'static str> {
    let Kind::OneOf { options, .. } = &row.kind else { return None };
    options.iter().find(|option| option.name == text).map(|option| option.label)
}

pub(super) fn refusal(why: &str) -> Error {
    Error::Input(why.into())
}

fn too_many() -> Error {
    refusal(&format!("a sweep may have at most {} runs", grouped(MAX_RUNS)))
}

fn changes(table: &Map<String, Value>) -> Changes {
    table.iter().map(|(name, value)| (name.replace('_', "-"), text_of(value))).collect()
}

fn seeds(seeds: Option<&Seeds>) -> Result<Vec<u32>> {
    let seeds = match seeds {
        None => vec![0],
        Some(&Seeds::Count(count)) if count as usize > MAX_RUNS => return Err(too_many()),
        Some(&Seeds::Count(count)) => (0..count).collect(),
        Some(Seeds::List(list)) => list.clone(),
    };
    match repeated(seeds.iter()) {
        Some(seed) => Err(refusal(&format!("seed {seed} is listed twice"))),
        None if seeds.is_empty() => Err(refusal("it needs at least one seed")),
        None => Ok(seeds),
    }
}

/// Each axis as the changes along it. A group's axis or setting replaces the sweep's of that name.
fn axes(sweep: &Sweep, group: &Group) -> Result<Vec<Changes>> {
    let is_own = |name: &str| group.grid.contains_key(name) || group.settings.contains_key(name);
    let shared = sweep.grid.iter().filter(|(name, _)| !is_own(name));
    let axis = |(name, values): (&String, &Value)| match values.as_array() {
        Some(values) if !values.is_empty() => {
            Ok(values.iter().map(|value| (name.replace('_', "-"), text_of(value))).collect())
        }
        _ => Err(refusal(&format!("{name} in a grid must be a list of one value or more"))),
    };
    shared.chain(&group.grid).map(axis).collect()
}

/// Every combination, the last axis moving fastest.
fn points(axes: &[Changes]) -> Vec<Changes> {
    axes.iter().fold(vec![Vec::new()], |points, axis| {
        let longer = |point: &Changes, change| [&point[..], std::slice::from_ref(change)].concat();
        points
            .iter()
            .flat_map(|point| axis.iter().map(move |change| longer(point, change)))
            .collect()
    })
}

fn repeated<T: std::hash::Hash + Eq + Copy>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = std::collections::HashSet::new();
    items.find(|&item| !seen.insert(item))
}
