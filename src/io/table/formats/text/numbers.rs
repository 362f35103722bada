//! Reads fields by the file's decimal mark, which the first number with only one reading settles.

use std::cmp::Ordering;

use super::sample::Record;
use crate::{io::table::cell::Cell, settings::Decimal};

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
        let has_mark = || field.iter().any(|byte| matches!(byte, b'.' | b','));
        if (self.mark == Some('.') || !has_mark())
            && let Ok(plain) = fast_float2::parse(field)
        {
            return Ok(Cell::of(plain));
        }
        self.read_slowly(field, has_mark())
    }

    fn read_slowly(&mut self, field: &[u8], has_mark: bool) -> Result<Cell, Cell> {
        let (text, [likely, other]) = (String::from_utf8_lossy(field), self.likely);
        if self.mark.is_some() || !has_mark {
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
