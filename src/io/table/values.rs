//! A long list of numbers that takes no more room than its text did.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

pub(super) const CHUNK: usize = 1 << 11;

/// In chunks, so that growing copies nothing.
#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    full: Vec<Chunk>,
    last: Vec<f64>,
}

/// The smallest form that gives every value back exactly.
#[derive(Debug, Clone)]
enum Chunk {
    Same(f64),
    Narrow(Vec<f32>),
    /// Each value is `(base + offset) / scale`, as numbers with a few decimal places are.
    Decimal {
        base: f64,
        scale: f64,
        offsets: Vec<i32>,
    },
    /// The same where the offsets are 0, `step`, 2 `step`…, as a clock's are.
    Even {
        base: f64,
        scale: f64,
        step: f64,
    },
    Wide(Vec<f64>),
}

impl Values {
    pub(super) fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    #[inline]
    pub(super) fn push(&mut self, value: f64) {
        self.last.push(value);
        self.pack_if_full();
    }

    pub(super) fn extend_from_slice(&mut self, mut values: &[f64]) {
        while !values.is_empty() {
            let (head, tail) = values.split_at(values.len().min(CHUNK - self.last.len()));
            self.last.extend_from_slice(head);
            self.pack_if_full();
            values = tail;
        }
    }

    #[inline]
    fn pack_if_full(&mut self) {
        if self.last.len() == CHUNK {
            self.full.push(Chunk::of(&self.last));
            self.last.clear();
        }
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> f64 {
        let mut value = [0.0];
        match self.full.get(place / CHUNK) {
            Some(chunk) => chunk.unpack(place % CHUNK, &mut value),
            None => return self.last[place % CHUNK],
        }
        value[0]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).step_by(CHUNK).flat_map(|first| {
            let mut values = vec![0.0; CHUNK.min(self.len() - first)];
            self.copy(first, &mut values);
            values
        })
    }

    /// Fills `values` from the place `first` on.
    pub(super) fn copy(&self, mut first: usize, mut values: &mut [f64]) {
        while !values.is_empty() {
            let start = first % CHUNK;
            let (head, tail) = values.split_at_mut(values.len().min(CHUNK - start));
            match self.full.get(first / CHUNK) {
                Some(chunk) => dispatch!(Level::new(), _ => chunk.unpack(start, head)),
                None => fill(head, &self.last[start..], f64::from),
            }
            (first, values) = (first + head.len(), tail);
        }
    }

    /// The values in these ranges, each range perhaps backwards. The ranges are in order, and this
    /// list gives back its memory as they are copied.
    pub(super) fn into_pieces(mut self, pieces: &[Range<usize>], is_reversed: bool) -> Self {
        if !is_reversed && pieces.iter().map(Range::len).sum::<usize>() == self.len() {
            return self;
        }
        let (mut values, mut chunk, mut taken) = (Self::default(), [0.0; CHUNK], None);
        for mut piece in pieces.iter().cloned() {
            while let Some(place) = if is_reversed { piece.next_back() } else { piece.next() } {
                if taken.replace(place / CHUNK) != Some(place / CHUNK) {
                    self.copy(place / CHUNK * CHUNK, &mut chunk);
                    if let Some(stored) = self.full.get_mut(place / CHUNK) {
                        *stored = Chunk::Same(f64::NAN);
                    }
                }
                values.push(chunk[place % CHUNK]);
            }
        }
        values
    }
}

impl FromIterator<f64> for Values {
    fn from_iter<T: IntoIterator<Item = f64>>(given: T) -> Self {
        let mut values = Self::default();
        given.into_iter().for_each(|value| values.push(value));
        values
    }
}

impl Chunk {
    fn of(values: &[f64]) -> Self {
        let mut scales = (0..10).map(|places| f64::from(10_u32.pow(places)));
        if values.iter().all(|value| value.to_bits() == values[0].to_bits()) {
            Self::Same(values[0])
        } else if let Some(decimal) = scales.find_map(|scale| Self::decimal(values, scale)) {
            decimal
        } else if values.iter().all(|&value| f64::from(value as f32) == value || value.is_nan()) {
            Self::Narrow(values.iter().map(|&value| value as f32).collect())
        } else {
            Self::Wide(values.into())
        }
    }

    fn decimal(values: &[f64], scale: f64) -> Option<Self> {
        let base = (values[0] * scale).round();
        // A wrong scale nearly always shows at once.
        write_offsets(&values[..16], base, scale, &mut [0; 16]).then_some(())?;
        let mut offsets = vec![0; values.len()];
        dispatch!(Level::new(), _ => write_offsets(values, base, scale, &mut offsets))
            .then_some(())?;
        let step = f64::from(offsets[1]);
        let is_even = (0..)
            .zip(&offsets)
            .all(|(place, &offset)| f64::from(offset) == f64::from(place) * step);
        Some(if is_even {
            Self::Even { base, scale, step }
        } else {
            Self::Decimal { base, scale, offsets }
        })
    }

    /// Fills `values` from the place `start` on.
    #[inline(always)]
    fn unpack(&self, start: usize, values: &mut [f64]) {
        match *self {
            Self::Same(value) => values.fill(value),
            Self::Narrow(ref stored) => fill(values, &stored[start..], f64::from),
            Self::Decimal { base, scale, ref offsets } => {
                fill(values, &offsets[start..], |offset| (base + f64::from(offset)) / scale);
            }
            Self::Even { base, scale, step } => {
                for (place, value) in (start..).zip(values) {
                    *value = (base + place as f64 * step) / scale;
                }
            }
            Self::Wide(ref stored) => fill(values, &stored[start..], f64::from),
        }
    }
}

/// Tells whether the offsets give the values back exactly.
#[inline(always)]
fn write_offsets(values: &[f64], base: f64, scale: f64, offsets: &mut [i32]) -> bool {
    // Beside this, an f64 has no bits left for a fraction.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let mut misses = 0;
    for (offset, &value) in offsets.iter_mut().zip(values) {
        *offset = (value * scale - base + ROUNDER).to_bits() as i32;
        misses |= u64::from((base + f64::from(*offset)) / scale != value);
    }
    misses == 0
}

#[inline(always)]
fn fill<T: Copy>(values: &mut [f64], stored: &[T], widen: impl Fn(T) -> f64) {
    values.iter_mut().zip(stored).for_each(|(value, &stored)| *value = widen(stored));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_exactly_across_chunks_of_every_kind() {
        let value = |place: usize| match place / CHUNK {
            0 => 0.1,
            1 => (place as f32 / 7.0).into(),
            2 => format!("1700000000.{}", place * place % 9973).parse().unwrap(),
            3 => place as f64 / 250.0,
            _ => place as f64 / 3.0,
        };
        let values = Values::from_iter((0..5 * CHUNK + 9).map(value));
        let mut copied = vec![0.0; 5 * CHUNK];
        values.copy(7, &mut copied);
        assert_eq!(copied, Vec::from_iter((7..5 * CHUNK + 7).map(value)));
        assert!(values.iter().eq((0..5 * CHUNK + 9).map(value)));
        assert!(matches!(
            values.full[..],
            [
                Chunk::Same(_),
                Chunk::Narrow(_),
                Chunk::Decimal { .. },
                Chunk::Even { .. },
                Chunk::Wide(_)
            ]
        ));
    }
}
