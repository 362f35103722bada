//! The scoreboard's table and presets. Its defaults are a budget that suits a browser.

use super::{Placement::Main, Preset, Setting, Settings, Switch, TextSettings};

settings! {
    /// The sizes at which the models meet, and how long those that learn are trained.
    pub struct ScoreboardSettings {
        /// Units in the largest reservoir. Two more have a half and a quarter as many, and each meets
        /// the transformer that is nearest its readout in parameters.
        units: u32 = 512 => Setting::whole("Units", 128..=4096)
            .stops([128, 256, 384, 512, 768, 1024, 1536, 2048])
            .placed(Main);
        /// Train each transformer for at most this many steps.
        steps: u32 = 1500 => Setting::whole("Transformer steps", 1..=10_000_000)
            .stops([250, 500, 1000, 1500, 3000, 6000, 12_000, 30_000])
            .placed(Main);
        /// Train each logistic readout for at most this many passes over the text.
        epochs: u32 = 8 => Setting::whole("Readout epochs", 1..=10_000)
            .stops([2, 4, 8, 12, 20, 40])
            .placed(Main);
        /// Characters that a transformer sees at once.
        context: u32 = 32 => Setting::whole("Context", 1..=512).stops([16, 32, 64, 128, 256]);
        /// Random crops of the training text in each of a transformer's steps.
        batch: u32 = 32 => Setting::whole("Transformer batch", 1..=4096).stops([8, 16, 32, 64, 128]);
        /// The transformers' learning rate.
        learning_rate: f64 = 5e-3 => Setting::real("Transformer rate", 0.0..=1000.0)
            .stops([3e-4, 1e-3, 3e-3, 5e-3, 1e-2, 3e-2, 0.1]);
        /// Characters in each of a logistic readout's steps.
        readout_batch: u32 = 2048 => Setting::whole("Readout batch", 16..=8192)
            .stops([256, 512, 1024, 2048, 4096, 8192]);
        /// Train the logistic readouts on whitened states, which takes fewer epochs. The papers do not.
        whitening: Switch = Switch::On => Setting::one_of("Whitening");
        /// Seed of every random weight, and of the order of training.
        seed: u32 = 0 => Setting::seed();
    }
    include text: TextSettings;
}

const BUDGETS: Option<&str> = Some("Budget");

impl Settings for ScoreboardSettings {
    const COMMAND: &'static str = "scoreboard";
    const PRESETS: &'static [Preset] = &[
        Preset {
            name: "paper",
            label: "The papers' sizes, recipes, budget and corpus",
            group: None,
            changes: "units=2048&steps=30000&epochs=20&context=128&batch=64&learning-rate=0.001\
                      &readout-batch=8192&whitening=off&corpus=text8&corpus-hash=\
                      &train-chars=2000000&valid-chars=500000&test-chars=500000",
        },
        Preset {
            name: "small",
            label: "Small and quick",
            group: BUDGETS,
            changes: "units=256&steps=500&epochs=4",
        },
        Preset {
            name: "usual",
            label: "Usual",
            group: BUDGETS,
            changes: "units=512&steps=1500&epochs=8",
        },
        Preset {
            name: "large",
            label: "Larger and slower",
            group: BUDGETS,
            changes: "units=1024&steps=6000&epochs=12",
        },
    ];
}
