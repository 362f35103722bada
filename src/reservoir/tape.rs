//! What a reservoir reads: a text or a signal.

use std::ops::Range;

/// Rows of standardized numbers, in trials that have nothing to do with each other.
#[derive(Debug, Clone)]
pub(crate) struct Signal {
    /// Row by row. The reservoir reads the first columns, and any others are only targets.
    pub values: Vec<f32>,
    pub width: usize,
    pub trials: Vec<Range<usize>>,
    /// So many rows at the start of each trial only warm the reservoir up.
    pub washout: usize,
}

impl Signal {
    pub(crate) fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Tape<'a> {
    /// It is read as a ring: its start warms up on its end.
    Text(&'a [u8]),
    /// Before a trial's start, every input is at its mean. A row counts only if its trial goes on
    /// for `ahead` rows more.
    Signal { signal: &'a Signal, ahead: usize },
}

impl<'a> From<&'a [u8]> for Tape<'a> {
    fn from(text: &'a [u8]) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a Signal> for Tape<'a> {
    fn from(signal: &'a Signal) -> Self {
        Self::Signal { signal, ahead: 0 }
    }
}

/// Consecutive positions whose states count.
#[derive(Debug, Clone)]
pub(crate) struct Span {
    pub positions: Range<usize>,
    /// The place of their trial. A text is one trial.
    pub trial: usize,
}

impl Tape<'_> {
    /// The positions in `range` that count. No span is empty.
    pub(crate) fn spans(&self, range: Range<usize>) -> Vec<Span> {
        let usable = match *self {
            Self::Text(_) => vec![range.clone(); 1],
            Self::Signal { signal, ahead } => {
                let usable = |rows: &Range<usize>| {
                    rows.start + signal.washout..rows.end.saturating_sub(ahead)
                };
                signal.trials.iter().map(usable).collect()
            }
        };
        let inside = |(trial, rows): (usize, Range<usize>)| Span {
            positions: rows.start.max(range.start)..rows.end.min(range.end),
            trial,
        };
        usable
            .into_iter()
            .enumerate()
            .map(inside)
            .filter(|span| !span.positions.is_empty())
            .collect()
    }

    pub(crate) fn count(&self, range: Range<usize>) -> usize {
        self.spans(range).iter().map(|span| span.positions.len()).sum()
    }

    /// What its positions are called.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Text(_) => "characters",
            Self::Signal { .. } => "rows",
        }
    }
}
