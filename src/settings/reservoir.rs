//! The reservoir experiment's table and presets.

use super::{Conflict, LogisticSettings, NetworkSettings, Preset, Setting, Settings, TextSettings};

network_settings! {
    defaults { rho: 0.95, input_scale: 1.0, phi_dimensions: 0 }
    /// A reservoir, the text that drives it, and what is measured.
    pub struct ReservoirSettings {
        /// Ridge penalty of the next-character readout, added to the summed Gram matrix.
        lambda: f64 = 0.01 => Setting::real("Ridge penalty λ", 0.0..=1e9)
            .stops([1e-6, 1e-4, 0.01, 1.0, 10.0, 100.0, 1e3, 1e4]);
        /// What to measure: next-character prediction, decode depth, the Φ paper's proxy, causal
        /// integration, the Lyapunov exponent, prediction by a trained (logistic) readout and by
        /// looking up stored states, and every measure of Φ at once.
        measure: Vec<Measure> =
            vec![Measure::Ridge, Measure::Depth, Measure::Phi, Measure::Causal, Measure::Lyapunov]
            => Setting::some_of("Measure");
    }
    include logistic: LogisticSettings;
    include text: TextSettings;
}

choices! {
    /// What can be measured of a reservoir.
    pub enum Measure {
        Ridge = "ridge": "Prediction",
        Depth = "depth": "Memory",
        Phi = "phi": "The paper's Φ proxy",
        Causal = "causal": "Causal integration",
        Lyapunov = "lyapunov": "Lyapunov exponent",
        Logistic = "logistic": "Prediction, trained readout",
        Retrieval = "retrieval": "Prediction with retrieval",
        Anatomy = "anatomy": "All five measures of Φ",
    }
}

/// A cell of a paper's table. It names all that the papers vary, so that cells do not pile up.
macro_rules! cell {
    ($group:expr, $name:literal, $label:literal, $attention:literal, $quadratic:literal,
     $blocks:literal, $variant:literal) => {
        Preset {
            name: $name,
            label: $label,
            group: Some($group),
            changes: concat!(
                "attention-gain=",
                $attention,
                "&quadratic-gain=",
                $quadratic,
                "&rho=0.95&blocks=",
                $blocks,
                "&variant=",
                $variant
            ),
        }
    };
}

const GAINS: &str = "The Φ paper";
const BLOCKS: &str = "The fragmentation paper";

impl Settings for ReservoirSettings {
    const COMMAND: &'static str = "reservoir";
    const PRESETS: &'static [Preset] = &[
        Preset {
            name: "paper",
            label: "The papers' size, batch, budget and corpus",
            group: None,
            changes: "units=1024&batch=8192&corpus=text8&corpus-hash=\
                      &train-chars=2000000&valid-chars=500000&test-chars=500000",
        },
        cell!(GAINS, "plain", "Plain reservoir", 0, 0, 1, "plain"),
        cell!(GAINS, "quadratic-0.5", "Quadratic gain 0.5", 0, 0.5, 1, "plain"),
        cell!(GAINS, "quadratic-1", "Quadratic gain 1", 0, 1, 1, "plain"),
        cell!(GAINS, "quadratic-2", "Quadratic gain 2", 0, 2, 1, "plain"),
        cell!(GAINS, "attention", "Attention gain 1", 1, 0, 1, "plain"),
        cell!(GAINS, "both", "Both gains 1", 1, 1, 1, "plain"),
        cell!(BLOCKS, "blocks-4", "4 blocks", 0, 0, 4, "plain"),
        cell!(BLOCKS, "blocks-16", "16 blocks", 0, 0, 16, "plain"),
        cell!(BLOCKS, "blocks-64", "64 blocks", 0, 0, 64, "plain"),
        cell!(BLOCKS, "mean-field-16", "16 blocks, mean-field", 0, 0, 16, "mean-field"),
        cell!(BLOCKS, "mean-field-64", "64 blocks, mean-field", 0, 0, 64, "mean-field"),
        cell!(BLOCKS, "heterogeneous-16", "16 blocks, heterogeneous", 0, 0, 16, "heterogeneous"),
    ];

    fn conflict(&self) -> Option<Conflict> {
        NetworkSettings::of(self).conflict()
    }
}
