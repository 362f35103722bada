//! The rows of a text that are not empty, each with its true line number.

use std::io::{Chain, Cursor, Read, Take};

use csv::{ByteRecord, ReaderBuilder, Terminator};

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

pub(super) struct Lines<R> {
    reader: csv::Reader<Take<Chain<R, Cursor<[u8; 1]>>>>,
    record: ByteRecord,
    dialect: Dialect,
    /// As a text editor counts, from 1.
    pub line: usize,
    /// How many empty rows stand just before it.
    pub empty_before: usize,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(text: R, dialect: Dialect) -> Self {
        // With every row ended, and CRLF read as LF, the reader's count of lines is right.
        let reader = ReaderBuilder::new()
            .delimiter(dialect.delimiter)
            .terminator(Terminator::Any(dialect.line_end))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.chain(Cursor::new([dialect.line_end])).take(0));
        Self { reader, record: ByteRecord::new(), dialect, line: 0, empty_before: 0 }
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
            self.line = if line_end == b'\n' { place.line() - 1 } else { place.record() } as usize;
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
        match self.fields().next().unwrap_or_default() {
            [b'#', b'0'..=b'9', ..] => false,
            first @ ([b'#' | b'%', ..] | [b'/', b'/', ..]) => {
                Cell::parse(&String::from_utf8_lossy(first), '.') != Cell::Gap
            }
            _ => false,
        }
    }
}
