//! What a format needs while it reads: the settings, the limits, and someone to report to.

use std::{cell::Cell, fmt::Display};

use super::{frame::Frame, selection::Selection};
use crate::{
    Control, Error, Result, io::corpus::Corpus, settings::ReadingSettings, wording::grouped,
};

pub(super) const MAX_COLUMNS: usize = 20_000;
const CELLS_BETWEEN_PAUSES: usize = 50_000;

pub(super) struct Loading<'a> {
    pub settings: &'a ReadingSettings,
    pub control: &'a dyn Control,
    /// Whether even the columns that the settings pass over are wanted.
    pub keeps_all: bool,
    /// The file's length in bytes, if it is known.
    pub size: Option<u64>,
    pub bytes_read: Cell<u64>,
    cells: Cell<usize>,
}

impl<'a> Loading<'a> {
    pub(super) fn new(settings: &'a ReadingSettings, control: &'a dyn Control) -> Self {
        let (size, bytes_read, cells) = Default::default();
        Self { settings, control, keeps_all: false, size, bytes_read, cells }
    }

    /// Counts some cells as done, and now and then lets the control stop the work.
    pub(super) async fn after(&self, cells: usize) -> Result<()> {
        self.cells.update(|done| done + cells);
        if self.cells.get() < CELLS_BETWEEN_PAUSES {
            return Ok(());
        }
        self.cells.set(0);
        let share = self.size.map_or(0.0, |size| self.bytes_read.get() as f64 / size as f64);
        self.control.progress("reading the table", share);
        self.control.pause().await
    }

    /// With an empty column for each name.
    pub(super) fn frame(&self, header: &[String]) -> Result<Frame> {
        check_width(header.len())?;
        let mut frame = Frame::named(header.iter().map(String::as_str));
        let selection = match self.keeps_all {
            true => Selection::default(),
            false => Selection::new(self.settings, &frame.names)?,
        };
        for (place, column) in frame.columns.iter_mut().enumerate() {
            column.is_passed_over = selection.passes_over(place);
        }
        Ok(frame)
    }
}

pub(super) fn check_width(columns: usize) -> Result<()> {
    let [found, most] = [columns, MAX_COLUMNS].map(grouped);
    let refusal = || {
        format!(
            "it has {found} columns, and at most {most} are allowed. If each row is a variable, set \
             layout to channels-time"
        )
    };
    (columns <= MAX_COLUMNS).then_some(()).ok_or_else(|| Error::Input(refusal()))
}

/// `when` is empty, or says when the file is so large.
pub(super) fn check_size(bytes: u64, when: &str) -> Result<()> {
    let limit = || grouped(Corpus::MAX_BYTES as usize / 1_000_000);
    let refusal = || Error::Input(format!("it is over the limit of {} MB{when}", limit()));
    (bytes <= Corpus::MAX_BYTES).then_some(()).ok_or_else(refusal)
}

pub(super) fn unreadable(error: impl Display) -> Error {
    Error::Input(error.to_string())
}

/// `kind` is such as ".npy".
pub(super) fn damaged(kind: &str, why: impl Display) -> Error {
    Error::Input(format!("it is a damaged or incomplete {kind} file ({why})"))
}
