//! Reads fields by the file's decimal mark, which the first number with only one reading settles.

use std::cmp::Ordering;

use super::sample::Record;
use crate::{io::table::cell::Cell, settings::Decimal};

#[derive(Clone, Copy)]
pub(super) struct Numbers {
    mark: Option<char>,
    /// The mark that goes with the delimiter, then the other.
    likely: [char; 2],
}

impl Numbers {
    pub(super) fn new(decimal: Decimal, delimiter: u8, sample: &[Record]) -> Self {
        let fields = || sample.iter().flat_map(|record| &record.fields);
        let readable =
            |mark| fields().filter_map(|field| Cell::parse(field, mark).number()).count();
        let mark = match (decimal, readable('.').cmp(&readable(','))) {
            (Decimal::Point, _) | (Decimal::Auto, Ordering::Greater) => Some('.'),
            (Decimal::Comma, _) | (Decimal::Auto, Ordering::Less) => Some(','),
            _ => None,
        };
        Self { mark, likely: if delimiter == b';' { [',', '.'] } else { ['.', ','] } }
    }

    /// If it could be either of two numbers, the error has the likelier.
    #[inline]
    pub(super) fn read(&mut self, field: &[u8]) -> Result<Cell, Cell> {
        match self.plain_start(field) {
            Some((number, length)) if length == field.len() => Ok(Cell::Number(number)),
            _ => self.read_slowly(field),
        }
    }

    /// The number that a text begins with, and its length, if it is written as a program writes it.
    #[inline(always)]
    pub(super) fn plain_start(self, text: &[u8]) -> Option<(f64, usize)> {
        let (value, length) = short_decimal(text).or_else(|| any_number(text))?;
        let is_plain = self.mark == Some('.') || !has_mark(&text[..length]);
        Some((Cell::of(value).number().filter(|_| is_plain)?, length))
    }

    /// Whether reading this field would leave the decimal mark as it is.
    pub(super) fn is_settled_for(self, field: &[u8]) -> bool {
        self.mark.is_some() || !has_mark(field)
    }

    fn read_slowly(&mut self, field: &[u8]) -> Result<Cell, Cell> {
        let (text, [likely, other]) = (String::from_utf8_lossy(field), self.likely);
        if self.is_settled_for(field) {
            return Ok(Cell::parse(&text, self.mark.unwrap_or('.')));
        }
        let [first, second] = [likely, other].map(|mark| Cell::parse(&text, mark));
        match (first.number(), second.number()) {
            (Some(_), Some(_)) if text.contains(other) => return Err(first),
            (Some(_), None) => self.mark = Some(likely),
            (None, Some(_)) => self.mark = Some(other),
            _ => {}
        }
        Ok(if self.mark == Some(other) { second } else { first })
    }
}

/// Up to 15 digits with no exponent, as nearly all of a table's numbers are. They make an integer that
/// an f64 holds exactly, so one division rounds right. It takes half as long as [`any_number`].
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const MAX_DIGITS: usize = 15;
    const POWERS: [f64; MAX_DIGITS + 1] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = *text.first()? == b'-';
    let text: &[u8; MAX_DIGITS + 3] = text[usize::from(is_negative)..].first_chunk()?;
    let mut integer = 0;
    let mut digits_from = |mut at: usize| {
        while at <= MAX_DIGITS && text[at].is_ascii_digit() {
            (integer, at) = (10 * integer + i64::from(text[at] - b'0'), at + 1);
        }
        at
    };
    let point = digits_from(0);
    let end = if text[point] == b'.' { digits_from(point + 1) } else { point };
    (point > 0 && end <= MAX_DIGITS && !matches!(text[end], b'e' | b'E')).then_some(())?;
    let size = integer as f64 / POWERS[(end - point).saturating_sub(1)];
    // Signs follow no pattern, so a branch on them would often be guessed wrong.
    Some((
        f64::from_bits(size.to_bits() | u64::from(is_negative) << 63),
        end + usize::from(is_negative),
    ))
}

#[inline(never)]
fn any_number(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}

fn has_mark(field: &[u8]) -> bool {
    field.iter().any(|byte| matches!(byte, b'.' | b','))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn a_short_decimal_is_read_as_any_number_is(number in r"-?[0-9]{0,17}(\.[0-9]{0,17})?(e-?[0-9])?[,.x]") {
            let text = format!("{number:20}");
            let exactly = |(value, length): (f64, usize)| (value.to_bits(), length);
            match short_decimal(text.as_bytes()) {
                Some(found) => prop_assert_eq!(Some(exactly(found)), any_number(text.as_bytes()).map(exactly)),
                None => prop_assert!(number.len() > 15 || number.contains('e') || !number.trim_start_matches('-').starts_with(char::is_numeric)),
            }
        }
    }
}
