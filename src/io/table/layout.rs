//! Finds, from the start of a text table, its delimiter, its header and where its data begin.

use super::cell::Cell;
use crate::settings::{Decimal, Header};

/// The rarer first: a table with semicolons may well have commas too.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// A row that is not empty, as text.
pub(super) struct Record {
    pub line: usize,
    pub fields: Vec<String>,
}

pub(super) struct Layout {
    /// One for each column.
    pub names: Vec<String>,
    /// Among the records.
    pub first_data: usize,
    pub notes: Vec<String>,
}

/// The delimiter that leaves the most digits in numbers, and a note if another would do as well.
/// A table of one column gets the tab, which splits nothing in it.
pub(super) fn find_delimiter(
    sample_by: impl Fn(u8) -> Vec<Record>,
    decimal: Decimal,
) -> (u8, Option<String>) {
    let digits_by = |&delimiter: &u8| {
        let records = sample_by(delimiter);
        let is_split = usual(&records, |record| record.fields.len()) > 1;
        if is_split { usual(&records, Record::digits) } else { 0 }
    };
    let scored = DELIMITERS.iter().rev().map(|delimiter| (*delimiter, digits_by(delimiter)));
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

impl Layout {
    pub(super) fn find(records: &[Record], header: Header) -> Self {
        let usual = usual(records, |record| record.numbers().count());
        let start =
            records.iter().position(|record| record.is_data(usual)).unwrap_or(records.len());
        let width = median(records[start..].iter().map(Record::width));
        // Only the column of row numbers may lack a name. A title fills fewer cells.
        let is_full = |&place: &usize| {
            records[place].filled() >= width.saturating_sub(1).max(width.clamp(1, 2))
        };
        let last_full = (0..start).rfind(is_full);

        let mut notes = Vec::new();
        let (named, first_data) = match (header, last_full) {
            (Header::Yes, _) => (Some(0), 1),
            (Header::No, _) => (None, 0),
            (_, Some(last)) if last > 0 && is_full(&(last - 1)) && records[last].is_units() => {
                (Some(last - 1), last + 1)
            }
            (_, Some(last)) => (Some(last), last + 1),
            (_, None) if is_numbering(&records[start..]) => {
                let line = records[start].line;
                notes.push(format!("Row {line} counts the columns, and was taken as their names."));
                (Some(start), start + 1)
            }
            (_, None) => (None, start),
        };
        let above = (0..first_data).filter(|&place| Some(place) != named);
        let lines = Vec::from_iter(above.map(|place| records[place].line.to_string()));
        if !lines.is_empty() {
            notes.push(format!("Left out as text above the table: row {}.", lines.join(", ")));
        }

        let mut names = named.map_or(Vec::new(), |place| records[place].names());
        // R names every column but that of its row numbers.
        let has_row_numbers = |first: &Record| first.fields[0] == "1" && first.width() == width;
        if names.len() + 1 == width && records.get(first_data).is_some_and(has_row_numbers) {
            names.insert(0, String::new());
        }
        let named_width =
            names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        names.resize(width.max(named_width), String::new());
        Self { names, first_data, notes }
    }
}

impl Record {
    /// Its fields that are numbers by either decimal mark.
    fn numbers(&self) -> impl Iterator<Item = f64> {
        let by = |field, mark| Cell::parse(field, mark).number();
        self.fields.iter().filter_map(move |field| by(field, '.').or_else(|| by(field, ',')))
    }

    /// How many digits its numbers have.
    fn digits(&self) -> usize {
        let is_number = |field: &&String| {
            ['.', ','].iter().any(|&mark| Cell::parse(field, mark).number().is_some())
        };
        self.fields
            .iter()
            .filter(is_number)
            .flat_map(|field| field.bytes())
            .filter(u8::is_ascii_digit)
            .count()
    }

    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    /// Less any delimiters at its end.
    fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    /// A row with gaps or some text in it is data still, so that its fault is named.
    fn is_data(&self, usual_numbers: usize) -> bool {
        let gaps = self.fields.iter().filter(|field| Cell::parse(field, '.') == Cell::Gap).count();
        let numbers = self.numbers().count();
        numbers + gaps == self.fields.len() || numbers > 0 && 2 * numbers >= usual_numbers
    }

    fn is_units(&self) -> bool {
        let is_repeated = |(place, field): (usize, &String)| self.fields[..place].contains(field);
        let is_unit =
            |field: (usize, &String)| field.1.starts_with(['(', '[']) || is_repeated(field);
        self.fields.iter().enumerate().filter(|(_, field)| !field.is_empty()).any(is_unit)
    }

    /// NumPy writes its header as a comment.
    fn names(&self) -> Vec<String> {
        let mut names = self.fields.clone();
        if let Some(first) = names[0].strip_prefix("# ") {
            names[0] = first.into();
        }
        names
    }
}

/// Whether the first row is 0, 1, 2… or 1, 2, 3… above fractions, as pandas and spreadsheets write.
fn is_numbering(records: &[Record]) -> bool {
    let [first, rest @ ..] = records else { return false };
    let whole = Vec::from_iter(first.fields.iter().filter_map(|field| field.parse::<usize>().ok()));
    let counts = |from: usize| whole.iter().copied().eq(from..from + first.numbers().count());
    let has_fractions = |record: &Record| record.numbers().any(|number| number.fract() != 0.0);
    whole.len() >= 2 && (counts(0) || counts(1)) && rest.iter().any(has_fractions)
}

/// In the later half of the records, which is past any title.
fn usual(records: &[Record], count: impl Fn(&Record) -> usize) -> usize {
    median(records[records.len() / 2..].iter().map(count))
}

fn median(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}
