//! The logistic readout's part of the reservoir's table.

use serde::{Deserialize, Serialize};

use super::{Placement::Custom, Setting};

const MAX_MEGABYTES: u32 = if cfg!(target_family = "wasm") { 2000 } else { 1_000_000 };

settings! {
    /// How the logistic readout is trained.
    pub struct LogisticSettings {
        /// Train the logistic readout on whitened states, and average its weights over each epoch.
        /// On a long text it needs far fewer epochs. It is not the papers' recipe.
        whitening: Switch = Switch::Off => Setting::one_of("Whitening", &["off", "on"]).placed(Custom);
        /// Adam's learning rate for the logistic readout.
        learning_rate: f64 = 3e-3 => Setting::real("Learning rate", 0.0..=1000.0).placed(Custom);
        /// Characters in each of the logistic readout's steps.
        batch: u32 = 8192 => Setting::whole("Batch", 16..=1 << 20).placed(Custom);
        /// Train the logistic readout for at most this many epochs.
        epochs: u32 = 20 => Setting::whole("Epochs", 1..=10_000).placed(Custom);
        /// Stop the logistic readout after this many epochs without gain.
        patience: u32 = 3 => Setting::whole("Patience", 1..=10_000).placed(Custom);
        /// Megabytes for the logistic fit, or for retrieval's stored states. The fit makes the states
        /// that it has no room for again in each epoch.
        memory: u32 = 2000 => Setting::whole("Memory", 1..=MAX_MEGABYTES).placed(Custom);
        /// How the logistic fit keeps its states. With auto they are rounded to bytes where that
        /// does not show in the result.
        state_format: StateFormat = StateFormat::Auto
            => Setting::one_of("State format", &["auto", "f32"]).placed(Custom);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum StateFormat {
    Auto,
    F32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    Off,
    On,
}
