//! The recurrence on the device: the dispatches that fill the history's slots.

use std::ops::Range;

use wgpu::Buffer;

use super::{
    history::{History, Tiled, product_work},
    job::{Dispatch, Job},
    kernels::{Kernel, QUAD, RESIDENT_UNITS, SIDE, THREADS, TILE},
    queue::MAX_WORK,
};
use crate::{
    Result,
    corpus::SYMBOLS,
    math::sparse::Sparse,
    reservoir::{ATTENTION_WIDTH, ATTENTION_WINDOW, InputWeights, Weights},
};

/// The keys and values that the attention channel keeps for each segment.
pub(super) const ATTENTION_MEMORY: usize = 2 * ATTENTION_WIDTH * ATTENTION_WINDOW;
/// llvmpipe silently stops an invocation after 65,535 turns of its loops.
const MAX_TURNS: usize = 60_000;

pub(super) enum Recurrence {
    /// One dispatch runs a whole round, with the states in workgroup memory.
    Resident(Dispatch),
    /// The dispatches of each slot's step.
    Stepwise(Vec<Vec<Dispatch>>),
}

impl Recurrence {
    pub(super) fn new(history: &History, weights: &Weights) -> Result<Self> {
        let History { job, now, segments, tape, states, slots, quads, units } = history;
        let (input, [starts, wires]) =
            (input_weights(job, weights)?, interleaved(job, &weights.recurrence.wires)?);
        let buffers = [now, segments, tape, &input, &starts, &wires, states];
        let shape =
            |slot, columns| [weights.leak.to_bits() as usize, weights.inputs(), slot, columns];
        let work = step_work(weights) * *quads as f64;
        if is_resident(weights) {
            let kernel = Kernel::Resident { room: units.next_power_of_two().max(SIDE) };
            let (shape, work) = (shape(0, 0), work * *slots as f64);
            return job.bind(kernel, &shape, &buffers, [*quads, 1], work).map(Self::Resident);
        }

        let feedback = Feedback::new(history, weights)?;
        let buffers = [&buffers[..], &[&feedback.back.entries, &feedback.values]].concat();
        let workgroups = [units.div_ceil(TILE), quads.div_ceil(SIDE)];
        let step = |slot| {
            let mut step = feedback.dispatches(history, slot)?;
            let shape = shape(slot, feedback.back.columns);
            step.push(job.bind(Kernel::Advance, &shape, &buffers, workgroups, work)?);
            Ok(step)
        };
        (0..*slots).map(step).collect::<Result<_>>().map(Self::Stepwise)
    }

    /// What fills these slots in the present round.
    pub(super) fn dispatches(&self, slots: Range<usize>) -> Vec<&Dispatch> {
        match self {
            Self::Resident(round) => vec![round],
            Self::Stepwise(steps) => steps[slots].iter().flatten().collect(),
        }
    }

    /// The most steps that a round of so many quads may have.
    pub(super) fn max_slots(weights: &Weights, quads: usize) -> usize {
        if !is_resident(weights) {
            return usize::MAX;
        }
        let most_sources = widest(&weights.recurrence.wires, 0..weights.units());
        let turns = weights.units().div_ceil(THREADS) * (most_sources + weights.inputs() + 8);
        (MAX_TURNS / turns).min((MAX_WORK / (step_work(weights) * quads as f64)) as usize)
    }
}

/// About how many multiplications' time one quad's step takes, once its feedback is known.
pub(super) fn step_work(weights: &Weights) -> f64 {
    // A wire costs two reads from afar, and a unit its input and its tanh.
    let own = 8 * weights.recurrence.wires.values.len() + weights.units() * (30 + weights.inputs());
    (own * QUAD) as f64 + product_work(weights.units(), feedback_widths(weights).iter().sum())
}

/// A dense matrix is worth reading only for many segments at once, so feedback goes step by step.
fn is_resident(weights: &Weights) -> bool {
    weights.units() <= RESIDENT_UNITS && feedback_widths(weights) == [0; 3]
}

/// Of the blocks' mean state, the attention channel's mix, and the quadratic channel's products.
fn feedback_widths(weights: &Weights) -> [usize; 3] {
    [
        weights.recurrence.coupling.as_ref().map_or(0, |map| map.columns()),
        weights.attention.as_ref().map_or(0, |attention| attention.back.columns()),
        weights.quadratic.as_ref().map_or(0, |quadratic| quadratic.back.columns()),
    ]
}

