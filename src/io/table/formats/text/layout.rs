//! Finds, from the start of a text table, its header, where its data begin, and which way they run.

use std::ops::Range;

use super::{
    names::{FirstRow, are_distinct, is_units, is_word, joined, naming_rows},
    sample::{Record, SAMPLE_ROWS, usual},
};
use crate::{
    io::table::{cell::Cell, frame::some_of},
    settings::{Header, ReadingSettings, Switch},
};

/// Of a table with a row for each moment.
pub(super) struct Layout {
    /// One for each column, empty where it has none.
    pub names: Vec<String>,
    /// Among the records.
    pub first_data: usize,
    pub notes: Vec<String>,
}

impl Layout {
    pub(super) fn find(records: &[Record], is_spaced: bool, settings: &ReadingSettings) -> Self {
        let top = Top::new(records, is_spaced);
        let block = top.rows_of_names();
        let (mut header, mut first_data) = top.header(&block, settings.header);
        let mut notes = Vec::new();
        if let Some(first) =
            FirstRow::of(&records[first_data..]).filter(|_| settings.header == Header::Auto)
        {
            let (detects, row) = (settings.detect == Switch::On, &records[first_data]);
            if header.is_empty()
                && (first.numbers_the_columns() || detects && first.could_be_names())
            {
                notes.push(format!(
                    "Row {} is unlike the rows below it, and was taken as the columns' names.",
                    row.line
                ));
                header.push(row);
                first_data += 1;
            } else if detects && first.is_about_the_columns() {
                first_data += 1;
            }
        }
        let above = records[..first_data].iter().map(|record| record.line);
        let above = Vec::from_iter(above.filter(|&line| header.iter().all(|row| row.line != line)));
        if !above.is_empty() {
            let lines = some_of(above.iter().map(usize::to_string));
            notes.push(format!(
                "Left out as text above the table: row{} {lines}.",
                if above.len() > 1 { "s" } else { "" }
            ));
        }

        let mut names = joined(&header);
        // Under several rows of names, pandas gives its index's name a row of its own.
        let index =
            records[..first_data].get(block.end).filter(|row| block.len() > 1 && row.width() == 1);
        if let Some((name, index)) = names.first_mut().zip(index) {
            name.clone_from(&index.fields[0]);
        }
        // R names every column but that of its row numbers.
        let has_row_numbers = |first: &Record| first.fields[0] == "1" && first.width() == top.width;
        if names.len() + 1 == top.width && records.get(first_data).is_some_and(has_row_numbers) {
            names.insert(0, String::new());
        }
        let named_width =
            names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        names.resize(top.width.max(named_width), String::new());
        Self { names, first_data, notes }
    }
}

/// The first rows of a table, and what its rows usually have.
struct Top<'a> {
    records: &'a [Record],
    is_spaced: bool,
    width: usize,
    filled: usize,
    numbers: usize,
}

impl<'a> Top<'a> {
    fn new(records: &'a [Record], is_spaced: bool) -> Self {
        let (width, numbers) = (usual(records, Record::width), usual(records, Record::numbers));
        Self {
            records,
            is_spaced,
            width,
            numbers,
            filled: usual(records, |record| record.filled().count()),
        }
    }

    /// A row with gaps or some text in it is data still, so that its fault is named.
    fn is_data(&self, record: &Record) -> bool {
        // "(0.45)" and "$0.45" are values too, though they cannot be read.
        let is_value = |(field, cell): &(&String, &Cell)| {
            let bare = || Cell::parse_either(field.trim_matches(|c: char| !c.is_alphanumeric()));
            cell.number().is_some() || bare().number().is_some_and(|number| number.fract() != 0.0)
        };
        let own = record.fields.iter().zip(&record.cells).filter(is_value).count();
        record.count(Cell::Text) == 0 && record.cells.len() >= self.numbers
            || own > 0 && 2 * own >= self.numbers
    }

