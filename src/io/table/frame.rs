//! What every format gives: a file's columns, before any has a role.

use std::ops::Range;

use super::{column::Column, selection};
use crate::{Error, wording};

/// A note names at most this many columns or rows.
const MAX_LISTED: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Frame {
    /// One for each column.
    pub names: Vec<String>,
    pub columns: Vec<Column>,
    /// The rows that, as the file itself says, do not go on from the row before.
    pub breaks: Vec<usize>,
    /// The rows that the file itself marks as unusable.
    pub omitted: Vec<Range<usize>>,
    /// The time from one row to the next, if the format gives it.
    pub step: Option<f64>,
    /// The column of conditions, if the format has one.
    pub condition: Option<usize>,
    /// Whether that column is our own making, so that nobody need be told of it.
    pub is_condition_added: bool,
    pub notes: Vec<String>,
    /// Faults that did not stop the reading.
    pub faults: Vec<String>,
    /// What stopped the reading before the file's end.
    pub damage: Option<Error>,
    /// Each row from which on the file's lines run parallel to the rows, and its line.
    lines: Vec<(usize, usize)>,
}

impl Frame {
    /// With an empty column for each name.
    pub(super) fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut frame = Self::default();
        names.for_each(|name| frame.add(name, Column::default()));
        frame
    }

    pub(super) fn add(&mut self, name: &str, column: Column) {
        self.names.push(selection::name(self.names.len(), name));
        self.columns.push(column);
    }

    pub(super) fn rows(&self) -> usize {
        self.columns.iter().map(|column| column.rows).max().unwrap_or(0)
    }

    /// Says on which line of a text a row stands.
    pub(super) fn set_line(&mut self, row: usize, line: usize) {
        if self.lines.last().is_none_or(|&(first, on)| on + (row - first) != line) {
            self.lines.push((row, line));
        }
    }

    /// `row 12`, as a text editor counts lines, or `sample 12` where a moment is no line.
    pub(super) fn place(&self, row: usize) -> String {
        match self.lines[..self.lines.partition_point(|&(first, _)| first <= row)].last() {
            Some((first, line)) => format!("row {}", line + (row - first)),
            None => format!("sample {}", row + 1),
        }
    }

    /// `column 3 ("Cz")`.
    pub(super) fn describe(&self, column: usize) -> String {
        selection::describe(column, &self.names[column])
    }

    /// `row 12, column 3 ("Cz")`.
    pub(super) fn cell(&self, row: usize, column: usize) -> String {
        format!("{}, {}", self.place(row), self.describe(column))
    }

    pub(super) fn describe_all(&self, columns: &[usize]) -> String {
        some_of(columns.iter().map(|&column| self.describe(column)))
    }
}

/// As many by name as a note on a file has room for.
pub(super) fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    wording::some_of(items, MAX_LISTED)
}
