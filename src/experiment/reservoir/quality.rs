//! How much care a run takes.

use crate::{
    readout::{depth::LAGS, projection},
    reservoir::Segmentation,
    settings::ReservoirSettings,
};

/// How much care a run takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quality {
    /// A few thousand characters and a short warm-up: something to show while a slider moves.
    Estimate,
    /// All that the settings ask for.
    Settled,
}

impl Quality {
    /// The settings that are really used.
    pub(super) fn settings(self, asked: &ReservoirSettings, units: u32) -> ReservoirSettings {
        let mut settings = asked.clone();
        if self == Self::Estimate {
            let text = &mut settings.text;
            text.train_chars = text.train_chars.min((8 * units).max(4000));
            text.valid_chars =
                text.valid_chars.min((4 * units).max(projection::MIN_CHARACTERS as u32));
            text.test_chars = 0;
        }
        settings
    }

    pub(super) fn warm_up(self, leak: f64) -> usize {
        let whole = Segmentation::warm_up_for(leak);
        if self == Self::Estimate { (whole / 10).max(LAGS) } else { whole }
    }

    /// How many steps each of 16 far-apart segments is interfered with.
    pub(super) fn probing_steps(self) -> usize {
        if self == Self::Estimate { 16 } else { 256 }
    }

    /// How many scored samples a fit's precision must suit. An estimate's own noise is far above
    /// what rounding adds, so it never pays for f64 on account of its short text.
    pub(super) fn scored(self, samples: usize) -> usize {
        if self == Self::Estimate { usize::MAX } else { samples }
    }
}
