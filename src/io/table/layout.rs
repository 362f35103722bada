//! Finds, from the start of a text table, its delimiter, its header and where its data begin.

use super::cell::Cell;
use crate::settings::Header;

/// The rarer first: a table with semicolons may well have commas too.
pub(super) const DELIMITERS: [u8; 5] = *b"\t;|, ";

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

/// Whether most rows have two numbers or more, as they do with the right delimiter.
pub(super) fn is_table(records: &[Record]) -> bool {
    usual_numbers(records) >= 2
}

impl Layout {
    pub(super) fn find(records: &[Record], header: Header) -> Self {
        let usual = usual_numbers(records);
        let start =
            records.iter().position(|record| record.is_data(usual)).unwrap_or(records.len());
        let width = median(records[start..].iter().map(Record::width));
        // Only the column of row numbers may lack a name. A title fills fewer cells.
        let is_full = |&place: &usize| records[place].filled() >= width.saturating_sub(1).max(2);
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

fn usual_numbers(records: &[Record]) -> usize {
    median(records[records.len() / 2..].iter().map(|record| record.numbers().count()))
}

fn median(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}
