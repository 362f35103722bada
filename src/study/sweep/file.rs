//! A sweep file, as it is written. `docs/sweeps.md` describes each field.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Error, Result, settings::Link};

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Sweep {
    pub format: Option<u32>,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub about: String,
    pub source: Option<String>,
    pub(super) command: Option<String>,
    pub(super) seeds: Option<Seeds>,
    #[serde(default)]
    pub(super) settings: Map<String, Value>,
    #[serde(default)]
    pub(super) grid: Map<String, Value>,
    #[serde(default, rename = "group")]
    pub(super) groups: Vec<Group>,
    #[serde(default, rename = "claim")]
    pub(super) claims: Vec<Claim>,
    #[serde(default, rename = "figure")]
    pub(super) figures: Vec<Figure>,
    pub(super) quick: Option<Quick>,
}

impl Sweep {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let sweep: Self = toml::from_str(text).map_err(|error| Error::Input(error.to_string()))?;
        let version = sweep.format.map(|format| format.to_string());
        Link { version, ..Link::parse("") }.check_version()?;
        Ok(sweep)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "seeds must be a count, as in 10, or a list, as in [3, 4, 5]")]
pub(super) enum Seeds {
    Count(u32),
    List(Vec<u32>),
}

/// Cells that share a name. What it leaves out, it takes from the sweep.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Group {
    pub name: String,
    /// Its name in words.
    pub label: Option<String>,
    pub command: Option<String>,
    pub seeds: Option<Seeds>,
    #[serde(default)]
    pub settings: Map<String, Value>,
    #[serde(default)]
    pub grid: Map<String, Value>,
}

/// A small version of the sweep.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Quick {
    /// Each cell keeps at most this many of its seeds.
    pub seeds: usize,
    /// They override those of each cell whose experiment has them.
    pub settings: Map<String, Value>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Claim {
    pub id: String,
    #[serde(default)]
    pub says: String,
    pub paper: Option<String>,
    pub not_comparable: Option<String>,
    #[serde(rename = "try")]
    pub try_it: Option<String>,
    #[serde(rename = "test")]
    pub tests: Vec<Test>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Test {
    pub metric: String,
    /// The metric in words, where its own label will not do.
    pub label: Option<String>,
    pub rises: Option<Term>,
    pub falls: Option<Term>,
    pub of: Option<Term>,
    pub minus: Option<Term>,
    pub over: Option<Term>,
    pub above: Option<f64>,
    pub below: Option<f64>,
    #[serde(default)]
    pub rule: Rule,
    #[serde(default = "usual_tie")]
    pub tie: f64,
    /// The authors' value for each comparison.
    #[serde(default)]
    pub paper: Vec<String>,
}

fn usual_tie() -> f64 {
    0.005
}

/// Some cells, each on its own or as the best of them.
#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "cells are named as \"group setting=value\", or as a table with `cells` and any of \
                 `metric`, `best` (lowest or highest) and `chosen-on`"
)]
pub(super) enum Term {
    Cells(String),
    Detailed(Detailed),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Detailed {
    pub cells: String,
    pub metric: Option<String>,
    pub best: Option<Best>,
    /// Cells to choose the best by, one for each of `cells`.
    pub chosen_on: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Best {
    Lowest,
    Highest,
}

/// What must lie in a test's band.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Rule {
    #[default]
    EverySeed,
    /// At least so many of the first so many seeds.
    AtLeast(usize, usize),
    Mean,
    Median,
}

impl TryFrom<String> for Rule {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let counts =
            || text.split_once(" of ").and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match (&*text, counts()) {
            ("every seed", _) => Ok(Self::EverySeed),
            ("mean", _) => Ok(Self::Mean),
            ("median", _) => Ok(Self::Median),
            (_, Some((least, among))) if (1..=among).contains(&least) => {
                Ok(Self::AtLeast(least, among))
            }
            _ => Err(r#"a rule is "every seed", "mean", "median", or a count such as "2 of 3""#),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Figure {
    pub title: String,
    pub axis: Option<String>,
    pub metric: String,
    #[serde(default)]
    pub median: bool,
    pub rows: Vec<Row>,
}

/// A row for each of some cells.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    pub cells: String,
    pub label: Option<String>,
    pub metric: Option<String>,
    pub paper: Option<f64>,
}
