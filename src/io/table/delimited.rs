//! CSV and its kin, as rows of cells.

use std::io::{Chain, Cursor, Read, Take};

use csv::{ReaderBuilder, StringRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    cell::Cell,
    layout::{Layout, Record, find_delimiter},
    rows::{Row, Source, check_width, unreadable},
};
use crate::{
    Error, Result,
    settings::{Decimal, ReadingSettings},
    wording::quoted,
};

/// The layout is found from this much of the file.
const SAMPLE_BYTES: u64 = 1 << 20;
const SAMPLE_ROWS: usize = 400;
/// A row is held whole, at eight bytes a cell more.
const MAX_ROW_BYTES: u64 = 4_000_000;

pub(super) fn open<'a>(file: impl Read + 'a, settings: &ReadingSettings) -> Result<Source<'a>> {
    let mut text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(file);
    let mut start = Vec::new();
    text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    if start.contains(&0) {
        return Err(Error::Input(
            "it is neither a text table nor a .npy file. From a spreadsheet, save it as CSV".into(),
        ));
    }

    let line_end = if start.contains(&b'\n') { b'\n' } else { b'\r' };
    let sample_by = |delimiter| sample(&start, delimiter, line_end, settings);
    let (delimiter, doubt) = find_delimiter(sample_by, settings.decimal);
    let records = sample_by(delimiter);
    if records.is_empty() {
        return Err(Error::Input("it has no rows".into()));
    }
    check_width(records.iter().map(|record| record.fields.len()).max().unwrap_or(0))?;
    let Layout { names, first_data, mut notes } = Layout::find(&records, settings.header);
    notes.extend(doubt);
    let Some(first) = records.get(first_data) else {
        return Err(Error::Input("no row of numbers was found near its top".into()));
    };
    let mut numbers = Numbers::new(settings.decimal, delimiter, &records[first_data..]);

    let (first_line, width) = (first.line, names.len());
    let mut lines = Lines::new(Cursor::new(start).chain(text), delimiter, line_end);
    let next = move |row: &mut Row| {
        while lines.advance()? {
            if lines.line < first_line {
                continue;
            }
            row.number = lines.line;
            row.empty_before = if lines.line == first_line { 0 } else { lines.empty_before };
            row.cells.clear();
            for (column, field) in lines.fields().enumerate() {
                let at =
                    || format!("row {}, column {} has {}", row.number, column + 1, quoted(field));
                if column < width {
                    row.cells.push(numbers.read(field).ok_or_else(|| ambiguous(at()))?);
                } else if !field.is_empty() {
                    return Err(Error::Input(format!(
                        "{}, but the table has {width} columns",
                        at()
                    )));
                }
            }
            row.cells.resize(width, Cell::Gap);
            return Ok(true);
        }
        Ok(false)
    };
    Ok(Source { names, notes, next: Box::new(next) })
}

fn ambiguous(place: String) -> Error {
    Error::Input(format!(
        "{place}, which may be a fraction or thousands. Set decimal to point or comma"
    ))
}

fn sample(start: &[u8], delimiter: u8, line_end: u8, settings: &ReadingSettings) -> Vec<Record> {
    let (mut lines, mut records) = (Lines::new(start, delimiter, line_end), Vec::new());
    // Any fault comes up again when the rows are read.
    while records.len() < SAMPLE_ROWS && lines.advance() == Ok(true) {
        if lines.line > settings.skip_rows as usize {
            records.push(Record {
                line: lines.line,
                fields: lines.fields().map(Into::into).collect(),
            });
        }
    }
    records
}

/// The rows that are not empty, each with its true line number.
struct Lines<R> {
    reader: csv::Reader<Take<Chain<R, Cursor<[u8; 1]>>>>,
    record: StringRecord,
    is_spaced: bool,
    line_end: u8,
    line: usize,
    empty_before: usize,
}

impl<R: Read> Lines<R> {
    fn new(text: R, delimiter: u8, line_end: u8) -> Self {
        // With every row ended, and CRLF read as LF, the reader's count of lines is right.
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(line_end))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.chain(Cursor::new([line_end])).take(0));
        let (record, is_spaced) = (StringRecord::new(), delimiter == b' ');
        Self { reader, record, is_spaced, line_end, line: 0, empty_before: 0 }
    }

    fn advance(&mut self) -> Result<bool> {
        let previous = self.line;
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let has_row = self.reader.read_record(&mut self.record).map_err(unreadable)?;
            if self.reader.get_ref().limit() == 0 {
                let why = "is over 4 MB long, or has a quotation mark that is never closed";
                return Err(Error::Input(format!("the row after row {previous} {why}")));
            } else if !has_row {
                return Ok(false);
            }
            let (place, text) = (self.reader.position(), self.record.as_slice());
            if self.reader.is_done() || text.ends_with(char::from(self.line_end)) {
                let after = format!("a quotation mark after row {previous} is never closed");
                return Err(Error::Input(after));
            }
            self.line =
                if self.line_end == b'\n' { place.line() - 1 } else { place.record() } as usize;
            if !text.trim_start().is_empty() {
                self.empty_before = self.line.saturating_sub(previous + 1);
                if self.empty_before > 0 {
                    self.empty_before =
                        self.empty_before.saturating_sub(text.matches('\n').count());
                }
                return Ok(true);
            }
        }
    }

    fn fields(&self) -> impl Iterator<Item = &str> {
        // Spaces line columns up, and NumPy begins such a header with a "#" of its own.
        let is_padding = |field: &str| self.is_spaced && matches!(field, "" | "#");
        self.record.iter().map(str::trim).filter(move |field| !is_padding(field))
    }
}

/// Reads numbers by the file's decimal mark, which the first that has only one reading settles.
struct Numbers {
    mark: Option<char>,
    /// The mark that goes with the delimiter, then the other.
    likely: [char; 2],
}

impl Numbers {
    fn new(decimal: Decimal, delimiter: u8, sample: &[Record]) -> Self {
        let fields = || sample.iter().flat_map(|record| &record.fields);
        let readable =
            |mark| fields().filter_map(|field| Cell::parse(field, mark).number()).count();
        let mark = match (decimal, readable('.').cmp(&readable(','))) {
            (Decimal::Point, _) | (Decimal::Auto, std::cmp::Ordering::Greater) => Some('.'),
            (Decimal::Comma, _) | (Decimal::Auto, std::cmp::Ordering::Less) => Some(','),
            _ => None,
        };
        Self { mark, likely: if delimiter == b';' { [',', '.'] } else { ['.', ','] } }
    }

    /// `None` if it could be either of two numbers.
    fn read(&mut self, field: &str) -> Option<Cell> {
        let [likely, other] = self.likely;
        if self.mark.is_some() || !field.contains(['.', ',']) {
            return Some(Cell::parse(field, self.mark.unwrap_or('.')));
        }
        let [first, second] = [likely, other].map(|mark| Cell::parse(field, mark));
        match (first.number(), second.number()) {
            (Some(_), Some(_)) if field.contains(other) => return None,
            (Some(_), None) => self.mark = Some(likely),
            (None, Some(_)) => self.mark = Some(other),
            _ => {}
        }
        Some(if self.mark == Some(other) { second } else { first })
    }
}
