//! The logistic readout's part of the reservoir's table.

use super::{Placement::Custom, Setting, Switch};

/// At most about this many, as in the papers' recipe: with far fewer, the epochs run out first.
const STEPS_IN_AN_EPOCH: usize = 256;

settings! {
    /// How the logistic readout is trained.
    pub struct LogisticSettings {
        /// Train the logistic readout on whitened states, and average its weights over each epoch.
        /// On a long text it needs far fewer epochs. It is not the papers' recipe.
        whitening: Switch = Switch::Off => Setting::one_of("Whitening").placed(Custom);
        /// Adam's learning rate for the logistic readout.
        learning_rate: f64 = 3e-3 => Setting::real("Learning rate", 0.0..=1000.0).placed(Custom);
        /// Characters in each of the logistic readout's steps. With 0 it suits the length of the
        /// training text, from 16 up to the papers' 8,192.
        batch: u32 = 0 => Setting::whole("Batch", 0..=1 << 20).placed(Custom);
        /// Train the logistic readout for at most this many epochs.
        epochs: u32 = 20 => Setting::whole("Epochs", 1..=10_000).placed(Custom);
        /// Stop the logistic readout after this many epochs without gain.
        patience: u32 = 3 => Setting::whole("Patience", 1..=10_000).placed(Custom);
        /// Megabytes for the logistic fit, or for retrieval's stored states. The fit makes the states
        /// that it has no room for again in each epoch.
        memory: u32 = 2000 => Setting::whole("Memory", 1..=Self::MAX_MEGABYTES).placed(Custom);
        /// How the logistic fit keeps its states. With auto they are rounded to bytes where that
        /// does not show in the result.
        state_format: StateFormat = StateFormat::Auto
            => Setting::one_of("State format").placed(Custom);
    }
}

choices! {
    /// How the logistic fit keeps its states.
    pub enum StateFormat {
        Auto = "auto": "Bytes, where that does not show",
        F32 = "f32": "32-bit floats",
    }
}

impl LogisticSettings {
    pub(crate) const MAX_MEGABYTES: u32 =
        if cfg!(target_family = "wasm") { 2000 } else { 1_000_000 };

    /// The characters in a step, when there are this many to train on.
    pub fn batch_for(&self, characters: usize) -> usize {
        match self.batch {
            0 => (characters / STEPS_IN_AN_EPOCH).next_power_of_two().clamp(16, 8192),
            given => given as usize,
        }
    }
}
