//! Reads plain rows on every core. Nearly all rows of a long table are plain: each is one line, with
//! one field for each column. From the first that is not, [`Lines`](super::lines::Lines) takes over.

use std::ops::Range;

use super::{
    lines::{Dialect, has_comment_mark},
    numbers::Numbers,
};
use crate::{
    io::table::{cell::Cell, column::Column, dates::Moment},
    math::parallel::in_parallel,
};

/// A thread takes this much text at a time.
const PIECE_BYTES: usize = 1 << 17;

/// What the rows of one table look like.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub dialect: Dialect,
    pub numbers: Numbers,
    pub as_date: fn(&str) -> Option<Moment>,
}

/// Parses text into columns. It keeps its memory from one batch to the next.
pub(super) struct PlainRows {
    format: Format,
    pieces: Vec<Piece>,
}

/// How much of a text was plain.
#[derive(Default)]
pub(super) struct Taken {
    pub rows: usize,
    pub bytes: usize,
}

/// The cells of some lines.
#[derive(Default)]
struct Piece {
    /// Where the lines lie in their batch.
    place: Range<usize>,
    lines: usize,
    taken: Taken,
    /// Column by column. A cell that is no plain number is NaN here, and has its place in `others`.
    values: Vec<f64>,
    others: Vec<Vec<Range<usize>>>,
}

impl PlainRows {
    pub(super) fn new(format: Format) -> Self {
        Self { format, pieces: Vec::new() }
    }

    /// Adds the plain rows at the start of `text`, which is whole lines.
    pub(super) fn read(&mut self, text: &[u8], columns: &mut [Column]) -> Taken {
        let (format, mut count, mut start) = (self.format, 0, 0);
        while start < text.len() {
            let from = (start + PIECE_BYTES).min(text.len() - 1);
            let last = memchr::memchr(format.dialect.line_end, &text[from..]);
            let end = from + last.expect("the text ends a line") + 1;
            self.pieces.resize_with(self.pieces.len().max(count + 1), Piece::default);
            self.pieces[count].place = start..end;
            (count, start) = (count + 1, end);
        }
        let is_verbatim = Vec::from_iter(columns.iter().map(|column| column.verbatim.is_some()));
        in_parallel(&mut self.pieces[..count], |piece| piece.parse(text, format, &is_verbatim));

        let broken = self.pieces[..count].iter().position(|piece| piece.taken.rows < piece.lines);
        let pieces = &self.pieces[..broken.map_or(count, |last| last + 1)];
        in_parallel(columns.iter_mut().enumerate(), |(place, column)| {
            pieces.iter().for_each(|piece| piece.add_to(column, place, text, format));
        });
        Taken {
            rows: pieces.iter().map(|piece| piece.taken.rows).sum(),
            bytes: pieces.iter().map(|piece| piece.taken.bytes).sum(),
        }
    }
}

impl Piece {
    fn parse(&mut self, batch: &[u8], format: Format, is_verbatim: &[bool]) {
        let (text, width) = (&batch[..self.place.end], is_verbatim.len());
        self.lines =
            memchr::memchr_iter(format.dialect.line_end, &text[self.place.start..]).count();
        self.taken = Taken::default();
        // Each field takes a byte, so these lines cannot all be rows.
        if self.lines > self.place.len() / width + 1 {
            return;
        }
        self.values.resize(self.lines * width, 0.0);
        self.others.resize_with(width, Vec::new);
        self.others.iter_mut().for_each(Vec::clear);
        let mut at = self.place.start;
        while at < text.len()
            && let Some(next) = self.parse_row(text, at, format, is_verbatim)
        {
            (at, self.taken) =
                (next, Taken { rows: self.taken.rows + 1, bytes: next - self.place.start });
        }
    }

    /// Where the next row starts, if the one at `at` is plain.
    #[inline]
    fn parse_row(
        &mut self,
        text: &[u8],
        mut at: usize,
        Format { dialect, numbers, .. }: Format,
        is_verbatim: &[bool],
    ) -> Option<usize> {
        let (mut is_empty, mut end) = (true, dialect.delimiter);
        for (column, &is_verbatim) in is_verbatim.iter().enumerate() {
            (end == dialect.delimiter).then_some(())?;
            let value = match numbers.plain_start(&text[at..]) {
                Some((value, length)) if !is_verbatim && dialect.ends_field(text[at + length]) => {
                    (at, is_empty) = (at + length, false);
                    value
                }
                _ => {
                    let (place, after) = field(text, at, dialect)?;
                    let field = &text[place.clone()];
                    let may_be_comment = column == 0 && has_comment_mark(field);
                    (!may_be_comment && numbers.is_settled_for(field)).then_some(())?;
                    (at, is_empty) = (after, is_empty && field.is_empty());
                    self.others[column].push(place);
                    f64::NAN
                }
            };
            self.values[column * self.lines + self.taken.rows] = value;
            (end, at) = (text[at], at + 1);
        }
        // Empty fields may follow.
        while end != dialect.line_end {
            (end == dialect.delimiter || end.is_ascii_whitespace()).then_some(())?;
            (end, at) = (text[at], at + 1);
        }
        (!is_empty).then_some(at)
    }

    fn add_to(&self, column: &mut Column, place: usize, batch: &[u8], format: Format) {
        let Some(last) = self.taken.rows.checked_sub(1) else { return };
        let (Format { mut numbers, as_date, .. }, mut others) = (format, self.others[place].iter());
        let values = &self.values[place * self.lines..][..=last];
        if others.len() == 0 {
            return column.extend(values);
        }
        for &value in values {
            let field = value.is_nan().then(|| others.next()).flatten();
            match field.map(|field| &batch[field.clone()]) {
                Some(field) => {
                    let (Ok(cell) | Err(cell)) = numbers.read(field);
                    column.push_field(cell, field, as_date);
                }
                None => column.push_field(Cell::Number(value), b"", as_date),
            }
        }
    }
}

/// Where the field at `start` lies without its quotation marks and spaces, and where it ends. There
/// is none if its quotation is more than a pair of marks around it, within the line.
fn field(text: &[u8], mut start: usize, dialect: Dialect) -> Option<(Range<usize>, usize)> {
    let Dialect { delimiter, line_end, .. } = dialect;
    // Any number of spaces may line columns up, so they leave no field empty.
    let is_spaced = delimiter == b' ';
    while is_spaced && text[start] == b' ' {
        start += 1;
    }
    let end_from = |at: usize| Some(at + memchr::memchr2(delimiter, line_end, &text[at..])?);
    let (within, end) = if text[start] == b'"' {
        let close = start + 1 + memchr::memchr2(b'"', line_end, &text[start + 1..])?;
        let end = end_from(close)?;
        (text[close..end].trim_ascii_end() == b"\"").then_some((start + 1..close, end))?
    } else {
        let end = end_from(start)?;
        (start..end, end)
    };
    let first = within.end - text[within.clone()].trim_ascii_start().len();
    let length = text[within].trim_ascii().len();
    (length > 0 || !is_spaced).then_some((first..first + length, end))
}
