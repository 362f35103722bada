//! What a sweep found, as `result.json` holds it. It says everything that a reader is shown, so the
//! terminal and the HTML only lay it out.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Estimate, Plot};
use crate::{
    corpus::CorpusSummary,
    figure::Note,
    wording::{grouped, some_of},
};

/// What a sweep found.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Study {
    /// The version of this format.
    pub format: u32,
    /// Of the phiscope that made it.
    pub version: String,
    /// Its heading.
    pub title: String,
    /// What it is about.
    pub about: String,
    /// The paper whose claims it judges, if any.
    #[serde(default)]
    pub source: Option<String>,
    /// What to know before comparing these figures with any others.
    pub caveats: Vec<String>,
    /// Each different note of its runs.
    #[serde(default)]
    pub notes: Vec<RunNote>,
    /// The texts that its runs read.
    pub corpora: Vec<CorpusSummary>,
    /// The verdicts.
    pub claims: Vec<JudgedClaim>,
    /// The plots.
    pub figures: Vec<Plot>,
    /// Every run's metrics.
    pub cells: Vec<CellRuns>,
}

/// A note, and the runs that have it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunNote {
    /// What it says.
    #[serde(flatten)]
    pub note: Note,
    /// How many runs have it.
    pub runs: usize,
    /// The names of their cells.
    pub cells: Vec<String>,
}

impl fmt::Display for RunNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const NAMED: usize = 3;
        let cells = some_of(self.cells.iter().map(|name| format!("“{name}”")), NAMED);
        let runs = if self.runs == 1 { "run" } else { "runs" };
        write!(out, "{} ({} {runs} of {cells})", self.note.text, grouped(self.runs))
    }
}

/// From worst to best: a claim is as good as its worst part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The evidence is against it.
    Fails,
    /// The evidence does not settle it.
    Undecided,
    /// The evidence is for it.
    Holds,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// A claim with its verdicts and their evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JudgedClaim {
    /// Its short name.
    pub id: String,
    /// The claim, in a sentence.
    pub says: String,
    /// What the claim's authors found.
    pub paper: Option<String>,
    /// Why these verdicts do not bear on the authors' claim.
    pub not_comparable: Option<String>,
    /// A link into the page.
    pub try_it: Option<String>,
    /// By the rule that it states.
    pub by_rule: Verdict,
    /// By a 95 % confidence interval.
    pub by_interval: Verdict,
    /// Its parts.
    pub comparisons: Vec<Comparison>,
}

/// One figure, difference or ratio, seed by seed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comparison {
    /// What is compared, by the names of the metric and the cells.
    pub what: String,
    /// The same in words. The first release wrote none.
    #[serde(default)]
    pub in_words: Option<String>,
    /// Where the claim needs it to lie.
    pub wanted: String,
    /// The authors' value.
    pub paper: Option<String>,
    /// Ours.
    pub estimate: Estimate,
    /// Wins, ties and losses, in words. A single figure has none.
    pub tally: Option<String>,
    /// By the rule that the claim states.
    pub by_rule: Verdict,
    /// By the estimate's interval.
    pub by_interval: Verdict,
}

/// A cell's runs, a column to a metric.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CellRuns {
    /// Its group's name, and its place in the grid.
    pub name: String,
    /// Its experiment and every setting but the seed.
    pub link: String,
    /// Empty for an experiment that draws nothing, which has one run.
    pub seeds: Vec<u32>,
    /// A list for each metric, with a value for each run. `error` says why a run has no result.
    pub metrics: Map<String, Value>,
    /// For each run, the figures of each condition in its data, by the condition's name. It is empty
    /// if no run has conditions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<IndexMap<String, Map<String, Value>>>,
    /// Each run's notes, as places among the study's.
    #[serde(default)]
    pub notes: Vec<Vec<usize>>,
}
