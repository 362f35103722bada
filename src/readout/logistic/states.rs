//! A text's states, in batches, within a memory budget.
//!
//! What fits is made once and kept. The rest is made again in each epoch: shuffled segments run side
//! by side into a buffer, which is shuffled together with a share of the kept states.

use std::ops::{ControlFlow, Range};

use super::{
    block::{Block, Format},
    bytes,
};
use crate::{
    Control, Result,
    math::{
        moments::Precision,
        parallel::in_parallel,
        random::Stream,
        simd::{LANES, Lanes},
    },
    reservoir::{Segmentation, Segments, Weights, cpu::State},
};

/// The most groups of segments that run at once.
pub(super) const WAVE: usize = 32;
const STEPS_BETWEEN_PAUSES: usize = 128;

/// What makes the states, and how they are handed out.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub weights: &'a Weights,
    pub warm_up: usize,
    /// In blocks.
    pub batch: usize,
    pub control: &'a dyn Control,
}

pub(super) struct States<'a> {
    source: Source<'a>,
    format: Format,
    /// The steps in each group.
    length: usize,
    /// Groups that will be kept once they are made, and groups that never are.
    unmade: Vec<Segments>,
    remade: Vec<Segments>,
    kept: Vec<Block>,
}

impl<'a> States<'a> {
    pub(super) fn new(source: Source<'a>, text: &[u8], format: Format) -> Self {
        let remade: Vec<_> =
            Segmentation::new(text, 0..text.len() - 1, source.warm_up).batches(1).collect();
        let length = remade[0].steps().end as usize;
        Self { source, format, length, unmade: vec![], remade, kept: vec![] }
    }

    pub(super) fn blocks(&self) -> usize {
        self.kept.len() + (self.unmade.len() + self.remade.len()) * self.length
    }

    pub(super) fn is_all_kept(&self) -> bool {
        self.remade.is_empty()
    }

    /// How much a unit's state varies between sixteen places in the text, as an RMS over the units.
    pub(super) fn spread(&self) -> f32 {
        let mut block = [Block::default()];
        Wave::new(self, &self.remade[..1]).fill(Format::Floats, &mut block);
        let variance = |Lanes(values): &Lanes| {
            let mean = values.iter().sum::<f32>() / LANES as f32;
            values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / LANES as f32
        };
        (block[0].lines.iter().map(variance).sum::<f32>() / self.source.weights.units() as f32)
            .sqrt()
    }

    /// Returns how many blocks it will keep.
    pub(super) fn keep_at_most(&mut self, blocks: usize) -> usize {
        self.unmade = self.remade.split_off(self.remade.len().saturating_sub(blocks / self.length));
        self.unmade.len() * self.length
    }

    /// Hands every block to `visit` once, a batch at a time, in an `order` drawn afresh if one is given.
    pub(super) async fn visit(
        &mut self,
        buffer: &mut [Block],
        mut order: Option<&mut Stream>,
        mut visit: impl FnMut(&[&Block]) -> ControlFlow<()>,
    ) -> Result<()> {
        self.make_kept().await?;
        if let Some(order) = &mut order {
            shuffle(&mut self.kept, order);
            shuffle(&mut self.remade, order);
        }
        let mut serve = async |kept: &[Block], fresh: &[Block]| -> Result<ControlFlow<()>> {
            let mut blocks: Vec<&Block> =
                kept.iter().chain(fresh).filter(|b| b.filled > 0).collect();
            order.iter_mut().for_each(|order| shuffle(&mut blocks, order));
            let size = self.source.batch;
            for batch in parts(blocks.len(), ((blocks.len() + size / 2) / size).max(1))
                .filter(|part| !part.is_empty())
            {
                self.source.control.pause().await?;
                if visit(&blocks[batch]).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        if self.remade.is_empty() {
            return serve(&self.kept, &[]).await.map(drop);
        }

        let (mut kept, mut to_make) = (&self.kept[..], self.remade.len() * self.length);
        for groups in even_parts(self.remade.len(), WAVE) {
            let mut wave = Wave::new(self, &self.remade[groups.clone()]);
            for steps in even_parts(self.length, buffer.len() / groups.len()) {
                let fresh = &mut buffer[..steps.len() * groups.len()];
                wave.fill(self.format, fresh);
                let (share, rest) = kept.split_at(portion(kept.len(), fresh.len(), to_make));
                (kept, to_make) = (rest, to_make - fresh.len());
                if serve(share, fresh).await?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    async fn make_kept(&mut self) -> Result<()> {
        self.kept.reserve_exact(self.unmade.len() * self.length);
        for groups in std::mem::take(&mut self.unmade).chunks(WAVE) {
            let mut wave = Wave::new(self, groups);
            for steps in even_parts(self.length, STEPS_BETWEEN_PAUSES) {
                self.source.control.pause().await?;
                let made = self.kept.len();
                self.kept.resize(made + steps.len() * groups.len(), Block::default());
                wave.fill(self.format, &mut self.kept[made..]);
            }
        }
        Ok(())
    }
}

/// Groups of segments, each as far as it has been read.
struct Wave<'a>(Vec<(State<'a>, &'a Segments, isize)>);

impl<'a> Wave<'a> {
    fn new(states: &States<'a>, groups: &'a [Segments]) -> Self {
        let precision = match states.format {
            Format::Bytes => Precision::Fixed,
            Format::Floats => Precision::Double,
        };
        let start = || State::new(states.source.weights).with_precision(precision);
        Self(groups.iter().map(|group| (start(), group, group.steps().start)).collect())
    }

    /// Moves each group on by its share of the blocks.
    fn fill(&mut self, format: Format, blocks: &mut [Block]) {
        let shares = blocks.chunks_mut(blocks.len() / self.0.len());
        in_parallel(self.0.iter_mut().zip(shares), |((state, segments, step), blocks)| {
            (*step..0).for_each(|step| state.read(segments.symbols_at(0, step)));
            *step = 0.max(*step);
            for block in blocks {
                state.read(segments.symbols_at(0, *step));
                match format {
                    Format::Bytes => bytes::pack(state.features(), &mut block.lines),
                    Format::Floats => state.features().clone_into(&mut block.lines),
                }
                block.filled = segments.filled(0, *step as usize) as u8;
                *step += 1;
                block.next = segments.symbols_at(0, *step);
            }
        });
    }
}

/// `0..len` in the fewest parts of at most `most`, as nearly equal as they can be.
fn even_parts(len: usize, max: usize) -> impl Iterator<Item = Range<usize>> {
    parts(len, len.div_ceil(max))
}

fn parts(len: usize, count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).map(move |part| portion(len, part, count)..portion(len, part + 1, count))
}

/// `whole · part / parts`, whose product may not fit a 32-bit `usize`.
fn portion(whole: usize, part: usize, parts: usize) -> usize {
    (whole as u64 * part as u64 / parts as u64) as usize
}

fn shuffle<T>(items: &mut [T], order: &mut Stream) {
    for last in 1..items.len() {
        items.swap(last, order.below(last as u32 + 1) as usize);
    }
}
