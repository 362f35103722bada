//! A plan with its runs' reports, and the study that they make.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::plan::{Cell, Plan, refusal};
use crate::{
    Result,
    experiment::Report,
    settings::{FORMAT, text_of},
    study::{CellRuns, Study},
};

/// A run's report, or why there is none.
type Attempt = Result<Report, String>;

pub struct Results<'a> {
    pub plan: &'a Plan,
    /// By cell, then by seed.
    runs: Vec<Vec<Attempt>>,
}

/// One figure of one cell, seed by seed. "Never" is infinite, and "undefined" is NaN.
#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    /// Empty if one value stands for every seed.
    pub seeds: Vec<u32>,
    pub values: Vec<f64>,
    /// False if a run has failed or is yet to be made.
    pub is_whole: bool,
}

impl Column {
    /// A function from a seed to its value, if the column has that seed.
    pub fn by_seed(&self) -> impl Fn(u32) -> Option<f64> {
        let values: HashMap<u32, f64> =
            self.seeds.iter().copied().zip(self.values.clone()).collect();
        let for_all = self.seeds.is_empty().then(|| self.values[0]);
        move |seed| values.get(&seed).copied().or(for_all)
    }
}

impl Plan {
    /// Judges the claims. `report` gives the run of a cell with a seed.
    pub fn conclude(&self, report: impl Fn(&Cell, Option<u32>) -> Attempt) -> Result<Study> {
        let runs_of = |cell: &Cell| cell.runs().into_iter().map(|s| report(cell, s)).collect();
        let results = Results { plan: self, runs: self.cells.iter().map(runs_of).collect() };
        let runs = || results.runs.iter().flatten();

        let mut corpora = Vec::new();
        for corpus in runs().flatten().filter_map(|report| report.corpus.clone()) {
            if !corpora.contains(&corpus) {
                corpora.push(corpus);
            }
        }
        let (missing, all) = (runs().filter(|run| run.is_err()).count(), runs().count());
        let incomplete = format!("Incomplete: {missing} of {all} runs have no result.");
        Ok(Study {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            title: self.sweep.title.clone(),
            about: self.sweep.about.trim().replace('\n', " "),
            caveats: Vec::from_iter((missing > 0).then_some(incomplete)),
            corpora,
            claims: self.sweep.claims.iter().map(|c| results.judge(c)).collect::<Result<_>>()?,
            figures: results.figures()?,
            cells: self.cells.iter().zip(&results.runs).map(table).collect(),
        })
    }
}

impl Results<'_> {
    /// Whether any run of the cell has this metric.
    pub fn has(&self, cell: usize, metric: &str) -> bool {
        self.runs[cell].iter().flatten().any(|report| figure(report, metric).is_some())
    }

    pub fn column(&self, index: usize, metric: &str) -> Result<Column> {
        let (cell, runs) = (&self.plan.cells[index], &self.runs[index]);
        if let Some(report) = runs.iter().flatten().next().filter(|_| !self.has(index, metric)) {
            let known: Vec<&str> = report.metrics.keys().map(String::as_str).collect();
            let (name, known) = (&cell.name, known.join(", "));
            return Err(refusal(&format!("{name:?} has no metric {metric:?}; it has {known}")));
        }
        let value = |run: &Attempt| run.as_ref().ok().and_then(|report| figure(report, metric));
        Ok(Column {
            name: cell.name.clone(),
            seeds: cell.seeds.clone(),
            values: runs.iter().map(|run| value(run).unwrap_or(f64::NAN)).collect(),
            is_whole: runs.iter().all(Attempt::is_ok),
        })
    }
}

/// A metric, or with `series[n]` the n-th value of a series.
fn figure(report: &Report, name: &str) -> Option<f64> {
    let value = match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((series, place)) => {
            report.series.get(series)?.get(place.parse::<usize>().ok()?.checked_sub(1)?)?
        }
        None => report.metrics.get(name)?,
    };
    let status = report.metrics.get("repair_status").filter(|_| name.starts_with("repair_"));
    let never = status.map(text_of).is_some_and(|status| status == "not recovered");
    let number = value.as_f64().or(value.as_bool().map(f64::from));
    Some(number.unwrap_or(if never { f64::INFINITY } else { f64::NAN }))
}

fn table((cell, runs): (&Cell, &Vec<Attempt>)) -> CellRuns {
    let mut metrics = Map::new();
    for (place, run) in runs.iter().enumerate() {
        let own = match run {
            Ok(report) => report.metrics.clone(),
            Err(why) => Map::from_iter([("error".into(), why.clone().into())]),
        };
        for (name, value) in own {
            metrics.entry(name).or_insert_with(|| vec![Value::Null; runs.len()].into())[place] =
                value;
        }
    }
    let link = cell.link.to_string();
    CellRuns { name: cell.name.clone(), link, seeds: cell.seeds.clone(), metrics }
}
