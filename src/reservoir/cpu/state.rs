//! One step of the recurrence, for 16 segments at once.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::attention::Memory;
use crate::{
    math::{
        moments::Precision,
        pairs::Pairs,
        simd::{LANES, Lanes, tanh},
    },
    reservoir::{InputWeights, Segments, Weights, weights::INPUT_STRIDE},
};

/// A unit with more sources than this sums them in several chains, lest each wait for the last.
const MANY_SOURCES: usize = 256;

/// Sixteen copies of a reservoir, all starting at h = 0.
#[derive(Clone)]
pub(crate) struct State<'a> {
    weights: &'a Weights,
    level: Level,
    precision: Precision,
    /// [h; 1]
    pub(super) features: Vec<Lanes>,
    next: Vec<Lanes>,
    /// A signal's [u; 1], and W_in u + b.
    input: Vec<Lanes>,
    input_term: Vec<Lanes>,
    /// W h + W_in u + b, less W's low-rank part. It is kept only if it is given room.
    pub(super) base: Vec<Lanes>,
    /// The other terms of the latest drive. One that the reservoir lacks is empty.
    pub(super) coupling: Vec<Lanes>,
    pub(super) attention: Vec<Lanes>,
    pub(super) quadratic: Vec<Lanes>,
    pub(super) memory: Memory,
    block_mean: Vec<Lanes>,
    products: Vec<Lanes>,
    scratch: Vec<Pairs>,
}

impl<'a> State<'a> {
    pub(crate) fn new(weights: &'a Weights) -> Self {
        let term = |present: bool| Lanes::zeros(if present { weights.units() } else { 0 });
        let features = [term(true), vec![Lanes::ONE]].concat();
        Self {
            weights,
            level: Level::new(),
            precision: Precision::Double,
            next: features.clone(),
            features,
            input: vec![Lanes::ONE; weights.inputs() + 1],
            input_term: term(weights.inputs() > 0),
            base: Vec::new(),
            coupling: term(weights.recurrence.coupling.is_some()),
            attention: term(weights.attention.is_some()),
            quadratic: term(weights.quadratic.is_some()),
            memory: Memory::default(),
            block_mean: Lanes::zeros(weights.recurrence.block_width),
            products: Lanes::zeros(weights.quadratic.as_ref().map_or(0, |q| q.pairs.len())),
            scratch: Vec::new(),
        }
    }

    /// Fixed precision doubles the channels' speed, for a reader that cannot see 16-bit rounding.
    pub(crate) fn with_precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// [h; 1]
    pub(crate) fn features(&self) -> &[Lanes] {
        &self.features
    }

    pub(crate) fn h(&self) -> &[Lanes] {
        &self.features[..self.weights.units()]
    }

    pub(super) fn h_mut(&mut self) -> &mut [Lanes] {
        &mut self.features[..self.weights.units()]
    }

    /// Moves each copy on by a step of its segment.
    pub(crate) fn follow(&mut self, segments: &Segments, group: usize, step: isize) {
        match self.weights.input {
            InputWeights::Symbols(_) => self.read(segments.symbols_at(group, step)),
            InputWeights::Numbers(_) => {
                self.feed(|column| segments.numbers_at(group, step, column))
            }
        }
    }

