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
    pub title: Option<String>,
    pub axis: Option<String>,
    pub metric: String,
    pub median: Option<bool>,
    pub cells: Option<String>,
    pub rows: Option<Vec<Row>>,
    /// The setting along the bottom.
    pub x: Option<String>,
    /// A setting with a line for each value.
    pub by: Option<String>,
    /// A heat map's setting up the side.
    pub y: Option<String>,
    pub scale: Option<Spacing>,
    pub x_axis: Option<String>,
    pub y_axis: Option<String>,
}

impl Figure {
    /// Refuses keys that do not go together.
    pub(super) fn check(&self) -> Result<()> {
        let (has_x, has_y) = (self.x.is_some(), self.y.is_some());
        let is_of_lines = self.by.is_some() || self.scale.is_some();
        let faults = [
            (self.cells.is_some() && self.rows.is_some(), "give `cells` or `rows`, and not both"),
            (
                !has_x && (has_y || is_of_lines || self.x_axis.is_some()),
                "`y`, `by`, `scale` and `x-axis` need `x`, the setting to draw along",
            ),
            (
                !has_y && self.y_axis.is_some(),
                "`y-axis` is for a heat map's `y`; `axis` names the metric",
            ),
            (
                has_y && (is_of_lines || self.rows.is_some()),
                "`y` makes a heat map, which takes no `by`, `scale` or `rows`",
            ),
            (
                has_x && (self.x == self.y || self.x == self.by),
                "`y` or `by` must be another setting than `x`",
            ),
            (has_x && self.rows.as_ref().is_some_and(Vec::is_empty), "`rows` is empty"),
        ];
        faults
            .into_iter()
            .find(|fault| fault.0)
            .map_or(Ok(()), |(_, why)| Err(Error::Input(why.into())))
    }
}

/// How a setting's values are spread along an axis.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Spacing {
    Linear,
    Log,
}

/// Some cells: a strip for each, or with the figure's `x` a line through them.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    pub cells: String,
    pub label: Option<String>,
    pub metric: Option<String>,
    pub paper: Option<Paper>,
}

/// The authors' values.
#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "`paper` must be a number, or a list with a number or nan for each cell"
)]
pub(super) enum Paper {
    One(f64),
    Each(Vec<f64>),
}
