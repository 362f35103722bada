//! A fitted reservoir reading one text, for a person to watch.

use fearless_simd::{Level, dispatch};
use serde::Serialize;

use super::Findings;
use crate::{
    corpus::{SYMBOLS, spell},
    math::{
        dense::Dense,
        simd::{LANES, Lanes},
    },
    readout::prediction::probabilities,
    reservoir::cpu::State,
};

/// The state after each character.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Trace {
    pub text: String,
    /// How many units are shown: evenly spaced ones, if there are too many.
    pub rows: usize,
    /// Character by character, each unit's state from −127 to 127.
    pub states: Vec<i8>,
}

/// What the readouts make of the state at the end of a text.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Reading {
    /// The text as the reservoir read it.
    pub text: String,
    /// The probability of each symbol coming next, if prediction was measured.
    pub next: Option<Vec<f64>>,
    /// The last characters as decoded from the state, oldest first, if memory was measured.
    pub past: Option<String>,
}

impl Findings {
    pub fn trace(&self, symbols: &[u8], most_rows: usize) -> Trace {
        let units = self.weights.units();
        let rows = units.min(most_rows);
        let mut state = State::new(&self.weights);
        let mut states = Vec::with_capacity(rows * symbols.len());
        for &symbol in symbols {
            state.read([symbol; LANES]);
            let shown = (0..rows).map(|row| state.features()[row * units / rows].0[0]);
            states.extend(shown.map(|h| (127.0 * h).round() as i8));
        }
        Trace { text: spell(symbols), rows, states }
    }

    /// Reads `lead_in`, so that the state is like those the readouts were fitted on, then `symbols`.
    pub fn read(&self, lead_in: &[u8], symbols: &[u8]) -> Reading {
        let mut state = State::new(&self.weights);
        lead_in.iter().chain(symbols).for_each(|&symbol| state.read([symbol; LANES]));
        let scores = |map: &Dense| -> Vec<f32> {
            let mut scores = Lanes::zeros(map.rows());
            dispatch!(Level::new(), simd => map.apply(simd, state.features(), &mut scores));
            scores.iter().map(|lanes| lanes.0[0]).collect()
        };
        let winner = |scores: &[f32]| {
            (0..SYMBOLS).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0) as u8
        };
        let prediction = self.prediction.iter().flatten().next();
        let memory = self.memory.iter().flatten().next();
        Reading {
            text: spell(symbols),
            next: prediction.map(|fit| probabilities(&scores(&fit.readout), fit.temperature)),
            past: memory.map(|memory| {
                spell(&scores(&memory.decoder).rchunks(SYMBOLS).map(winner).collect::<Vec<_>>())
            }),
        }
    }
}
