//! How the memory setting is shared out.

use super::{
    block::{Block, Format},
    states::{States, WAVE},
};
use crate::{
    Error, Result,
    math::simd::LANES,
    settings::{LogisticSettings, Switch},
    wording::grouped,
};

/// Left for the allocator's slack and the rest of the process.
const SPARE_SHARE: f64 = 0.03;
/// The shuffle buffer takes this many batches, if there is room.
const BUFFERED_BATCHES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    units: usize,
    /// In blocks.
    batch: usize,
    /// What is left for the states.
    bytes: f64,
    /// What the fit takes beside them.
    working: f64,
}

impl Budget {
    /// Refuses a budget that cannot hold one batch and the working space.
    pub(crate) fn new(
        settings: &LogisticSettings,
        units: usize,
        train_characters: usize,
    ) -> Result<Self> {
        let characters = settings.batch_for(train_characters);
        let batch = characters.div_ceil(LANES);
        let square = if settings.whitening == Switch::On { (units as f64).powi(2) } else { 0.0 };
        // Reservoirs side by side with their attention windows; gradients and weights; the whitening maps.
        let working = (WAVE * (320 * units + 420_000) + 4200 * units) as f64 + 4.0 * square;
        // The maps are made from three matrices in f64, before there are any states.
        let states = batch.max(WAVE) as f64 * Format::Floats.block_bytes(units) as f64;
        let needed = ((working + states.max(20.0 * square)) / (1.0 - SPARE_SHARE) / 1e6).ceil();
        if f64::from(settings.memory) < needed {
            let [needed, units, batch] = [needed as usize, units, characters].map(grouped);
            let whitened = if square > 0.0 { ", whitened" } else { "" };
            return Err(Error::Input(format!(
                "memory must be at least {needed} MB for {units} units in batches of {batch}{whitened}, not {}",
                settings.memory
            )));
        }
        let bytes = f64::from(settings.memory) * 1e6 * (1.0 - SPARE_SHARE) - working;
        Ok(Self { units, batch, bytes, working })
    }

    /// About how many bytes a fit on so many characters takes, if it can keep its states as bytes.
    pub(crate) fn peak_bytes(self, characters: usize) -> f64 {
        let states = (characters / LANES) as f64 * Format::Bytes.block_bytes(self.units) as f64;
        self.working + states.min(self.bytes)
    }

    /// The blocks in a batch.
    pub(super) fn batch(self) -> usize {
        self.batch
    }

    /// Gives each text in turn what room is left, and returns the buffer for the states that get none.
    pub(super) fn share(self, format: Format, texts: [&mut States; 2]) -> Vec<Block> {
        let mut room = (self.bytes / format.block_bytes(self.units) as f64) as usize;
        let all_fit = texts.iter().map(|text| text.blocks()).sum::<usize>() <= room;
        let wanted = (BUFFERED_BATCHES * self.batch).max(128 * WAVE);
        let buffer = if all_fit { 0 } else { room.min(wanted) };
        room -= buffer;
        for text in texts {
            room -= text.keep_at_most(room);
        }
        vec![Block::default(); buffer]
    }
}
