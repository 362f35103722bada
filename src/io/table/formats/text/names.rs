//! Which rows above a table's numbers name its columns.

use std::collections::BTreeSet;

use super::sample::Record;
use crate::io::table::{cell::Cell, dates::Moment};

const UNITS: &str = "s sec seconds ms us µs min h hz khz v mv uv µv μv microvolts volts a.u. au ma na pa ft t k \
    °c degc deg rad m cm mm g kg n % bpm mmhg kpa hpa db m/s m/s2 m/s^2 - s^-1 count counts";

/// Of several rows of text, the last that tells the columns apart. If none does, all do together.
pub(super) fn naming_rows(rows: &[Record]) -> Vec<&Record> {
    let named = Vec::from_iter(rows.iter().filter(|row| !is_units(row)));
    match named.iter().rfind(|row| are_distinct(row.filled())) {
        Some(row) => vec![row],
        None if named.is_empty() => vec![&rows[0]],
        None => named,
    }
}

pub(super) fn joined(rows: &[&Record]) -> Vec<String> {
    let name = |column: usize| {
        let parts =
            rows.iter().filter_map(|row| row.fields.get(column)).filter(|part| !part.is_empty());
        Vec::from_iter(parts.map(String::as_str)).join(" ")
    };
    (0..rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)).map(name).collect()
}

pub(super) fn is_units(record: &Record) -> bool {
    let is_unit = |field: &&String| {
        field.starts_with(['(', '['])
            || UNITS.split(' ').any(|unit| *unit == field.trim_matches('\'').to_lowercase())
    };
    2 * record.filled().filter(is_unit).count() > record.filled().count()
}

pub(super) fn are_distinct<'a>(mut texts: impl Iterator<Item = &'a String>) -> bool {
    let mut seen = BTreeSet::new();
    texts.all(|text| seen.insert(text))
}

/// Whether a field is neither a number, a gap nor a date.
pub(super) fn is_word(field: &str) -> bool {
    Cell::parse_either(field) == Cell::Text && Moment::parse(field).is_none()
}

/// A table's first row of numbers, which may head the columns as wavelengths do.
pub(super) struct FirstRow<'a> {
    row: &'a Record,
    /// Each with its column.
    numbers: Vec<(usize, f64)>,
    rest: &'a [Record],
}

impl<'a> FirstRow<'a> {
    /// `None` if there is too little to go by.
    pub(super) fn of(rows: &'a [Record]) -> Option<Self> {
        let (row, rest) = rows.split_first()?;
        let numbers = row
            .cells
            .iter()
            .enumerate()
            .filter_map(|(column, cell)| Some((column, cell.number()?)));
        Some(Self { row, numbers: numbers.collect(), rest })
            .filter(|first| first.numbers.len() > 1 && !rest.is_empty())
    }

    /// Whether it is 0, 1, 2… or 1, 2, 3… above fractions, as pandas and spreadsheets write.
    pub(super) fn numbers_the_columns(&self) -> bool {
        self.counts() && self.numbers.iter().any(|&(column, _)| self.fractions(column) > 0)
    }

    /// Whether it is too unlike the rows below it to be one of them, and could name the columns.
    pub(super) fn could_be_names(&self) -> bool {
        let (corner, below) = (&self.row.fields[0], &self.rest[0].fields[0]);
        let names_the_first = (is_word(corner) || corner.is_empty() && self.counts())
            && !below.is_empty()
            && !is_word(below);
        let is_above_fractions = self
            .numbers
            .iter()
            .all(|&(column, _)| 5 * self.fractions(column) > 4 * self.rest.len());
        let is_unlike = names_the_first
            || self.counts() && self.numbers.len() > 3
            || self.is_whole() && is_above_fractions
            || self.is_far();
        is_unlike && are_distinct(self.numbers.iter().map(|&(column, _)| &self.row.fields[column]))
    }

    /// Whether it says something of each column, such as its rate, and is no sample.
    pub(super) fn is_about_the_columns(&self) -> bool {
        self.is_whole() && self.is_far()
    }

    fn is_whole(&self) -> bool {
        self.numbers.iter().all(|&(column, _)| self.row.fields[column].parse::<u64>().is_ok())
    }

    fn counts(&self) -> bool {
        let counts_from = |from: u32| {
            self.numbers.iter().zip(from..).all(|(own, count)| own.1 == f64::from(count))
        };
        self.is_whole() && (counts_from(0) || counts_from(1))
    }

    /// Whether each number is further from its column's others than they are from one another.
    fn is_far(&self) -> bool {
        self.rest.len() >= 20
            && self.numbers.iter().all(|&(column, number)| {
                let [min, max] = [f64::min, f64::max]
                    .map(|pick| self.below(column).reduce(pick).unwrap_or(number));
                min < max && (number < min - (max - min) || number > max + (max - min))
            })
    }

    fn fractions(&self, column: usize) -> usize {
        self.below(column).filter(|number| number.fract() != 0.0).count()
    }

    fn below(&self, column: usize) -> impl Iterator<Item = f64> {
        self.rest.iter().filter_map(move |row| row.cells.get(column)?.number())
    }
}
