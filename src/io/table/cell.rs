//! What one cell holds: a number in either convention, a gap, or text such as a date.

use std::fmt;

use jiff::{Timestamp, civil};

use crate::io::unicode::decompose;

/// Sums of larger numbers' squares would overflow.
const MAX_MAGNITUDE: f64 = 1e100;
const GAPS: [&str; 6] = ["", "na", "nan", "n/a", "#n/a", "null"];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Cell {
    Number(f64),
    Gap,
    Text(String),
}

impl Cell {
    pub(super) fn of(value: f64) -> Self {
        match value {
            _ if value.is_nan() => Self::Gap,
            _ if value.abs() > MAX_MAGNITUDE => Self::Text(format!("{value:e}")),
            _ => Self::Number(value),
        }
    }

    /// `mark` is the decimal mark.
    pub(super) fn parse(text: &str, mark: char) -> Self {
        let text = text.trim();
        let plain = if mark == '.' { text.parse().ok() } else { None };
        match plain.or_else(|| number(text, mark)) {
            Some(value) => Self::of(value),
            None if GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(text)) => Self::Gap,
            None => Self::Text(text.into()),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    /// Whether two labels differ only as a slip of the hand or the keyboard would make them.
    pub(super) fn is_misspelling_of(&self, other: &str) -> bool {
        let plain = |text: &str| decompose(text).to_lowercase().trim_end_matches('.').to_owned();
        matches!(self, Self::Text(text) if text != other && plain(text) == plain(other))
    }

    /// A number, or an ISO 8601 date or time of day in seconds.
    pub(super) fn time(&self) -> Option<f64> {
        let Self::Text(text) = self else { return self.number() };
        let instant = || text.parse::<Timestamp>().map(Timestamp::as_duration);
        let date =
            |_| text.parse().map(|at| civil::date(1970, 1, 1).at(0, 0, 0, 0).duration_until(at));
        let of_day = |_| text.parse().map(|at| civil::Time::midnight().duration_until(at));
        Some(instant().or_else(date).or_else(of_day).ok()?.as_secs_f64())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => write!(out, "{value}"),
            Self::Gap => Ok(()),
            Self::Text(text) => out.write_str(text),
        }
    }
}

/// A number as a spreadsheet shows it: perhaps with a true minus, and its thousands set apart.
fn number(text: &str, mark: char) -> Option<f64> {
    let is_separator =
        |c: char| c != mark && matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let digits = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    if whole.contains(is_separator) {
        let mut groups = whole.split(is_separator);
        let first = groups.next()?;
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()));
        is_grouped.then_some(())?;
    }
    let mut plain = String::with_capacity(text.len() + 1);
    plain.push(if text.starts_with(['-', '−']) { '-' } else { '+' });
    plain.extend(whole.chars().filter(|&c| !is_separator(c)));
    if whole.len() < digits.len() {
        plain.extend([".", fraction]);
    }
    plain.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_one_convention_at_a_time() {
        for (text, point, comma) in [
            (" 1.5 ", Some(1.5), None),
            ("−1,5E-2", None, Some(-0.015)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1.234,5", None, Some(1234.5)),
            ("-1\u{a0}234.5", Some(-1234.5), None),
            ("12 34", None, None),
            ("01.02.2024", None, None),
            ("--1", None, None),
            ("inf", None, None),
        ] {
            assert_eq!(
                ['.', ','].map(|mark| Cell::parse(text, mark).number()),
                [point, comma],
                "{text}"
            );
        }
    }

    #[test]
    fn dates_and_times_become_seconds() {
        let time = |text| Cell::parse(text, '.').time();
        assert_eq!(time("1970-01-02"), Some(86_400.0));
        assert_eq!(time("1970-01-01 00:01:00.5"), Some(60.5));
        assert_eq!(time("1970-01-01T01:00:07+01:00"), Some(7.0));
        assert_eq!(time("01:00:00"), Some(3600.0));
        assert_eq!(time("01/02/2024"), None);
    }
}
