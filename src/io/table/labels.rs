//! The labels of trials and conditions. Two that differ in the file never merge.

use std::ops::Range;

use super::{
    column::{Column, Run},
    frame::Frame,
};
use crate::{io::unicode::decompose, wording::quoted};

const MAX_CONDITIONS: usize = 20;

/// A column of labels.
pub(super) struct Labels {
    pub column: usize,
    /// In order.
    pub runs: Vec<Run>,
}

impl Labels {
    pub(super) fn new(frame: &Frame, column: usize) -> Self {
        Self { column, runs: frame.columns[column].runs().into_owned() }
    }

    /// The rows that have no label.
    pub(super) fn gaps(&self, rows: usize) -> impl Iterator<Item = Range<usize>> {
        gaps(&self.runs, rows)
    }

    pub(super) fn at(&self, row: usize) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.first_row <= row).saturating_sub(1)]
    }

    /// A trial's label need only differ from the one before.
    pub(super) fn fault_as_trials(&self, frame: &Frame) -> Option<String> {
        self.runs.windows(2).find_map(|pair| self.misspelling(frame, &pair[1], &pair[0]))
    }

    pub(super) fn fault_as_conditions(&self, frame: &Frame) -> Option<String> {
        let distinct = distinct(&self.runs);
        if let Some(run) = distinct.get(MAX_CONDITIONS) {
            return Some(format!(
                "{} begins one condition more than the {MAX_CONDITIONS} allowed. To compare none, set \
                 condition-column to none",
                frame.cell(run.first_row, self.column)
            ));
        }
        let mut pairs =
            (0..distinct.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        pairs.find_map(|(later, earlier)| {
            let (run, earlier) = (distinct[later], distinct[earlier]);
            self.lookalike(frame, run, earlier).or_else(|| self.misspelling(frame, run, earlier))
        })
    }

    /// In another encoding than UTF-8, two labels may be shown alike.
    fn lookalike(&self, frame: &Frame, run: &Run, earlier: &Run) -> Option<String> {
        let is_unreadable = [run, earlier].iter().any(|run| str::from_utf8(&run.label).is_err());
        (is_unreadable && run.text() == earlier.text()).then(|| {
            format!(
                "{} has a label that is not UTF-8 text, and cannot be shown apart from the one in {}. \
                 Save the file as UTF-8, or to compare no conditions, set condition-column to none",
                frame.cell(run.first_row, self.column),
                frame.place(earlier.first_row)
            )
        })
    }

    /// "Rest" after "rest" may be a new label or the same one.
    fn misspelling(&self, frame: &Frame, run: &Run, earlier: &Run) -> Option<String> {
        let plain = |run: &Run| {
            let is_readable = !run.label.is_empty() && str::from_utf8(&run.label).is_ok();
            is_readable
                .then(|| decompose(&run.text()).to_lowercase().trim_end_matches('.').to_owned())
        };
        (plain(run)? == plain(earlier)?).then(|| {
            let [own, earlier] = [run, earlier].map(|run| quoted(&run.text()));
            let cell = frame.cell(run.first_row, self.column);
            format!(
                "{cell} has {own}, and an earlier row {earlier}. Spell them alike, or more apart"
            )
        })
    }
}

/// Whether most rows have a label, and it lasts beyond its row, as a trial's does.
pub(super) fn could_be_trials(column: &Column) -> bool {
    let runs = column.runs();
    let unlabelled: usize = gaps(&runs, column.rows).map(|rows| rows.len()).sum();
    !runs.is_empty() && 2 * unlabelled < column.rows && 2 * runs.len() <= column.rows
}

pub(super) fn could_be_conditions(column: &Column) -> bool {
    could_be_trials(column) && distinct(&column.runs()).len() <= MAX_CONDITIONS
}

fn gaps(runs: &[Run], rows: usize) -> impl Iterator<Item = Range<usize>> {
    let ends = runs.iter().skip(1).map(|run| run.first_row).chain([rows]);
    runs.iter()
        .zip(ends)
        .filter(|(run, _)| run.label.is_empty())
        .map(|(run, end)| run.first_row..end)
}

/// The first run of each label, up to one more than there may be conditions.
fn distinct(runs: &[Run]) -> Vec<&Run> {
    let mut distinct = Vec::<&Run>::new();
    for run in runs.iter().filter(|run| !run.label.is_empty()) {
        if distinct.len() <= MAX_CONDITIONS && distinct.iter().all(|known| known.label != run.label)
        {
            distinct.push(run);
        }
    }
    distinct
}
