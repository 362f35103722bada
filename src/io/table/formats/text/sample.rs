//! The first rows of a text, from which its delimiter and its layout are found.

use super::lines::{Dialect, Lines, Offset};
use crate::{
    io::table::{cell::Cell, loading::MAX_COLUMNS},
    settings::Decimal,
};

pub(super) const SAMPLE_ROWS: usize = 400;
/// The rarer first: a table with semicolons may well have commas too.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// A row that is not empty, as text.
pub(super) struct Record {
    pub line: usize,
    /// See [`Lines::start`].
    pub start: Offset,
    pub fields: Vec<String>,
    /// What each field holds, by either decimal mark.
    pub cells: Vec<Cell>,
    /// The comment just above it, if any.
    pub comment: Option<Box<Record>>,
}

/// The first rows after `skipped` lines that are not comments.
pub(super) fn records(start: &[u8], dialect: Dialect, skipped: usize) -> Vec<Record> {
    let (mut lines, mut records) = (Lines::new(start, dialect, 0), Vec::new());
    let (mut comment, mut cells) = (None, 0);
    // Any fault comes up again when the rows are read.
    while records.len() < SAMPLE_ROWS && cells < 20 * MAX_COLUMNS && lines.advance() == Ok(true) {
        if lines.line <= skipped {
            continue;
        }
        let fields = lines.fields().take(MAX_COLUMNS + 1);
        let mut fields =
            Vec::from_iter(fields.map(|field| String::from_utf8_lossy(field).trim().to_owned()));
        if lines.is_comment() {
            // NumPy writes its header as a comment.
            let is_apart = |(mark, _): &(&str, &str)| matches!(*mark, "#" | "%" | "//");
            if let Some((_, name)) = fields[0].split_once(' ').filter(is_apart) {
                fields[0] = name.trim().into();
            } else if dialect.delimiter == b' ' && is_apart(&(&fields[0], "")) {
                fields.remove(0);
            }
            comment = Some(Box::new(Record::new(&lines, fields, None)));
        } else {
            cells += fields.len();
            records.push(Record::new(&lines, fields, comment.take()));
        }
    }
    records
}

impl Record {
    fn new(lines: &Lines<&[u8]>, fields: Vec<String>, comment: Option<Box<Self>>) -> Self {
        Self {
            line: lines.line,
            start: lines.start(),
            cells: fields.iter().map(|field| Cell::parse_either(field)).collect(),
            fields,
            comment,
        }
    }

    pub(super) fn count(&self, kind: Cell) -> usize {
        self.cells.iter().filter(|&&cell| cell == kind).count()
    }

    pub(super) fn numbers(&self) -> usize {
        self.cells.iter().filter_map(|cell| cell.number()).count()
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().filter(|field| !field.is_empty())
    }

    /// Less any delimiters at its end.
    pub(super) fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    /// How many characters of its numbers are not marks or spaces.
    fn digits(&self) -> usize {
        let numbers =
            self.fields.iter().zip(&self.cells).filter(|(_, cell)| cell.number().is_some());
        numbers.flat_map(|(field, _)| field.bytes()).filter(u8::is_ascii_alphanumeric).count()
    }
}

/// The median in the later half of the records, which is past any title.
pub(super) fn usual(records: &[Record], count: impl Fn(&Record) -> usize) -> usize {
    // The last may be cut short, and where rows are long there may be few others.
    let later = &records[records.len().saturating_sub(1) / 2..];
    let mut counts = Vec::from_iter(later.iter().map(count));
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}

/// The delimiter that leaves the most digits in numbers, and a note if another would do as well.
/// A table of one column gets the tab, which splits nothing in it.
pub(super) fn find_delimiter(
    sample_by: impl Fn(u8) -> Vec<Record>,
    decimal: Decimal,
) -> (u8, Option<String>) {
    let digits_by = |delimiter| {
        let records = sample_by(delimiter);
        let is_split = usual(&records, |record| record.fields.len()) > 1;
        if is_split { usual(&records, Record::digits) } else { 0 }
    };
    let scored = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, digits_by(delimiter)));
    match scored.filter(|(_, digits)| *digits > 0).max_by_key(|(_, digits)| *digits) {
        Some((b',', _)) => comma_or_none(&sample_by(b'\t'), decimal),
        Some((delimiter, _)) => (delimiter, None),
        None => (b'\t', None),
    }
}

/// `3,14` is one number or two. `lines` are not split.
fn comma_or_none(lines: &[Record], decimal: Decimal) -> (u8, Option<String>) {
    let is_number = |line: &&str| Cell::parse(line, ',').number().is_some();
    let lines = Vec::from_iter(lines.iter().map(|line| &*line.fields[0]));
    let (above, rows) = lines.split_at(lines.iter().position(is_number).unwrap_or(0));
    let is_cell = |line: &&str| is_number(line) || !line.contains(',');
    if decimal == Decimal::Point || !rows.iter().any(is_number) || !rows.iter().all(is_cell) {
        return (b',', None);
    }
    // No whole number is written as -0 or as 05.
    let is_fraction = |line: &&str| match line.split_once(',') {
        Some((whole, rest)) => whole == "-0" || rest.len() > 1 && rest.starts_with('0'),
        None => false,
    };
    let doubt = "Each row was read as two whole numbers. If it is one number with a decimal comma, \
                 set decimal to comma.";
    match above.last() {
        _ if decimal == Decimal::Comma => (b'\t', None),
        Some(header) if !header.contains(',') => (b'\t', None),
        Some(header) if !header.contains(", ") => (b',', None),
        _ if rows.iter().any(is_fraction) => (b'\t', None),
        _ => (b',', Some(doubt.into())),
    }
}
