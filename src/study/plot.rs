//! A study's figure as data: its estimates, and where each goes.

use serde::{Deserialize, Serialize};

/// One figure of a study. The first release wrote only strips, with a title, an axis and rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plot {
    /// Its heading.
    pub title: String,
    /// What is measured, with its unit.
    pub axis: String,
    /// The metric's name, unless its rows have several.
    #[serde(default)]
    pub metric: Option<String>,
    /// What stands for a cell's seeds, such as "mean of 6 seeds".
    #[serde(default = "either_statistic")]
    pub statistic: String,
    /// Values that the axis must reach, so that it is the same as in the plots beside it.
    #[serde(default)]
    pub shared_range: Option<[f64; 2]>,
    /// How it is drawn.
    #[serde(default)]
    pub layout: Layout,
    /// One for each cell. Strips run from the top down.
    pub rows: Vec<PlotRow>,
}

fn either_statistic() -> String {
    "mean or median".into()
}

/// How a plot is drawn.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Layout {
    /// A strip for each row, with its seeds as dots along it.
    #[default]
    Strips,
    /// Lines along a numeric setting.
    Lines {
        /// The setting.
        x: Dimension,
        /// Whether its axis is logarithmic. A 0 then stands apart, before a break.
        is_log: bool,
        /// The lines' names.
        by: Dimension,
    },
    /// A tile for each pair of two settings' values.
    HeatMap {
        /// From left to right.
        x: Dimension,
        /// From the bottom up.
        y: Dimension,
    },
}

/// Something in which a plot's cells differ.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Dimension {
    /// What it is called.
    pub label: String,
    /// Its values, in words.
    pub levels: Vec<String>,
    /// The same as numbers, rising, if they all are numbers.
    pub numbers: Vec<f64>,
}

/// One cell in a plot.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlotRow {
    /// What it is called there.
    pub label: String,
    /// Its level in each of the layout's two dimensions.
    #[serde(default)]
    pub place: [usize; 2],
    /// Its seeds and their interval.
    pub estimate: Estimate,
    /// What stands in for the estimate's centre, if that is not a number.
    #[serde(default)]
    pub gap: Option<Gap>,
    /// Whether its interval is open at both ends. The estimate's ends do not tell that from none.
    #[serde(default)]
    pub is_unbounded: bool,
    /// The authors' value.
    pub paper: Option<f64>,
}

/// The mean or the median of some seeds' values, and its 95 % confidence interval. Whatever is not a
/// finite number is `None`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Estimate {
    /// Empty for an experiment that draws nothing.
    pub seeds: Vec<u32>,
    /// Each seed's value.
    pub values: Vec<Option<f64>>,
    /// Their mean or median.
    pub centre: Option<f64>,
    /// The interval's lower end.
    pub low: Option<f64>,
    /// Its upper end.
    pub high: Option<f64>,
    /// The same in words, which tell "never" from "undefined".
    pub summary: String,
    /// Each seed's value in words.
    pub by_seed: String,
    /// How many seeds have no finite value, if any. The first release did not always say.
    #[serde(default)]
    pub unplotted: String,
}

/// Why a cell has no number to draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// The sort of reason.
    pub kind: GapKind,
    /// What is known, such as "20 or more".
    pub words: String,
}

/// In the order in which a plot of lines shows them, from the top down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    /// It ranks after every number, as a wait that never ended does.
    Infinite,
    /// A lower bound is known.
    Above,
    /// Only an upper bound is known.
    Below,
    /// There was nothing to measure.
    Undefined,
    /// A run has failed, or is yet to be made.
    NoResult,
}

impl GapKind {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Infinite => "infinite",
            Self::Above | Self::Below => "only bounded",
            Self::Undefined => "undefined",
            Self::NoResult => "no result",
        }
    }
}

impl PlotRow {
    /// Its estimate, and the authors' value if there is one.
    pub(super) fn value_in_words(&self) -> String {
        let ours = match &self.gap {
            Some(Gap { kind: GapKind::NoResult, words }) => words,
            _ => &self.estimate.summary,
        };
        self.paper.map_or(ours.clone(), |paper| format!("{ours}; the paper: {paper}"))
    }
}

impl Plot {
    /// The least and the greatest value that its axis must hold, if it has any number.
    pub(super) fn range(&self) -> Option<[f64; 2]> {
        let estimates = || self.rows.iter().map(|row| &row.estimate);
        let shared = self.shared_range.into_iter().flatten();
        if let Layout::HeatMap { .. } = self.layout {
            return extent(estimates().filter_map(|own| own.centre).chain(shared));
        }
        let seeds = estimates().flat_map(|own| own.values.iter().flatten().copied());
        let [min, max] = extent(seeds.chain(self.rows.iter().filter_map(|row| row.paper)))
            .or(self.shared_range)?;

        // A typical interval fits. One that is far wider runs off the axis, and flattens nothing.
        let mut widths = Vec::from_iter(estimates().filter_map(|own| Some(own.high? - own.low?)));
        widths.sort_by(f64::total_cmp);
        // Of two in the middle it is the narrower, since their mean could be half of a wild one.
        let typical = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
        let reach = typical.max((max - min) / 2.0);
        let ends = estimates().flat_map(|own| [own.low, own.high]).flatten();
        let near = ends.filter(|end| (min - reach..=max + reach).contains(end));
        extent(near.chain([min, max]).chain(shared))
    }
}

/// The least and the greatest of some numbers.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let each = values.into_iter().map(|value| [value; 2]);
    each.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
