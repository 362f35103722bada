//! The reservoir experiment's table and presets.

use super::{
    Conflict, LogisticSettings, PhiMeasure, Placement::Main, Preset, Setting, Settings, Switch,
    TextSettings,
};
use crate::wording::grouped;

const MAX_UNITS: u32 = if cfg!(target_family = "wasm") { 4096 } else { 16_384 };
/// Mean-field coupling holds units × block width weights.
const MAX_COUPLING_WEIGHTS: u32 = 1 << 24;

settings! {
    /// A reservoir, the text that drives it, and what is measured.
    pub struct ReservoirSettings {
        /// Strength of the attention channel: the newest state attends over the last 32.
        attention_gain: f64 = 0.0
            => Setting::real("Attention gain", 0.0..=10.0).twentieths(0.0..=2.0).placed(Main);
        /// Strength of the quadratic channel: the pairwise products of 32 units, fed back to all.
        quadratic_gain: f64 = 0.0
            => Setting::real("Quadratic gain", 0.0..=10.0).twentieths(0.0..=2.0).placed(Main);
        /// Spectral radius of the recurrent weights: how strongly the past echoes.
        rho: f64 = 0.95
            => Setting::real("Spectral radius ρ", 0.0..=10.0).twentieths(0.0..=2.0).placed(Main);
        /// Number of units in the reservoir.
        units: u32 = 256 => Setting::whole("Units", 1..=MAX_UNITS)
            .stops([16, 32, 64, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096])
            .placed(Main);
        /// Number of equal blocks that the reservoir is cut into, with no weights between them.
        blocks: u32 = 1 => Setting::whole("Blocks", 1..=MAX_UNITS)
            .stops([1, 2, 4, 8, 16, 32, 64, 128, 256])
            .placed(Main);
        /// How blocks relate: all at ρ, at radii spread around ρ, or each fed the blocks' mean state.
        /// With one block the three are the same.
        variant: Variant = Variant::Plain
            => Setting::one_of("Block variant");
        /// Share of each unit's state that a step replaces.
        leak: f64 = 1.0 => Setting::real("Leak", 0.01..=1.0).twentieths(0.05..=1.0);
        /// Size of the input weights.
        input_scale: f64 = 1.0 => Setting::real("Input scale", 0.0..=1000.0)
            .stops([0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0]);
        /// Size of the biases.
        bias_scale: f64 = 0.2 => Setting::real("Bias scale", 0.0..=1000.0).twentieths(0.0..=2.0);
        /// Recurrent weights into each unit, at most a block's width.
        fan_in: u32 = 10 => Setting::whole("Fan-in", 1..=256).stops([1, 2, 3, 5, 10, 20, 40]);
        /// Ridge penalty of the next-character readout, added to the summed Gram matrix.
        lambda: f64 = 0.01 => Setting::real("Ridge penalty λ", 0.0..=1e9)
            .stops([1e-6, 1e-4, 0.01, 1.0, 10.0, 100.0, 1e3, 1e4]);
        /// Seed of every random weight.
        seed: u32 = 0 => Setting::seed();
        /// Which Φ. The Φ paper's is stochastic interaction, which also counts noise that the parts
        /// merely share.
        phi_measure: PhiMeasure = PhiMeasure::StochasticInteraction => Setting::one_of("Φ measure").placed(Main);
        /// Where Φ cuts: between halves of one projection of all units, as the Φ paper does; between
        /// halves of the units; or at the weakest cut between eight runs of units.
        cut: ReservoirCut = ReservoirCut::Projected
            => Setting::one_of("Cut").placed(Main);
        /// Search by Φ for each dimension of the smaller part. Raw Φ favours a lopsided cut.
        normalize: Switch = Switch::Off => Setting::one_of("Normalize");
        /// Dimensions that the state is projected to for Φ. With 0 they are half the units, and at
        /// most 100.
        phi_dimensions: u32 = 0 => Setting::whole("Φ dimensions", 0..=128);
        /// What to measure: next-character prediction, decode depth, Φ, prediction by a trained
        /// (logistic) readout and by looking up stored states, and every measure of Φ at once.
        measure: Vec<Measure> = vec![Measure::Ridge, Measure::Depth, Measure::Phi]
            => Setting::some_of("Measure");
        /// Where to compute. With auto, a real GPU is taken for jobs big enough to gain from it.
        backend: BackendChoice = BackendChoice::Auto
            => Setting::one_of("Back end");
    }
    include logistic: LogisticSettings;
    include text: TextSettings;
}

choices! {
    /// How a reservoir's blocks relate.
    pub enum Variant {
        Plain = "plain": "All at the same radius",
        Heterogeneous = "heterogeneous": "At radii spread around ρ",
        MeanField = "mean-field": "Each fed the blocks' mean state",
    }

    /// What can be measured of a reservoir.
    pub enum Measure {
        Ridge = "ridge": "Prediction",
        Depth = "depth": "Memory",
        Phi = "phi": "Φ",
        Logistic = "logistic": "Prediction, trained readout",
        Retrieval = "retrieval": "Prediction with retrieval",
        Anatomy = "anatomy": "All five measures of Φ",
    }

    /// Where a reservoir is cut for its Φ.
    pub enum ReservoirCut {
        Projected = "projected": "Halves of a random projection",
        Units = "units": "Halves of the units",
        Searched = "searched": "The weakest cut",
    }

    /// Where a reservoir is computed.
    pub enum BackendChoice {
        Auto = "auto": "Whichever suits the job",
        Cpu = "cpu": "The CPU",
        Gpu = "gpu": "The GPU",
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
        let Self { units, blocks, .. } = *self;
        let message = if !units.is_multiple_of(blocks) {
            let fewer = (1..blocks).rev().find(|&count| units.is_multiple_of(count)).unwrap_or(1);
            let more = (blocks..=units).find(|&count| units.is_multiple_of(count));
            let or_more = more.map_or(String::new(), |more| format!(" or {more}"));
            format!(
                "blocks must divide units: {blocks} does not divide {units}; try {fewer}{or_more}"
            )
        } else if self.is_coupled() && units * (units / blocks) > MAX_COUPLING_WEIGHTS {
            format!(
                "blocks must be at most {} units wide for mean-field coupling of {} units, not {}",
                grouped((MAX_COUPLING_WEIGHTS / units) as usize),
                grouped(units as usize),
                grouped((units / blocks) as usize),
            )
        } else {
            return None;
        };
        Some(Conflict { setting: "blocks", message })
    }
}

impl ReservoirSettings {
    /// Whether the blocks exchange their mean state.
    pub fn is_coupled(&self) -> bool {
        self.variant == Variant::MeanField && self.blocks > 1
    }
}
