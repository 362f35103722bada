//! Every weight of a reservoir, drawn from its seed.

use serde::{Deserialize, Serialize};

use super::Recurrence;
use crate::{
    corpus::SYMBOLS,
    math::{dense::Dense, grid::GridMatrix, random::Stream},
    settings::NetworkSettings,
};

pub(crate) const ATTENTION_WIDTH: usize = 64;
pub(crate) const ATTENTION_WINDOW: usize = 32;
const QUADRATIC_UNITS: u32 = 32;

/// A unit's input weights are padded to this many, so that a symbol's low bits index them.
pub(super) const INPUT_STRIDE: usize = SYMBOLS.next_power_of_two();

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub recurrence: Recurrence,
    pub input: InputWeights,
    pub leak: f32,
    /// A channel whose gain is 0 is absent, so it leaves no trace in the result.
    pub attention: Option<Attention>,
    pub quadratic: Option<Quadratic>,
}

/// What a reservoir reads at each step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum InputKind {
    Symbol,
    /// So many of them.
    Numbers(usize),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum InputWeights {
    /// For each unit, W_in[unit, symbol] + b[unit].
    Symbols(Vec<[f32; INPUT_STRIDE]>),
    /// From [u; 1] to the drive.
    Numbers(Dense),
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

impl InputWeights {
    fn new(settings: &NetworkSettings, kind: InputKind) -> Self {
        let [mut inputs, mut biases] =
            ["input", "bias"].map(|name| Stream::new(settings.seed, name));
        let mut input = || settings.input_scale * inputs.symmetric();
        let biases =
            Vec::from_iter((0..settings.units).map(|_| settings.bias_scale * biases.symmetric()));
        match kind {
            InputKind::Symbol => {
                let mut rows = vec![[0.0; INPUT_STRIDE]; biases.len()];
                for (row, bias) in rows.iter_mut().zip(biases) {
                    row[..SYMBOLS].fill_with(|| (input() + bias) as f32);
                }
                Self::Symbols(rows)
            }
            InputKind::Numbers(count) => {
                // Column by column, so that an input's weights do not depend on how many follow it.
                let units = biases.len();
                let columns =
                    Vec::from_iter(std::iter::repeat_with(input).take(count * units).chain(biases));
                Self::Numbers(Dense::from_fn(units, count + 1, |unit, column| {
                    columns[column * units + unit]
                }))
            }
        }
    }
}

impl Weights {
    /// Draws the rest of the weights for a recurrent matrix made from the same settings.
    pub(crate) fn around(
        recurrence: Recurrence,
        settings: &NetworkSettings,
        input: InputKind,
    ) -> Self {
        let &NetworkSettings { seed, attention_gain, quadratic_gain, .. } = settings;
        let units = settings.units as usize;
        // Entries N(0, gain² / columns).
        let gaussian = |name: &str, rows: usize, columns: usize, gain: f64| {
            let deviation = gain / (columns as f64).sqrt();
            GridMatrix::gaussian(&mut Stream::new(seed, name), rows, columns, deviation)
        };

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
        Self {
            recurrence,
            input: InputWeights::new(settings, input),
            leak: settings.leak as f32,
            attention,
            quadratic,
        }
    }

    pub(crate) fn units(&self) -> usize {
        self.recurrence.units()
    }

    /// How many numbers it reads at a step, which for a text is none.
    pub(crate) fn inputs(&self) -> usize {
        match &self.input {
            InputWeights::Symbols(_) => 0,
            InputWeights::Numbers(map) => map.columns() - 1,
        }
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
        self.recurrence.wires.values.len()
            + self.units() * self.inputs()
            + coupling
            + channels.sum::<usize>() / 2
    }
}
