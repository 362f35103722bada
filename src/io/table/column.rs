//! One column of a file as it is, and a running account of what it holds.

use std::borrow::Cow;

use super::{
    cell::{Cell, is_gap},
    dates::{self, Moment},
    values::{CHUNK, Values},
};
use crate::math::statistics::extremes;

#[derive(Debug, Default)]
pub(super) struct Column {
    /// Numbers, and dates in seconds. Any other cell is NaN.
    pub values: Values,
    pub rows: usize,
    pub summary: Summary,
    pub dates: Seen,
    /// Cells that are not numbers, dates or gaps.
    pub texts: Seen,
    /// Why the file's values were not read, if they were not.
    pub unread: Option<String>,
    /// The cells exactly as written, if they may be labels.
    pub verbatim: Option<Vec<Run>>,
    /// Whether it is wanted only if it is a clock. Once it is plainly none, no more of it is kept.
    pub is_passed_over: bool,
    /// The values again, with dates such as 01/02/2024 read the other way.
    day_first: Option<Values>,
}

/// Rows with the same label, which is empty in a gap.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Run {
    pub first_row: usize,
    pub label: Box<[u8]>,
}

/// Of the values that are not NaN.
#[derive(Debug, Default)]
pub(super) struct Summary {
    pub count: usize,
    pub rises: usize,
    pub falls: usize,
    pub min: f64,
    pub max: f64,
    pub has_fractions: bool,
    last: f64,
}

/// Cells of one kind.
#[derive(Debug, Default)]
pub(super) struct Seen {
    pub count: usize,
    pub first_row: usize,
    pub first: String,
    /// How many are the same as the first.
    pub like_first: usize,
    /// How often the first came again after another.
    pub returns: usize,
    is_at_first: bool,
}

impl Column {
    /// A column of `rows` labels.
    pub(super) fn of_labels(runs: Vec<Run>, rows: usize) -> Self {
        let first = runs.first().map_or_else(String::new, |run| run.text());
        let texts = Seen { count: rows, like_first: rows, first, ..Seen::default() };
        let values = (0..rows).map(|_| f64::NAN).collect();
        Self { values, rows, texts, verbatim: Some(runs), ..Self::default() }
    }

    pub(super) fn push_number(&mut self, value: f64) {
        let cell = Cell::of(value);
        if cell == Cell::Text {
            self.texts.add(self.rows, &format!("{value:e}"));
        }
        self.store(cell.number().unwrap_or(f64::NAN));
    }

    /// Adds cells that are all numbers, and no labels.
    pub(super) fn extend(&mut self, numbers: &[f64]) {
        if self.is_passed_over || self.day_first.is_some() {
            return numbers.iter().for_each(|&number| self.store(number));
        }
        self.rows += numbers.len();
        self.summary.add_all(numbers);
        self.values.extend_from_slice(numbers);
    }

    /// Adds the rows of another column of numbers.
    pub(super) fn append(&mut self, other: Self) {
        let count = self.texts.count + other.texts.count;
        if self.texts.count == 0 {
            self.texts = Seen { first_row: self.rows + other.texts.first_row, ..other.texts };
        }
        self.texts.count = count;
        other.values.iter().for_each(|value| self.store(value));
    }

    /// `cell` is what `field` holds, and `as_date` reads dates.
    #[inline]
    pub(super) fn push_field(
        &mut self,
        cell: Cell,
        field: &[u8],
        as_date: fn(&str) -> Option<Moment>,
    ) {
        match cell {
            Cell::Number(value) if self.verbatim.is_none() => self.store(value),
            _ => self.push_other(cell, field, as_date),
        }
    }

    fn push_other(&mut self, cell: Cell, field: &[u8], as_date: fn(&str) -> Option<Moment>) {
        if let Some(runs) = &mut self.verbatim {
            let label = str::from_utf8(field).map_or(field, |text| text.trim().as_bytes());
            Run::extend(runs, self.rows, if is_gap(label) { b"" } else { label });
        }
        if cell != Cell::Text {
            return self.store(cell.number().unwrap_or(f64::NAN));
        }
        let text = String::from_utf8_lossy(field);
        let moment = as_date(text.trim());
        let seen = if moment.is_some() { &mut self.dates } else { &mut self.texts };
        seen.add(self.rows, &text);
        match moment {
            None => self.store(f64::NAN),
            Some(Moment::At(seconds)) => self.store(seconds),
            // The nearest to the time before, so that midnight is no jump.
            Some(Moment::Within { seconds, period }) => {
                let last = if self.summary.count == 0 { seconds } else { self.summary.last };
                self.store(seconds + period * ((last - seconds) / period).round());
            }
            Some(Moment::Either { month_first, day_first }) => {
                let mut other = self.day_first.take().unwrap_or_else(|| self.values.clone());
                other.push(day_first);
                self.store(month_first);
                self.day_first = Some(other);
            }
        }
    }

