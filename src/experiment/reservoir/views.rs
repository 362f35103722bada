//! A fitted reservoir as a person looks at it: its states, its weights, and what it makes of a text.

use fearless_simd::{Level, dispatch};
use serde::Serialize;

use super::{Findings, Wiring};
use crate::{
    corpus::{Cleaned, Corpus, SYMBOLS, spell},
    math::{
        dense::Dense,
        simd::{LANES, Lanes},
    },
    readout::{depth::LAGS, prediction::probabilities},
    reservoir::{Segmentation, cpu::State},
};

const TRACED_CHARACTERS: usize = 30 * LANES;
const TRACED_UNITS: usize = 64;

/// The state after each character of a text.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Trace {
    /// The characters that were read.
    pub text: String,
    /// The units shown: evenly spaced ones, if there are too many.
    pub units: Vec<usize>,
    /// Character by character, each shown unit's state.
    pub states: Vec<f32>,
}

/// What the readouts make of the state at the end of a text.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Reading {
    /// The last characters that were read, oldest first.
    pub recent: String,
    /// The same characters as decoded from the state, if memory was measured.
    pub decoded: Option<String>,
    /// The probability of each symbol coming next, if prediction was measured.
    pub next: Option<Vec<f64>>,
}

impl Findings {
    /// The states along the start of the validation text.
    pub fn trace(&self, corpus: &Corpus) -> Trace {
        let text = corpus.splits([usize::MAX; 3]).valid;
        let all = self.network.weights.units();
        let rows = all.min(TRACED_UNITS);
        let units: Vec<usize> = (0..rows).map(|row| row * all / rows).collect();
        let characters = text.len().min(TRACED_CHARACTERS) / LANES * LANES;
        let length = characters / LANES;

        let mut states = vec![0.0; characters * rows];
        for segments in Segmentation::new(text, 0..characters, self.warm_up).batches(1) {
            let mut state = State::new(&self.network.weights);
            (-(self.warm_up as isize)..0).for_each(|step| state.read(segments.symbols_at(0, step)));
            for step in 0..length {
                state.read(segments.symbols_at(0, step as isize));
                for (row, &unit) in units.iter().enumerate() {
                    for (lane, h) in state.features()[unit].0.into_iter().enumerate() {
                        states[(lane * length + step) * rows + row] = h;
                    }
                }
            }
        }
        Trace { text: spell(&text[..characters]), units, states }
    }

    /// The recurrent weights, and the cut between them.
    pub fn wiring(&self) -> Wiring {
        Wiring::new(&self.network, &self.inside)
    }

    /// Reads `typed` after the end of the validation text, which makes the state like those that the
    /// readouts were fitted on.
    pub fn read(&self, corpus: &Corpus, typed: &str) -> Reading {
        let lead_in = corpus.splits([usize::MAX; 3]).valid;
        // Between two letters, punctuation at either end leaves the space that it would in a text.
        let framed = Cleaned::new(&format!("a {typed}a")).symbols;
        let lead_in = &lead_in[lead_in.len().saturating_sub(self.warm_up)..];
        let text =
            [lead_in.strip_suffix(&[0]).unwrap_or(lead_in), &framed[1..framed.len() - 1]].concat();
        let last = |count: usize| &text[text.len().saturating_sub(count)..];

        let mut state = State::new(&self.network.weights);
        last(self.warm_up).iter().for_each(|&symbol| state.read([symbol; LANES]));
        let scores = |map: &Dense| -> Vec<f32> {
            let mut scores = Lanes::zeros(map.rows());
            dispatch!(Level::new(), simd => map.apply(simd, state.features(), &mut scores));
            scores.iter().map(|lanes| lanes.0[0]).collect()
        };
        let winner = |scores: &[f32]| {
            (0..SYMBOLS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0) as u8
        };
        let prediction = self.ridge.as_ref().and_then(|ridge| ridge.predictor.as_ref().ok());
        let decoder = self.memory.as_ref().and_then(|memory| memory.decoder.as_ref());
        Reading {
            recent: spell(last(LAGS)),
            decoded: decoder.map(|decoder| {
                spell(&scores(decoder).rchunks(SYMBOLS).map(winner).collect::<Vec<_>>())
            }),
            next: prediction.map(|fit| probabilities(&scores(&fit.readout), fit.temperature)),
        }
    }
}
