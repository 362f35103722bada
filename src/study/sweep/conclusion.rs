//! Turns a plan's reports into its study.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{
    plan::{Cell, Plan},
    results::{Attempt, Results},
};
use crate::{
    Result,
    experiment::Report,
    settings::FORMAT,
    study::{CellRuns, RunNote, Study},
};

/// Each different note, by its topic and its text.
type Notes = IndexMap<(String, String), RunNote>;

impl Plan {
    /// Refuses, before any run is made, each claim or figure that names no cell.
    pub(crate) fn check(self) -> Result<Self> {
        self.conclude(|_, _| Err(String::new())).map(|_| self)
    }

    /// Judges the claims. `report` gives the run of a cell with a seed.
    pub(crate) fn conclude(&self, report: impl Fn(&Cell, Option<u32>) -> Attempt) -> Result<Study> {
        let runs_of = |cell: &Cell| cell.runs().into_iter().map(|s| report(cell, s)).collect();
        let results = Results { plan: self, runs: self.cells.iter().map(runs_of).collect() };
        let runs = || results.runs.iter().flatten();

        let mut corpora = Vec::new();
        for corpus in runs().flatten().filter_map(|report| report.corpus.clone()) {
            if !corpora.contains(&corpus) {
                corpora.push(corpus);
            }
        }
        let mut notes = Notes::new();
        let cells = self
            .cells
            .iter()
            .zip(&results.runs)
            .map(|(cell, runs)| table(cell, runs, &mut notes))
            .collect();
        let (missing, all) = (runs().filter(|run| run.is_err()).count(), runs().count());
        let incomplete = format!("Incomplete: {missing} of {all} runs have no result.");
        Ok(Study {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            title: self.sweep.title.clone(),
            about: self.sweep.about.trim().replace('\n', " "),
            source: self.sweep.source.clone(),
            caveats: Vec::from_iter((missing > 0).then_some(incomplete)),
            notes: notes.into_values().collect(),
            corpora,
            claims: self.sweep.claims.iter().map(|c| results.judge(c)).collect::<Result<_>>()?,
            figures: results.figures()?,
            cells,
        })
    }
}

fn table(cell: &Cell, runs: &[Attempt], notes: &mut Notes) -> CellRuns {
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
    let notes = runs.iter().map(|run| gather(cell, run, notes)).collect();
    let mut conditions =
        Vec::from_iter(runs.iter().map(|run| run.as_ref().map(conditions).unwrap_or_default()));
    if conditions.iter().all(IndexMap::is_empty) {
        conditions.clear();
    }
    CellRuns {
        name: cell.name.clone(),
        link: cell.link.to_string(),
        seeds: cell.seeds.clone(),
        metrics,
        conditions,
        notes,
    }
}

/// A run lists its `conditions`, and beside them has a list `condition_…` for each of their figures.
fn conditions(report: &Report) -> IndexMap<String, Map<String, Value>> {
    let lists = || {
        report
            .series
            .iter()
            .chain(&report.metrics)
            .filter(|(name, _)| name.starts_with("condition_"))
    };
    let figures = |place: usize| {
        lists().filter_map(|(name, list)| Some((name.clone(), list.get(place)?.clone()))).collect()
    };
    let names = report.metrics.get("conditions").and_then(Value::as_array).into_iter().flatten();
    names
        .enumerate()
        .filter_map(|(place, name)| Some((name.as_str()?.into(), figures(place))))
        .collect()
}

/// Adds a run's notes to the study's, and gives their places there.
fn gather(cell: &Cell, run: &Attempt, notes: &mut Notes) -> Vec<usize> {
    let own = run.iter().flat_map(|report| &report.notes);
    let places = own.map(|note| {
        let entry = notes.entry((note.topic.clone(), note.text.clone()));
        let place = entry.index();
        let gathered =
            entry.or_insert_with(|| RunNote { note: note.clone(), runs: 0, cells: Vec::new() });
        gathered.runs += 1;
        if gathered.cells.last() != Some(&cell.name) {
            gathered.cells.push(cell.name.clone());
        }
        place
    });
    places.collect()
}