    /// Only the column of row numbers may lack a name. A title fills fewer cells, or with spaces
    /// for delimiters, any number.
    fn is_names(&self, record: &Record) -> bool {
        let is_full =
            record.filled().count() >= self.filled.saturating_sub(1).max(self.filled.clamp(1, 2));
        is_full && !self.is_data(record) && (!self.is_spaced || record.width() <= self.width)
    }

    fn data_from(&self, start: usize) -> usize {
        start + self.records[start..].iter().take_while(|record| !self.is_data(record)).count()
    }

    /// The last rows of names above the first row that is plainly the table's.
    fn rows_of_names(&self) -> Range<usize> {
        let is_plain = |(place, record): (usize, &Record)| {
            let is_full =
                record.numbers() > 0 && record.numbers() + record.count(Cell::Gap) >= self.numbers;
            is_full
                && self.is_data(record)
                && self.records.get(place + 1).is_none_or(|next| self.is_data(next))
        };
        let plain = self.records.iter().enumerate().position(is_plain).unwrap_or(self.data_from(0));
        let end = self.records[..plain]
            .iter()
            .rposition(|row| self.is_names(row))
            .map_or(0, |last| last + 1);
        self.records[..end].iter().rposition(|row| !self.is_names(row)).map_or(0, |title| title + 1)
            ..end
    }

    /// The comment above a record, if it has a word for each column.
    fn commented_names(&self, place: usize) -> Option<&'a Record> {
        let comment = self.records.get(place)?.comment.as_deref();
        comment.filter(|comment| comment.width() == self.width && !self.is_data(comment))
    }

    /// The rows that name the columns, and the place of the first that is data.
    fn header(&self, block: &Range<usize>, header: Header) -> (Vec<&'a Record>, usize) {
        let (records, first_data) = (self.records, self.data_from(block.end));
        match header {
            Header::No => (Vec::new(), 0),
            Header::Yes => match self.commented_names(0).filter(|_| self.is_data(&records[0])) {
                Some(comment) => (vec![comment], 0),
                None => (vec![&records[0]], 1),
            },
            Header::Auto if block.is_empty() => {
                (Vec::from_iter(self.commented_names(first_data)), first_data)
            }
            Header::Auto => {
                match self.commented_names(block.start).filter(|_| is_units(&records[block.start]))
                {
                    Some(comment) => (vec![comment], first_data),
                    None => (naming_rows(&records[block.clone()]), first_data),
                }
            }
        }
    }
}

/// Of a table with a row for each channel.
pub(super) struct Turned {
    /// Rows above it are titles.
    pub first_line: usize,
    /// How many fields begin each row before its values. The first is its name.
    pub leading: usize,
}

impl Turned {
    pub(super) fn find(records: &[Record], header: Header) -> Self {
        let width = usual(records, Record::width);
        let rows = &records[records.iter().position(|row| 2 * row.width() > width).unwrap_or(0)..];
        let words =
            usual(rows, |row| row.cells.iter().take_while(|&&cell| cell == Cell::Text).count());
        // pandas leaves the corner empty, above names that may be numbers.
        let leading = match header {
            Header::No => 0,
            _ => words.max(usize::from(header == Header::Yes || rows[0].fields[0].is_empty())),
        };
        Self { first_line: rows[0].line, leading }
    }

    /// Whether a table is wider than it is long, and its rows are named or its columns are not.
    pub(super) fn is_likely(records: &[Record], layout: &Layout) -> bool {
        let (rows, width) = (&records[layout.first_data..], layout.names.len());
        let names = || rows.iter().map(|row| &row.fields[0]);
        let rows_are_named = names().all(|name| is_word(name)) && are_distinct(names());

        let columns_are_named =
            2 * layout.names.iter().filter(|name| is_word(name)).count() > width;
        let is_wide = records.len() < SAMPLE_ROWS && width > rows.len().max(20);
        is_wide && (!columns_are_named || rows_are_named && width > 2 * rows.len())
    }
}
