//! How a trained model goes on with a prompt.

use super::{Placement::Main, Setting, Settings};

const MAX_CHARACTERS: u32 = if cfg!(target_family = "wasm") { 1000 } else { 1_000_000 };

settings! {
    /// How much a model writes, and how boldly.
    pub struct WritingSettings {
        /// At 1 the model draws each character with its own probabilities. Lower is safer, and 0
        /// always takes the likeliest.
        temperature: f64 = 0.8
            => Setting::real("Temperature", 0.0..=100.0).twentieths(0.0..=2.0).placed(Main);
        /// Characters to write.
        length: u32 = 200 => Setting::whole("Length", 0..=MAX_CHARACTERS);
        /// Seed of the draws.
        seed: u32 = 0 => Setting::seed();
    }
}

impl Settings for WritingSettings {
    const COMMAND: &'static str = "continue";
}
