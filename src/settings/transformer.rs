//! The transformer experiment's table and presets.

use super::{Conflict, Preset, Setting, Settings, TextSettings};

settings! {
    /// A transformer, how it is trained, and on what text.
    pub struct TransformerSettings {
        /// Width of the residual stream, a multiple of the heads.
        width: u32 = 20 => Setting::whole("Width", 1..=Self::MAX_WIDTH);
        /// Instead of the width given, take the one whose parameter count is nearest the readout's
        /// of a reservoir with this many units. With 0 the width stands.
        match_units: u32 = 0 => Setting::whole("Match units", 0..=16_384);
        /// Number of blocks.
        layers: u32 = 2 => Setting::whole("Layers", 1..=8);
        /// Attention heads in each block.
        heads: u32 = 2 => Setting::whole("Heads", 1..=8);
        /// Characters that the model sees at once.
        context: u32 = 128 => Setting::whole("Context", 1..=512);
        /// Train for at most this many steps.
        steps: u32 = 1000 => Setting::whole("Steps", 1..=10_000_000);
        /// Random crops of the training text in each step.
        batch: u32 = 64 => Setting::whole("Batch", 1..=4096);
        /// AdamW's learning rate.
        learning_rate: f64 = 1e-3 => Setting::real("Learning rate", 0.0..=1000.0);
        /// AdamW's weight decay.
        weight_decay: f64 = 0.01 => Setting::real("Weight decay", 0.0..=1.0);
        /// Steps between validations. The weights of the best validation are the ones kept.
        validate_every: u32 = 500 => Setting::whole("Validate every", 1..=10_000_000);
        /// Stop after this many validations without gain.
        patience: u32 = 10 => Setting::whole("Patience", 1..=1000);
        /// Seed of the first weights and of the crops.
        seed: u32 = 0 => Setting::seed();
    }
    include text: TextSettings;
}

impl TransformerSettings {
    pub(crate) const MAX_WIDTH: u32 = 256;
}

impl Settings for TransformerSettings {
    const COMMAND: &'static str = "transformer";
    const PRESETS: &'static [Preset] = &[Preset {
        name: "paper",
        label: "The paper's middle size, its steps, budget and corpus",
        group: None,
        changes: "width=30&match-units=0&steps=30000&corpus=text8&corpus-hash=\
                  &train-chars=2000000&valid-chars=500000&test-chars=500000",
    }];

    fn conflict(&self) -> Option<Conflict> {
        let Self { width, heads, match_units, .. } = *self;
        (match_units == 0 && !width.is_multiple_of(heads)).then(|| Conflict {
            setting: if heads == Self::default().heads { "width" } else { "heads" },
            message: format!(
                "heads must divide width: {heads} does not divide {width}; try width {}",
                width.next_multiple_of(heads).min(Self::MAX_WIDTH / heads * heads)
            ),
        })
    }
}
