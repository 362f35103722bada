//! A plan with its runs' reports, read a figure at a time.

use super::{
    column::{Column, Sample},
    plan::{Plan, refusal},
};
use crate::{Result, experiment::Report, figure::Figure};

/// A run's report, or why there is none.
pub(super) type Attempt = Result<Report, String>;

pub(super) struct Results<'a> {
    pub plan: &'a Plan,
    /// By cell, then by seed.
    pub runs: Vec<Vec<Attempt>>,
}

impl Results<'_> {
    /// A metric of the first of the cell's runs that has it.
    pub(super) fn example(&self, cell: usize, metric: &str) -> Option<Figure> {
        self.runs[cell].iter().flatten().find_map(|report| report.figure(metric))
    }

    /// The same from any cell.
    pub(super) fn any_example(&self, metric: &str) -> Option<Figure> {
        (0..self.runs.len()).find_map(|cell| self.example(cell, metric))
    }

    /// A metric in words, with its unit.
    pub(super) fn label(&self, metric: &str) -> String {
        self.any_example(metric).map_or(metric.into(), |figure| figure.title())
    }

    pub(super) fn column(&self, index: usize, metric: &str) -> Result<Column> {
        let (cell, runs) = (&self.plan.cells[index], &self.runs[index]);
        let example = self.example(index, metric);
        if let Some(report) = runs.iter().flatten().next().filter(|_| example.is_none()) {
            let known = report.metrics.keys().filter(|name| report.figure(name).is_some());
            let (name, known) = (&cell.name, Vec::from_iter(known.map(String::as_str)).join(", "));
            return Err(refusal(&format!("{name:?} has no metric {metric:?}; it has {known}")));
        }
        let sample = |run: &Attempt| {
            let sample =
                Sample::of(run.as_ref().ok().and_then(|report| report.figure(metric)).as_ref());
            // Where there are no seeds there is no doubt: the figure is a fact about the text.
            if cell.is_redrawn || cell.seeds.is_empty() {
                sample
            } else {
                sample.doubted_as(example.as_ref())
            }
        };
        Ok(Column {
            name: cell.name.clone(),
            words: cell.words.clone(),
            seeds: cell.seeds.clone(),
            samples: runs.iter().map(sample).collect(),
            is_redrawn: cell.is_redrawn,
            is_whole: runs.iter().all(Attempt::is_ok),
        })
    }
}
