//! What a sweep found, as `result.json` holds it. It says everything that a reader is shown, so the
//! HTML report and the page only lay it out.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::corpus::CorpusSummary;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Study {
    pub format: u32,
    pub version: String,
    pub title: String,
    pub about: String,
    /// What to know before comparing these figures with any others.
    pub caveats: Vec<String>,
    pub corpora: Vec<CorpusSummary>,
    pub claims: Vec<JudgedClaim>,
    pub figures: Vec<DotPlot>,
    pub cells: Vec<CellRuns>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum Verdict {
    // From worst to best: a claim is as good as its worst part.
    Fails,
    Undecided,
    Holds,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        ["fails", "undecided", "holds"][self as usize]
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct JudgedClaim {
    pub id: String,
    pub says: String,
    /// What the claim's authors found.
    pub paper: Option<String>,
    /// Why these verdicts do not bear on the authors' claim.
    pub not_comparable: Option<String>,
    /// A link into the page.
    pub try_it: Option<String>,
    pub by_rule: Verdict,
    pub by_interval: Verdict,
    pub comparisons: Vec<Comparison>,
}

/// One figure, difference or ratio, seed by seed.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Comparison {
    pub what: String,
    pub wanted: String,
    pub paper: Option<String>,
    pub estimate: Estimate,
    /// Wins, ties and losses, in words. A single figure has none.
    pub tally: Option<String>,
    pub by_rule: Verdict,
    pub by_interval: Verdict,
}

/// The mean or the median of some seeds' values, and its 95 % confidence interval.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Estimate {
    pub seeds: Vec<u32>,
    /// Here and below, null where there is no finite number.
    #[cfg_attr(target_family = "wasm", tsify(type = "(number | null)[]"))]
    pub values: Vec<f64>,
    #[cfg_attr(target_family = "wasm", tsify(type = "number | null"))]
    pub centre: f64,
    #[cfg_attr(target_family = "wasm", tsify(type = "number | null"))]
    pub low: f64,
    #[cfg_attr(target_family = "wasm", tsify(type = "number | null"))]
    pub high: f64,
    /// The same in words, which tell "never" from "undefined".
    pub summary: String,
    pub by_seed: String,
    /// How many seeds have no finite value, if any.
    pub unplotted: String,
}

/// A row for each cell, and its seeds as dots along one axis.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct DotPlot {
    pub title: String,
    pub axis: String,
    /// Evenly spaced, from one end of the axis to the other.
    pub ticks: Vec<f64>,
    pub rows: Vec<DotRow>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct DotRow {
    pub label: String,
    pub estimate: Estimate,
    pub paper: Option<f64>,
}

/// A cell's runs, a column to a metric.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct CellRuns {
    pub name: String,
    /// Its experiment and every setting but the seed.
    pub link: String,
    pub seeds: Vec<u32>,
    /// `error` says why a seed has no result.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, unknown[]>"))]
    pub metrics: Map<String, Value>,
}