    #[inline]
    fn store(&mut self, value: f64) {
        let is_dropped = self.is_passed_over && self.rows >= CHUNK && self.is_dropped();
        self.rows += 1;
        if !is_dropped {
            self.summary.add(value);
            self.values.push(value);
            self.day_first.iter_mut().for_each(|values| values.push(value));
        }
    }

    fn is_dropped(&self) -> bool {
        self.summary.wanders() && self.verbatim.is_none() && self.dates.count == 0
    }

    /// Settles, from all of its cells, whether day or month comes first: by the reading that the
    /// calendar allows, or else the one with the shorter leaps.
    pub(super) fn settle_dates(&mut self) {
        let Some(day_first) = self.day_first.take() else { return };
        let oddity = |values: &Values| {
            let steps = values.iter().zip(values.iter().skip(1)).map(|(a, b)| (b - a).abs());
            let length: f64 = steps.filter(|step| !step.is_nan()).map(|step| step * step).sum();
            (values.iter().filter(|value| value.is_nan()).count(), length)
        };
        if oddity(&day_first) < oddity(&self.values) {
            self.replace(day_first);
        }
    }

    /// Takes numbers such as 20240131 as dates, if every one is a date and they are in order.
    pub(super) fn unpack_dates(&mut self) {
        let Summary { count, rises, falls, has_fractions, min, .. } = self.summary;
        let numbers = || self.values.iter().filter(|value| !value.is_nan());
        let is_ordered = count > 12 && rises.max(falls) > 10 * rises.min(falls);
        if is_ordered && !has_fractions && numbers().all(|number| dates::packed(number).is_some()) {
            self.dates = Seen { count, first: min.to_string(), ..Seen::default() };
            self.replace(
                self.values.iter().map(|v| dates::packed(v).unwrap_or(f64::NAN)).collect(),
            );
        }
    }

    fn replace(&mut self, values: Values) {
        self.summary = Summary::default();
        values.iter().for_each(|value| self.summary.add(value));
        self.values = values;
    }

    /// One stray word does not make a column text.
    pub(super) fn is_text(&self) -> bool {
        self.texts.count > self.summary.count
    }

    /// How many cells are numbers.
    pub(super) fn numbers(&self) -> usize {
        self.summary.count.saturating_sub(self.dates.count)
    }

    /// Its cells as labels. An array has no text, so its numbers stand in.
    pub(super) fn runs(&self) -> Cow<'_, [Run]> {
        if let Some(runs) = &self.verbatim {
            return runs.into();
        }
        let mut runs = Vec::new();
        for (row, value) in self.values.iter().enumerate() {
            let label = if value.is_nan() { String::new() } else { (value + 0.0).to_string() };
            Run::extend(&mut runs, row, label.as_bytes());
        }
        runs.into()
    }
}

impl Run {
    /// Gives the rows from `first_row` on a label, which begins a run if it is another.
    pub(super) fn extend(runs: &mut Vec<Self>, first_row: usize, label: &[u8]) {
        runs.pop_if(|run| run.first_row == first_row);
        if runs.last().is_none_or(|run| *run.label != *label) {
            runs.push(Self { first_row, label: label.into() });
        }
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.label).replace(char::is_control, " ")
    }
}

impl Summary {
    #[inline]
    fn add(&mut self, value: f64) {
        if value.is_nan() {
            return;
        } else if self.count == 0 {
            (self.min, self.max, self.last) = (value, value, value);
        }
        self.count += 1;
        self.rises += usize::from(value > self.last);
        self.falls += usize::from(value < self.last);
        self.last = value;
        if value < self.min {
            self.min = value;
        } else if value > self.max {
            self.max = value;
        }
        self.has_fractions = self.has_fractions || has_fraction(value);
    }

    /// The same for many, of which none is NaN.
    fn add_all(&mut self, values: &[f64]) {
        let [first, rest @ ..] = values else { return };
        self.add(*first);
        self.rises += values.iter().zip(rest).filter(|(before, value)| value > before).count();
        self.falls += values.iter().zip(rest).filter(|(before, value)| value < before).count();
        (self.count, self.last) = (self.count + rest.len(), values[rest.len()]);
        [self.min, self.max] = extremes([self.min, self.max], rest);
        self.has_fractions = self.has_fractions || rest.iter().copied().any(has_fraction);
    }

    pub(super) fn changes(&self) -> usize {
        self.rises + self.falls
    }

    /// Whether it goes both ways about as often, as no clock or counter does.
    pub(super) fn wanders(&self) -> bool {
        self.changes() > 20 && 5 * self.rises.min(self.falls) > 2 * self.changes()
    }
}

fn has_fraction(value: f64) -> bool {
    value as i64 as f64 != value
}

impl Seen {
    fn add(&mut self, row: usize, text: &str) {
        if self.count == 0 {
            (self.first_row, self.first, self.is_at_first) = (row, text.into(), true);
        }
        let is_first = text == self.first;
        self.like_first += usize::from(is_first);
        self.returns += usize::from(is_first && !self.is_at_first);
        (self.count, self.is_at_first) = (self.count + 1, is_first);
    }
}
