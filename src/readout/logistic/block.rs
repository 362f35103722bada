//! How states and weights are laid out for the kernels.

use crate::{
    corpus::SYMBOLS,
    math::simd::{LANES, Lanes},
};

/// Weights and their gradients are `[feature][class]`, with the symbols padded to this many classes.
pub(super) const CLASSES: usize = SYMBOLS.next_power_of_two();

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Bytes,
    Floats,
}

impl Format {
    pub(super) fn bits(self) -> u32 {
        if self == Self::Bytes { 8 } else { 32 }
    }

    /// What a [`Block`] takes, with its allocation's padding and its places in the shuffled lists.
    pub(super) fn block_bytes(self, units: usize) -> usize {
        let lines = (units + 1).div_ceil(32 / self.bits() as usize);
        (lines + 3) * size_of::<Lanes>()
    }
}

/// One step of sixteen segments. They lie far apart in the text, so it is blocks that are shuffled.
#[derive(Debug, Clone, Default)]
pub(super) struct Block {
    /// [h; 1], as it is or as `bytes::pack` leaves it.
    pub lines: Vec<Lanes>,
    pub next: [u8; LANES],
    /// How many lanes hold text. The others only pad the last segments.
    pub filled: u8,
}

impl Block {
    /// The symbol to predict in each lane that counts.
    pub(super) fn next(&self) -> &[u8] {
        &self.next[..self.filled.into()]
    }

    #[cfg(test)]
    pub(super) fn for_test(lines: Vec<Lanes>, filled: u8) -> Self {
        Self { lines, next: std::array::from_fn(|lane| (lane * 3 % 26) as u8), filled }
    }
}