/// All that a step feeds back through dense matrices, as one product.
struct Feedback {
    widths: [usize; 3],
    values: Buffer,
    back: Tiled,
    pairs: Buffer,
    /// From the state to the attention channel's `newest` query, key and value.
    project: Option<Tiled>,
    newest: Buffer,
    memory: Buffer,
}

impl Feedback {
    fn new(&History { job, quads, units, .. }: &History, weights: &Weights) -> Result<Self> {
        let Weights { recurrence, attention, quadratic, .. } = weights;
        let channels = [
            attention.as_ref().map(|attention| attention.back.to_dense()),
            quadratic.as_ref().map(|quadratic| quadratic.back.to_dense()),
        ];
        let parts = Vec::from_iter(recurrence.coupling.iter().chain(channels.iter().flatten()));
        let back = Tiled::new(job, units, &parts)?;
        let project = attention.as_ref().map(|attention| attention.project.to_dense());
        let attending = if attention.is_some() { quads } else { 0 };
        Ok(Self {
            widths: feedback_widths(weights),
            values: job.matrix(back.columns, quads)?,
            back,
            pairs: job.upload(quadratic.as_ref().map_or(&[][..], |quadratic| &quadratic.pairs))?,
            project: project.map(|map| Tiled::new(job, map.rows(), &[&map])).transpose()?,
            newest: job.matrix(3 * ATTENTION_WIDTH, attending)?,
            memory: job.matrix(ATTENTION_MEMORY, attending)?,
        })
    }

    /// What fills `values` for the step into `slot`.
    fn dispatches(&self, history: &History, slot: usize) -> Result<Vec<Dispatch>> {
        let (&History { job, quads, slots, units, .. }, mut dispatches) = (history, Vec::new());
        if let Some(map) = &self.project {
            let before = (slot + slots - 1) % slots;
            dispatches.push(history.project(map, 0..quads, before..before + 1, &self.newest)?);
        }
        if self.back.columns > 0 {
            let ([means, mixes, products], Self { pairs, newest, memory, values, .. }) =
                (self.widths, self);
            dispatches.push(job.bind(
                Kernel::Feedback,
                &[slot, means, mixes, products],
                &[&history.now, &history.segments, &history.states, pairs, newest, memory, values],
                [quads, 1],
                (8 * (units + ATTENTION_MEMORY) * QUAD) as f64 * quads as f64,
            )?);
        }
        Ok(dispatches)
    }
}

/// Column by column.
fn input_weights(job: &Job, weights: &Weights) -> Result<Buffer> {
    let units = weights.units();
    let by_column = |columns: usize, entry: &dyn Fn(usize, usize) -> f32| {
        job.upload(&Vec::from_iter((0..columns * units).map(|at| entry(at % units, at / units))))
    };
    match &weights.input {
        InputWeights::Symbols(rows) => by_column(SYMBOLS, &|unit, symbol| rows[unit][symbol]),
        InputWeights::Numbers(map) => by_column(map.columns(), &|unit, input| map.get(unit, input)),
    }
}

/// The `starts` and `wires` of `shaders/step.wgsl`. Units with fewer wires get some of strength 0.
fn interleaved(job: &Job, matrix: &Sparse<f32>) -> Result<[Buffer; 2]> {
    let (mut starts, mut wires) = (vec![0], Vec::new());
    for first in (0..matrix.size()).step_by(SIDE) {
        let (units, start) = (first..matrix.size().min(first + SIDE), wires.len());
        wires.resize(start + SIDE * widest(matrix, units.clone()), [0_u32; 2]);
        for unit in units {
            for (k, (source, strength)) in matrix.row(unit).enumerate() {
                wires[start + k * SIDE + unit - first] = [source, strength.to_bits()];
            }
        }
        starts.push(wires.len());
    }
    Ok([job.upload_words(&starts)?, job.upload(&wires)?])
}

/// The most wires into any of these units.
fn widest(matrix: &Sparse<f32>, units: Range<usize>) -> usize {
    units.map(|unit| matrix.starts[unit + 1] - matrix.starts[unit]).max().unwrap_or(0) as usize
}
