//! What one cell holds: a number in either convention, a gap, or text such as a date.

/// Sums of larger numbers' squares would overflow.
const MAX_MAGNITUDE: f64 = 1e100;
const GAPS: [&str; 7] = ["", "na", "nan", "n/a", "#n/a", "null", "<na>"];
/// These stand for a missing number too, but may be a label.
const MISSING_NUMBERS: [&str; 10] =
    [".", "..", "-", "--", "?", "none", "nat", "#div/0!", "#value!", "#num!"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Number(f64),
    Gap,
    Text,
}

impl Cell {
    pub(super) fn of(value: f64) -> Self {
        match value {
            _ if value.is_nan() => Self::Gap,
            _ if value.abs() > MAX_MAGNITUDE => Self::Text,
            _ => Self::Number(value),
        }
    }

    /// `mark` is the decimal mark.
    pub(super) fn parse(text: &str, mark: char) -> Self {
        let text = text.trim();
        let is = |word: &str| word.eq_ignore_ascii_case(text);
        match number(text, mark) {
            Some(value) => Self::of(value),
            None if is_gap(text.as_bytes()) || MISSING_NUMBERS.into_iter().any(is) => Self::Gap,
            None if is("true") || is("false") => Self::Number(is("true").into()),
            None => Self::Text,
        }
    }

    /// By whichever decimal mark makes it a number.
    pub(super) fn parse_either(text: &str) -> Self {
        match Self::parse(text, '.') {
            Self::Text => Self::parse(text, ','),
            cell => cell,
        }
    }

    pub(super) fn number(self) -> Option<f64> {
        if let Self::Number(value) = self { Some(value) } else { None }
    }
}

/// Whether a cell holds nothing, not even a label.
pub(super) fn is_gap(text: &[u8]) -> bool {
    GAPS.iter().any(|gap| gap.as_bytes().eq_ignore_ascii_case(text))
}

/// A number as a spreadsheet shows it: perhaps with a true minus, and its thousands set apart.
fn number(text: &str, mark: char) -> Option<f64> {
    if mark == '.'
        && let Ok(plain) = fast_float2::parse(text)
    {
        return Some(plain);
    }
    let is_separator =
        |c: char| c != mark && matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
    let digits = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit() || c == mark).then_some(())?;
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
    fast_float2::parse(plain).ok()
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
}
