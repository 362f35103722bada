//! A long list of numbers that takes no more room than its text did.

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
        if self.last.len() == CHUNK {
            self.full.push(Chunk::of(&self.last));
            self.last.clear();
        }
    }

    pub(super) fn get(&self, place: usize) -> f64 {
        let mut value = [0.0];
        self.copy(place, &mut value);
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
                Some(&Chunk::Same(value)) => head.fill(value),
                Some(Chunk::Narrow(chunk)) => fill(head, &chunk[start..], f64::from),
                Some(Chunk::Decimal { base, scale, offsets }) => {
                    fill(head, &offsets[start..], |offset| (base + f64::from(offset)) / scale);
                }
                Some(Chunk::Even { base, scale, step }) => {
                    (start..)
                        .zip(&mut *head)
                        .for_each(|(place, value)| *value = (base + place as f64 * step) / scale);
                }
                Some(Chunk::Wide(chunk)) => fill(head, &chunk[start..], f64::from),
                None => fill(head, &self.last[start..], f64::from),
            }
            (first, values) = (first + head.len(), tail);
        }
    }

    /// Moves a chunk out and frees its memory, so that a copy of the whole needs no more.
    pub(super) fn take_chunk(&mut self, chunk: usize, values: &mut [f64; CHUNK]) {
        self.copy(chunk * CHUNK, values);
        if let Some(stored) = self.full.get_mut(chunk) {
            *stored = Chunk::Same(f64::NAN);
        }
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
        let mut offsets = Vec::with_capacity(values.len());
        for &value in values {
            let offset = value * scale - base;
            let offset = (offset + 0.5_f64.copysign(offset)) as i32;
            if (base + f64::from(offset)) / scale != value {
                return None;
            }
            offsets.push(offset);
        }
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
}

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
