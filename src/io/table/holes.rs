//! The rows that lack a value. At either end of a table they are no gap: it only starts later.

use std::ops::Range;

use super::{clock::Timeline, frame::Frame, labels::Labels, roles::Casting};
use crate::wording::grouped;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Full,
    Lacking,
    /// The file itself marks it as unusable.
    Omitted,
}

pub(super) struct Holes {
    /// For each row, or empty if all are full.
    rows: Vec<Row>,
    /// From the first full row to the last.
    pub span: Range<usize>,
    /// The row and column of the first gap within the span that is not text.
    pub first: Option<(usize, usize)>,
    /// Those that have such a gap.
    pub columns: Vec<usize>,
}

impl Holes {
    pub(super) fn new(frame: &Frame, casting: &Casting, labels: [&Option<Labels>; 2]) -> Self {
        let (count, roles) = (frame.rows(), &casting.roles);
        // A column of text is a fault of its own, and must not hide those of the others.
        let is_numeric = |&place: &usize| !frame.columns[place].is_text();
        let numeric = roles.variables.iter().copied().chain(roles.time).filter(is_numeric);
        let lacking =
            Vec::from_iter(numeric.filter(|&place| frame.columns[place].summary.count < count));
        let gaps_in = |place: usize| {
            let values = frame.columns[place].values.iter().enumerate();
            values.filter(|(_, value)| value.is_nan()).map(|(row, _)| row)
        };
        let unlabelled = || {
            labels.into_iter().flatten().map(|labels| (labels.column, labels.gaps(count).flatten()))
        };

        let mut rows = Vec::new();
        let mut mark = |row: usize, state| {
            rows.resize(count, Row::Full);
            rows[row] = state;
        };
        lacking.iter().flat_map(|&place| gaps_in(place)).for_each(|row| mark(row, Row::Lacking));
        unlabelled().flat_map(|(_, gaps)| gaps).for_each(|row| mark(row, Row::Lacking));
        frame.omitted.iter().cloned().flatten().for_each(|row| mark(row, Row::Omitted));
        let margin = |rows: &mut dyn Iterator<Item = &Row>| {
            rows.take_while(|row| **row != Row::Full).count()
        };
        let start = margin(&mut rows.iter());
        let span = start..start.max(count - margin(&mut rows.iter().rev()));

        let is_gap = |row: &usize| span.contains(row) && rows[*row] == Row::Lacking;
        // Text is a fault of its own, so a column is searched only if it has more holes than that.
        let with_gaps = lacking.iter().filter_map(|&place| {
            let column = &frame.columns[place];
            let is_text = |row: &usize| column.texts.count > 0 && *row == column.texts.first_row;
            let has_gaps = column.summary.count + column.texts.count < count;
            Some((gaps_in(place).filter(is_gap).find(|row| has_gaps && !is_text(row))?, place))
        });
        let without_labels =
            unlabelled().filter_map(|(place, mut gaps)| Some((gaps.find(is_gap)?, place)));
        let firsts = Vec::from_iter(with_gaps.chain(without_labels));
        let columns = firsts.iter().map(|(_, column)| *column).collect();
        Self { first: firsts.into_iter().min(), columns, rows, span }
    }

    fn within(&self) -> impl Iterator<Item = usize> {
        self.span.clone().filter(|&row| self.rows.get(row) == Some(&Row::Lacking))
    }

    /// How many rows within the span lack a value.
    pub(super) fn count(&self) -> usize {
        self.within().count()
    }

    /// The unbroken runs of full rows. One also begins at each of the `breaks`.
    pub(super) fn pieces(&self, mut breaks: Vec<usize>) -> Vec<Range<usize>> {
        breaks.sort_unstable();
        breaks.dedup();
        let mut breaks = breaks.into_iter().filter(|row| self.span.contains(row)).peekable();
        let mut pieces = Vec::<Range<usize>>::new();
        for row in self.span.clone() {
            let is_break = breaks.next_if_eq(&row).is_some();
            match pieces.last_mut() {
                _ if self.rows.get(row).is_some_and(|&state| state != Row::Full) => {}
                Some(piece) if piece.end == row && !is_break => piece.end += 1,
                _ => pieces.push(row..row + 1),
            }
        }
        pieces
    }

    pub(super) fn notes(&self, frame: &Frame, timeline: &Timeline) -> Vec<String> {
        let ends = [("start", 0..self.span.start), ("end", self.span.end..frame.rows())];
        let mut notes = Vec::from_iter(ends.into_iter().filter_map(|(end, rows)| {
            let count = rows.clone().filter(|&row| self.rows[row] == Row::Lacking).count();
            let (shown, first) = (grouped(count), frame.place(rows.start));
            (count > 0).then(|| {
                format!("Rows at the {end} that lack a value, left out: {shown}, from {first}.")
            })
        }));
        let first = self.within().next().into_iter().chain(timeline.jumps.first().copied()).min();
        notes.extend(first.map(|row| {
            let count = grouped(self.count() + timeline.jumps.len());
            format!("Gaps taken as breaks: {count}, the first at {}.", frame.place(row))
        }));
        notes
    }
}
