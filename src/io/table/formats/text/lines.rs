//! The rows of a text that are not empty, each with its true line number.

use std::io::{Chain, Cursor, Read, Take};

use csv::{ByteRecord, Position, ReaderBuilder, Terminator};

use crate::{
    Error, Result,
    io::table::{cell::Cell, loading::unreadable},
};

/// How a text is split into rows and fields.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: u8,
    pub line_end: u8,
    /// A row is held whole, at eight bytes a cell more.
    pub max_row_megabytes: u64,
}

impl Dialect {
    #[inline]
    pub(super) fn ends_field(self, byte: u8) -> bool {
        byte == self.delimiter || byte == self.line_end || byte == b'\r'
    }
}

/// A place in a text, as the bytes and the lines that come before it.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub bytes: usize,
    pub lines: usize,
}

impl Offset {
    pub(super) fn past_empty_lines(self, text: &[u8]) -> Self {
        let empty = text[self.bytes..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r'));
        let lines = self.lines + empty.clone().filter(|&&byte| byte == b'\n').count();
        Self { bytes: self.bytes + empty.count(), lines }
    }
}

/// Whether a row's first field begins as a comment does.
pub(super) fn has_comment_mark(field: &[u8]) -> bool {
    matches!(field, [b'#' | b'%', ..] | [b'/', b'/', ..])
}

pub(super) struct Lines<R> {
    reader: csv::Reader<Take<Chain<R, Cursor<[u8; 1]>>>>,
    record: ByteRecord,
    dialect: Dialect,
    /// How many lines of the file come before this text.
    skipped: usize,
    /// As a text editor counts, from 1.
    pub line: usize,
    /// How many empty rows stand just before it.
    pub empty_before: usize,
}

impl<R: Read> Lines<R> {
    /// For a text that follows `skipped` lines.
    pub(super) fn new(text: R, dialect: Dialect, skipped: usize) -> Self {
        // With every row ended, and CRLF read as LF, the reader's count of lines is right.
        let reader = ReaderBuilder::new()
            .delimiter(dialect.delimiter)
            .terminator(Terminator::Any(dialect.line_end))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.chain(Cursor::new([dialect.line_end])).take(0));
        Self { reader, record: ByteRecord::new(), dialect, skipped, line: skipped, empty_before: 0 }
    }

    /// Goes to the next row, or returns false at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let (previous, Dialect { line_end, max_row_megabytes, .. }) = (self.line, self.dialect);
        loop {
            self.reader.get_mut().set_limit(max_row_megabytes * 1_000_000);
            let has_row = self.reader.read_byte_record(&mut self.record).map_err(unreadable)?;
            if self.reader.get_ref().limit() == 0 {
                return Err(Error::Input(format!(
                    "the row after row {previous} is over {max_row_megabytes} MB long, or has a \
                     quotation mark that is never closed"
                )));
            } else if !has_row {
                return Ok(false);
            }
            let (place, text) = (self.reader.position(), self.record.as_slice());
            if self.reader.is_done() || text.ends_with(&[line_end]) {
                let after = format!("a quotation mark after row {previous} is never closed");
                return Err(Error::Input(after));
            }
            self.line = self.skipped + self.lines_before(place);
            if !text.trim_ascii_start().is_empty() {
                self.empty_before = self.line.saturating_sub(previous + 1);
                if self.empty_before > 0 {
                    let within = text.iter().filter(|&&byte| byte == b'\n').count();
                    self.empty_before = self.empty_before.saturating_sub(within);
                }
                return Ok(true);
            }
        }
    }

    /// Where the row begins, or the empty lines just above it do.
    pub(super) fn start(&self) -> Offset {
        let place = self.record.position().expect("a row has been read");
        Offset { bytes: place.byte() as usize, lines: self.lines_before(place) }
    }

    fn lines_before(&self, place: &Position) -> usize {
        (if self.dialect.line_end == b'\n' { place.line() - 1 } else { place.record() }) as usize
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        // Any number of spaces may line columns up.
        let is_spaced = self.dialect.delimiter == b' ';
        self.record
            .iter()
            .map(<[u8]>::trim_ascii)
            .filter(move |field| !(is_spaced && field.is_empty()))
    }

    /// Whether the row begins with `#`, `%` or `//`, though not as `#12` and `#N/A` do.
    pub(super) fn is_comment(&self) -> bool {
        let first = self.fields().next().unwrap_or_default();
        has_comment_mark(first)
            && !matches!(first, [b'#', b'0'..=b'9', ..])
            && Cell::parse(&String::from_utf8_lossy(first), '.') != Cell::Gap
    }
}
