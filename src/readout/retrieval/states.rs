//! States as they are stored: short keys, each with the symbol that followed.

use serde::{Deserialize, Serialize};

use crate::{
    corpus::SYMBOLS,
    math::{dense::Dense, random::Stream, simd::LANES},
    readout::prediction::probabilities,
    reservoir::{Segments, Step},
};

/// A state is stored as a random projection to this many dimensions.
pub(crate) const KEY_WIDTH: usize = 32;
/// Each has half the squared radius of the one outside it.
pub(super) const SHELLS: usize = 20;

pub(crate) type Key = [f32; KEY_WIDTH];
/// How often each symbol followed the stored states of each shell, the outermost first.
pub(super) type Shells = [[u32; SYMBOLS]; SHELLS];

/// From [h; 1] to a key, and then to the ridge readout's scores if there is one.
pub(crate) fn key_map(seed: u32, units: usize, readout: Option<&Dense>) -> Dense {
    let mut stream = Stream::new(seed, "retrieval keys");
    let rows = KEY_WIDTH + readout.map_or(0, Dense::rows);
    Dense::from_fn(rows, units + 1, |row, column| match (row.checked_sub(KEY_WIDTH), readout) {
        (Some(row), Some(readout)) => readout.get(row, column).into(),
        _ => f64::from(column < units) * stream.normal(),
    })
}

/// States as keys, each with what came next. Their order depends on the text's cut alone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct States {
    pub keys: Vec<Key>,
    pub next: Vec<u8>,
    /// The chance that the ridge readout gave that symbol, if the map had one.
    pub chances: Vec<f32>,
}

impl States {
    /// The step's rows are those of a [`key_map`].
    pub(crate) fn add(&mut self, segments: &Segments, step: &Step, temperature: f64) {
        let next = segments.symbols_at(step.group, step.index as isize + 1);
        let mask = segments.mask(step.group, step.index);
        let (key, scores) = step.rows.split_at(KEY_WIDTH);
        for lane in (0..LANES).filter(|&lane| mask.0[lane] > 0.0) {
            self.keys.push(std::array::from_fn(|row| key[row].0[lane]));
            self.next.push(next[lane]);
            if !scores.is_empty() {
                let scores: [f32; SYMBOLS] = std::array::from_fn(|row| scores[row].0[lane]);
                self.chances
                    .push(probabilities(&scores, temperature)[usize::from(next[lane])] as f32);
            }
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.keys.extend(&other.keys);
        self.next.extend(&other.next);
        self.chances.extend(&other.chances);
    }
}
