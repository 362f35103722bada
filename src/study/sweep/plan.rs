//! A sweep's cells, with their settings checked before anything runs.

use serde_json::{Map, Value};

use super::file::{Group, Seeds, Sweep};
use crate::{
    Error, Result,
    error::grouped,
    settings::{Link, text_of},
};

const MAX_RUNS: usize = 100_000;

/// Settings by name, as flags would spell them. `preset` may be among them.
pub type Changes = Vec<(String, String)>;

#[derive(Debug, Clone)]
pub struct Plan {
    pub(super) sweep: Sweep,
    pub cells: Vec<Cell>,
}

/// One point of a grid. It runs once for each seed.
#[derive(Debug, Clone)]
pub struct Cell {
    /// Its group's name, and its place in the grid.
    pub name: String,
    group: String,
    /// What the file sets, before any override.
    written: Changes,
    /// Its experiment and every setting but the seed.
    pub link: Link,
    /// Empty if the experiment draws nothing.
    pub seeds: Vec<u32>,
}

impl Plan {
    /// `resolve(command, changes)` must give a link with every setting. `overrides` apply to each
    /// cell whose experiment has them.
    pub fn new(
        sweep: Sweep,
        quick: bool,
        overrides: &Changes,
        resolve: impl Fn(&str, &Changes) -> Result<Link>,
    ) -> Result<Self> {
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
            for point in points(&axes) {
                let place = point.iter().map(|(name, text)| format!("{name}={text}"));
                let name = [group.name.clone()].into_iter().chain(place).collect::<Vec<_>>();
                let name = Some(name.join(" ").trim().to_owned()).filter(|name| !name.is_empty());
                let name = name.unwrap_or(command.clone());
                let in_cell = |error| refusal(&format!("in the cell {name:?}, {error}"));

                let written = [changes(&sweep.settings), changes(&group.settings), point].concat();
                if written.iter().any(|(name, _)| name == "seed" || name == "seeds") {
                    return Err(in_cell(refusal("seeds are given by the line `seeds = …` alone")));
                }
                let defaults = resolve(command, &Vec::new()).map_err(in_cell)?;
                let has = |name: &str| defaults.pairs.iter().any(|pair| pair.0 == name);
                let mut all = written.clone();
                all.extend(all_overrides.iter().filter(|(name, _)| has(name)).cloned());
                let mut link = resolve(command, &all).map_err(in_cell)?;
                link.pairs.retain(|(name, _)| name != "seed");
                let seeds = if has("seed") { seeds.clone() } else { Vec::new() };
                cells.push(Cell { name, group: group.name.clone(), written, link, seeds });
            }
        }
        if let Some(name) = repeated(cells.iter().map(|cell| &cell.name)) {
            return Err(refusal(&format!("two cells are named {name:?}")));
        }
        if let Some((name, _)) =
            overrides.iter().find(|(name, _)| cells.iter().all(|cell| cell.get(name).is_none()))
        {
            return Err(refusal(&format!("none of its cells takes --{name}")));
        }
        let plan = Self { sweep, cells };
        // With no results yet, this finds each claim or figure that names no cell.
        plan.conclude(|_, _| Err(String::new()))?;
        Ok(plan)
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
    /// Each run's seed.
    pub fn runs(&self) -> Vec<Option<u32>> {
        if self.seeds.is_empty() {
            vec![None]
        } else {
            self.seeds.iter().copied().map(Some).collect()
        }
    }

    pub fn get(&self, setting: &str) -> Option<&str> {
        self.link.pairs.iter().find(|(name, _)| name == setting).map(|(_, text)| &**text)
    }

    pub fn has_preset(&self, preset: &str) -> bool {
        let mut presets = self.written.iter().filter(|(name, _)| name == "preset");
        presets.any(|(_, list)| list.split(',').any(|name| name == preset))
    }

    fn is(&self, word: &str) -> bool {
        let Some((setting, wanted)) = word.split_once('=') else { return self.group == word };
        let written = self.written.iter().rfind(|(name, _)| name == setting);
        let value = written.map(|(_, text)| &**text).or(self.get(setting));
        let number = |text: &str| text.parse::<f64>().ok();
        value.is_some_and(|text| {
            text == wanted || number(text).is_some_and(|n| Some(n) == number(wanted))
        })
    }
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
