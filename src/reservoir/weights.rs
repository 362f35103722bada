//! Every weight of a reservoir, drawn from its seed.

use serde::{Deserialize, Serialize};

use super::Recurrence;
use crate::{
    Result,
    corpus::SYMBOLS,
    math::{grid::GridMatrix, random::Stream},
    settings::ReservoirSettings,
};

pub(crate) const ATTENTION_WIDTH: usize = 64;
pub(crate) const ATTENTION_WINDOW: usize = 32;
const QUADRATIC_UNITS: u32 = 32;

/// A unit's input weights are padded to this many, so that a symbol's low bits index them.
pub(super) const INPUT_STRIDE: usize = SYMBOLS.next_power_of_two();

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub recurrence: Recurrence,
    /// For each unit, W_in[unit, symbol] + b[unit].
    pub input: Vec<[f32; INPUT_STRIDE]>,
    pub leak: f32,
    /// A channel whose gain is 0 is absent, so it leaves no trace in the result.
    pub attention: Option<Attention>,
    pub quadratic: Option<Quadratic>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attention {
    /// The state's query, key and value, stacked.
    pub project: GridMatrix,
    /// From the mixed values to the drive, gain included.
    pub back: GridMatrix,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quadratic {
    /// The units whose states are multiplied.
    pub pairs: Vec<[u32; 2]>,
    /// From the products to the drive, gain included.
    pub back: GridMatrix,
}

impl Weights {
    pub(crate) fn new(settings: &ReservoirSettings) -> Result<Self> {
        Ok(Self::around(Recurrence::new(settings)?, settings))
    }

    /// Draws the rest of the weights for a recurrent matrix made from the same settings.
    pub(crate) fn around(recurrence: Recurrence, settings: &ReservoirSettings) -> Self {
        let &ReservoirSettings { seed, attention_gain, quadratic_gain, .. } = settings;
        let units = settings.units as usize;
        // Entries N(0, gain² / columns).
        let gaussian = |name: &str, rows: usize, columns: usize, gain: f64| {
            let deviation = gain / (columns as f64).sqrt();
            GridMatrix::gaussian(&mut Stream::new(seed, name), rows, columns, deviation)
        };

        let (mut inputs, mut biases) = (Stream::new(seed, "input"), Stream::new(seed, "bias"));
        let mut input = vec![[0.0; INPUT_STRIDE]; units];
        for row in &mut input {
            let bias = settings.bias_scale * biases.symmetric();
            row[..SYMBOLS].fill_with(|| (settings.input_scale * inputs.symmetric() + bias) as f32);
        }

        let attention = (attention_gain != 0.0).then(|| Attention {
            project: gaussian("attention project", 3 * ATTENTION_WIDTH, units, 1.0),
            back: gaussian("attention back", units, ATTENTION_WIDTH, attention_gain),
        });
        let quadratic = (quadratic_gain != 0.0).then(|| {
            let count = QUADRATIC_UNITS.min(settings.units);
            let chosen = Stream::new(seed, "quadratic units").distinct(count, settings.units);
            let with_later = |(i, &a)| chosen[i..].iter().map(move |&b| [a, b]);
            let pairs: Vec<[u32; 2]> = chosen.iter().enumerate().flat_map(with_later).collect();
            Quadratic {
                back: gaussian("quadratic back", units, pairs.len(), quadratic_gain),
                pairs,
            }
        });
        Self { recurrence, input, leak: settings.leak as f32, attention, quadratic }
    }

    pub(crate) fn units(&self) -> usize {
        self.input.len()
    }

    /// About how many f32 multiplications' time one step of one segment takes.
    pub(crate) fn step_cost(&self) -> usize {
        let coupling = self.recurrence.coupling.as_ref().map_or(0, |map| map.packed().len());
        let channels = [
            self.attention.as_ref().map(|attention| &attention.project),
            self.attention.as_ref().map(|attention| &attention.back),
            self.quadratic.as_ref().map(|quadratic| &quadratic.back),
        ];
        let channels = channels.into_iter().flatten().map(|map| map.rows() * map.columns());
        self.recurrence.sources.len() + coupling + channels.sum::<usize>() / 2
    }
}