    /// Moves each copy on by one symbol.
    pub(crate) fn read(&mut self, symbols: [u8; LANES]) {
        let InputWeights::Symbols(rows) = &self.weights.input else {
            unreachable!("it reads numbers")
        };
        dispatch!(self.level, simd => self.drive_channels(simd));
        dispatch!(self.level, simd => {
            let look_up = LookUp::new(simd, symbols);
            self.update(simd, #[inline(always)] |unit| look_up.apply(simd, &rows[unit]));
        });
    }

    /// Moves each copy on by one row of a signal, which `column` gives.
    pub(crate) fn feed(&mut self, column: impl Fn(usize) -> Lanes) {
        (0..self.weights.inputs()).for_each(|place| self.input[place] = column(place));
        self.take_input();
    }

    fn take_input(&mut self) {
        let InputWeights::Numbers(map) = &self.weights.input else {
            unreachable!("it reads symbols")
        };
        let mut term = std::mem::take(&mut self.input_term);
        dispatch!(self.level, simd => self.drive_channels(simd));
        dispatch!(self.level, simd => {
            map.apply(simd, &self.input, &mut term);
            self.update(simd, #[inline(always)] |unit| term[unit].load(simd));
        });
        self.input_term = term;
    }

    #[inline(always)]
    fn drive_channels<S: Simd>(&mut self, simd: S) {
        let h = &self.features[..self.weights.units()];
        if let Some(coupling) = &self.weights.recurrence.coupling {
            let width = self.block_mean.len();
            for (first, mean) in self.block_mean.iter_mut().enumerate() {
                let mut sum = f32x16::splat(simd, 0.0);
                for unit in h[first..].iter().step_by(width) {
                    sum += unit.load(simd);
                }
                mean.store(sum / (h.len() / width) as f32);
            }
            coupling.apply(simd, &self.block_mean, &mut self.coupling);
        }
        if let Some(attention) = &self.weights.attention {
            self.memory.attend(simd, attention, h, &mut self.attention, self.precision);
        }
        if let Some(quadratic) = &self.weights.quadratic {
            for (product, &[a, b]) in self.products.iter_mut().zip(&quadratic.pairs) {
                product.store(h[a as usize].load(simd) * h[b as usize].load(simd));
            }
            let Self { products, quadratic: term, precision, scratch, .. } = self;
            quadratic.back.apply(simd, products, term, *precision, scratch);
        }
    }

    /// One loop does the sparse product and the tanh, so that each hides the other's waits.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, input: impl Fn(usize) -> f32x16<S>) {
        let (&Weights { ref recurrence, leak, .. }, h) = (self.weights, &self.features[..]);
        let terms = [&self.coupling[..], &self.attention, &self.quadratic];
        let units = self.next.iter_mut().zip(recurrence.wires.rows()).enumerate();
        for (unit, (next, (mut sources, mut strengths))) in units {
            let mut drive = input(unit);
            if sources.len() > MANY_SOURCES {
                let mut chains = [f32x16::splat(simd, 0.0); 4];
                let (some_sources, some_strengths) =
                    (sources.as_chunks::<4>(), strengths.as_chunks::<4>());
                for (sources, strengths) in some_sources.0.iter().zip(some_strengths.0) {
                    for (chain, (&source, &strength)) in
                        chains.iter_mut().zip(sources.iter().zip(strengths))
                    {
                        *chain = h[source as usize].load(simd).mul_add(strength, *chain);
                    }
                }
                drive += chains[0] + chains[1] + chains[2] + chains[3];
                (sources, strengths) = (some_sources.1, some_strengths.1);
            }
            for (&source, &strength) in sources.iter().zip(strengths) {
                drive = h[source as usize].load(simd).mul_add(strength, drive);
            }
            if let Some(base) = self.base.get_mut(unit) {
                base.store(drive);
            }
            for term in terms {
                if let Some(term) = term.get(unit) {
                    drive += term.load(simd);
                }
            }
            next.store(h[unit].load(simd).mul_add(1.0 - leak, tanh(simd, drive) * leak));
        }
        std::mem::swap(&mut self.features, &mut self.next);
    }
}

/// Picks each lane's input weight from a unit's row.
struct LookUp<S: Simd> {
    symbols: [u8; LANES],
    /// Where in the row each byte of the result lies.
    bytes: fearless_simd::u8x64<S>,
}

impl<S: Simd> LookUp<S> {
    #[inline(always)]
    fn new(simd: S, symbols: [u8; LANES]) -> Self {
        let bytes: [u8; 4 * LANES] = std::array::from_fn(|i| 4 * symbols[i / 4] + i as u8 % 4);
        Self { symbols, bytes: bytes.simd_into(simd) }
    }

    #[inline(always)]
    fn apply(&self, simd: S, row: &[f32; INPUT_STRIDE]) -> f32x16<S> {
        if S::f32s::LEN == LANES {
            // The row fits two registers, and one shuffle does it all.
            let (low, high) = row.split_at(LANES);
            f32x16::from_slice(simd, low)
                .concat_swizzle_dyn(f32x16::from_slice(simd, high), self.bytes)
        } else {
            let mut picked = [0.0; LANES];
            for (picked, symbol) in picked.iter_mut().zip(self.symbols) {
                *picked = row[usize::from(symbol) % INPUT_STRIDE];
            }
            picked.simd_into(simd)
        }
    }
}
