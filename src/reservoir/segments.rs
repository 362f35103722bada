//! Text cut into segments that run side by side, each warmed up on the characters before it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::math::simd::{LANES, Lanes};

/// Segments are about this many times as long as their warm-up.
const LENGTH_TO_WARM_UP: usize = 10;

/// How a stretch of text is cut. It depends on the stretch and the warm-up alone, so the same
/// states are seen whatever the threads or the back end.
#[derive(Debug, Clone)]
pub(crate) struct Segmentation<'a> {
    text: &'a [u8],
    range: Range<usize>,
    warm_up: usize,
    length: usize,
}

impl<'a> Segmentation<'a> {
    /// How many characters a reservoir reads before its states are used.
    pub(crate) fn warm_up_for(leak: f64) -> usize {
        ((25.0 / leak).ceil() as usize).max(200)
    }

    /// The text is read as a ring: the first segment warms up on its end.
    pub(crate) fn new(text: &'a [u8], range: Range<usize>, warm_up: usize) -> Self {
        let groups = range.len().div_ceil(LANES * LENGTH_TO_WARM_UP * warm_up.max(200));
        // An even number shares out better among cores.
        let groups = if groups > 1 { groups.next_multiple_of(2) } else { 1 };
        let length = range.len().div_ceil(LANES * groups).max(1);
        Self { text, range, warm_up, length }
    }

    /// The segments in order, at most `groups` × 16 at a time.
    pub(crate) fn batches(&self, groups: usize) -> impl Iterator<Item = Segments> + use<'a> {
        let Self { text, warm_up, length, .. } = *self;
        let (end, stride) = (self.range.end, groups * LANES * length);
        self.range.clone().step_by(stride).map(move |start| {
            let characters = stride.min(end - start);
            let span = warm_up + characters.next_multiple_of(LANES * length) + 1;
            let mut from = (start + text.len() - warm_up % text.len()) % text.len();
            let mut symbols = Vec::with_capacity(span);
            while symbols.len() < span {
                symbols.extend(text[from..].iter().take(span - symbols.len()));
                from = 0;
            }
            Segments { symbols, warm_up, length, characters }
        })
    }
}

/// Consecutive segments, in groups of 16. Step 0 is a segment's first character after its warm-up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Segments {
    /// The first warm-up, every segment, and one symbol more.
    pub(super) symbols: Vec<u8>,
    pub(super) warm_up: usize,
    pub(super) length: usize,
    /// How many positions count. The rest only pad the last group.
    pub(super) characters: usize,
}

impl Segments {
    pub(crate) fn groups(&self) -> usize {
        self.characters.div_ceil(LANES * self.length)
    }

    /// Steps in each segment, after its warm-up.
    #[cfg(test)]
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    pub(crate) fn characters(&self) -> usize {
        self.characters
    }

    /// The steps that each segment takes, from the start of its warm-up.
    pub(crate) fn steps(&self) -> Range<isize> {
        -(self.warm_up as isize)..self.length as isize
    }

    /// The symbol that each segment of a group reads at `step`, which is negative in the warm-up.
    pub(crate) fn symbols_at(&self, group: usize, step: isize) -> [u8; LANES] {
        let first = (group * LANES * self.length + self.warm_up).strict_add_signed(step);
        std::array::from_fn(|lane| self.symbols[first + lane * self.length])
    }

    /// How many of a group's segments count at `step`. They come first, and the rest is padding.
    pub(crate) fn filled(&self, group: usize, step: usize) -> usize {
        let first = group * LANES * self.length + step;
        self.characters.saturating_sub(first).div_ceil(self.length).min(LANES)
    }

    /// 1 for each segment whose state at `step` counts, and 0 for padding.
    pub(crate) fn mask(&self, group: usize, step: usize) -> Lanes {
        let filled = self.filled(group, step);
        Lanes(std::array::from_fn(|lane| f32::from(lane < filled)))
    }
}
