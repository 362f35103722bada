//! What every reader gives: rows of cells.

use super::cell::Cell;
use crate::{Error, Result, wording::grouped};

const MAX_COLUMNS: usize = 20_000;

/// A file's rows, before any column has a role.
pub(super) struct Source<'a> {
    /// One for each column, empty where the file has none.
    pub names: Vec<String>,
    pub notes: Vec<String>,
    /// Fills in the next row, or returns false at the end.
    pub next: NextRow<'a>,
}

pub(super) type NextRow<'a> = Box<dyn FnMut(&mut Row) -> Result<bool> + 'a>;

#[derive(Debug, Clone, Default)]
pub(super) struct Row {
    /// As a text editor counts lines, from 1.
    pub number: usize,
    /// How many empty rows stand just before it.
    pub empty_before: usize,
    /// One for each column.
    pub cells: Vec<Cell>,
}

pub(super) fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::Input(error.to_string())
}

pub(super) fn check_width(columns: usize) -> Result<()> {
    let [found, most] = [columns, MAX_COLUMNS].map(grouped);
    let refusal = format!(
        "it has {found} columns, and at most {most} are allowed. Each variable must be a column, \
         and each moment a row"
    );
    (columns <= MAX_COLUMNS).then_some(()).ok_or(Error::Input(refusal))
}
