//! A long list of numbers that takes no more room than its text did.

const CHUNK: usize = 1 << 16;

/// In chunks, so that growing copies nothing.
#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    full: Vec<Chunk>,
    last: Vec<f64>,
}

/// Counts and spikes take two bytes of text each, and lose nothing as f32.
#[derive(Debug, Clone)]
enum Chunk {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

impl Values {
    pub(super) fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    pub(super) fn push(&mut self, value: f64) {
        self.last.push(value);
        if self.last.len() == CHUNK {
            let is_narrow = self.last.iter().all(|&value| f64::from(value as f32) == value);
            self.full.push(match is_narrow {
                true => Chunk::Narrow(self.last.iter().map(|&value| value as f32).collect()),
                false => Chunk::Wide(self.last.clone()),
            });
            self.last.clear();
        }
    }

    /// Fills `values` from the place `first` on.
    pub(super) fn copy(&self, first: usize, values: &mut [f64]) {
        let start = first % CHUNK;
        let (head, tail) = values.split_at_mut(values.len().min(CHUNK - start));
        match self.full.get(first / CHUNK) {
            Some(Chunk::Narrow(chunk)) => widen(&chunk[start..], head),
            Some(Chunk::Wide(chunk)) => widen(&chunk[start..], head),
            None => widen(&self.last[start..], head),
        }
        if !tail.is_empty() {
            self.copy(first + head.len(), tail);
        }
    }
}

fn widen<T: Copy + Into<f64>>(stored: &[T], values: &mut [f64]) {
    values.iter_mut().zip(stored).for_each(|(value, &stored)| *value = stored.into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_exactly_across_chunks_of_both_kinds() {
        let value = |place: usize| if place < CHUNK { place as f64 } else { place as f64 / 3.0 };
        let mut values = Values::default();
        (0..2 * CHUNK + 9).for_each(|place| values.push(value(place)));
        let mut copied = vec![0.0; 2 * CHUNK];
        values.copy(7, &mut copied);
        assert_eq!(copied, Vec::from_iter((7..2 * CHUNK + 7).map(value)));
        assert!(matches!(values.full[..], [Chunk::Narrow(_), Chunk::Wide(_)]));
    }
}
