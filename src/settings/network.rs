//! The rows that describe a reservoir, whatever drives it.

use super::{Conflict, Setting, Switch, Table};
use crate::wording::grouped;

pub(crate) const MAX_UNITS: u32 = if cfg!(target_family = "wasm") { 4096 } else { 16_384 };
/// Mean-field coupling holds units × block width weights.
const MAX_COUPLING_WEIGHTS: u32 = 1 << 24;

/// `settings!` with a reservoir's rows first. They are fields of the struct itself, and a few of
/// their defaults depend on what drives it.
macro_rules! network_settings {
    (
        defaults { rho: $rho:expr, input_scale: $input_scale:expr, phi_dimensions: $dimensions:expr }
        $(#[$attribute:meta])*
        pub struct $name:ident { $($own:tt)* }
        $($includes:tt)*
    ) => { settings! {
        $(#[$attribute])*
        pub struct $name {
            /// Strength of the attention channel: the newest state attends over the last 32.
            attention_gain: f64 = 0.0
                => Setting::real("Attention gain", 0.0..=10.0).twentieths(0.0..=2.0).main();
            /// Strength of the quadratic channel: the pairwise products of 32 units, fed back to all.
            quadratic_gain: f64 = 0.0
                => Setting::real("Quadratic gain", 0.0..=10.0).twentieths(0.0..=2.0).main();
            /// Spectral radius of the recurrent weights: how strongly the past echoes.
            rho: f64 = $rho => Setting::real("Spectral radius ρ", 0.0..=10.0)
                .twentieths(0.0..=3.0).main().overruled_by("scale-weights");
            /// Size of the input weights.
            input_scale: f64 = $input_scale => Setting::real("Input scale", 0.0..=1000.0)
                .stops([0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0]).main();
            /// Number of units in the reservoir.
            units: u32 = 256 => Setting::whole("Units", 1..=$crate::settings::MAX_UNITS)
                .stops([16, 32, 64, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096])
                .main().overruled_by("weights");
            /// Number of equal blocks that the reservoir is cut into, with no weights between them.
            blocks: u32 = 1 => Setting::whole("Blocks", 1..=$crate::settings::MAX_UNITS)
                .stops([1, 2, 4, 8, 16, 32, 64, 128, 256]).main();
            /// Which units each unit reads, within its block: any, its neighbours on a ring, those
            /// with a few far ones among them, or mostly those of its own module.
            topology: $crate::settings::Topology = $crate::settings::Topology::Random
                => Setting::one_of("Topology").main().overruled_by("weights");
            /// In a small world or in modules, the share of the wires that go far.
            rewiring: f64 = 0.1 => Setting::real("Share of far wires", 0.0..=1.0)
                .twentieths(0.0..=1.0).overruled_by("weights");
            /// In the modular topology, the number of modules.
            modules: u32 = 4 => Setting::whole("Modules", 2..=$crate::settings::MAX_UNITS)
                .stops([2, 3, 4, 6, 8, 16]).overruled_by("weights");
            /// Your own recurrent weights in place of drawn ones: a square matrix as CSV or .npy, whose
            /// row i holds the weights into unit i, or a list of edges as source,target,weight.
            weights: String = String::new() => Setting::input("Wiring", "weights-hash");
            /// Refuse weights whose hash does not begin like this. Results and links carry it.
            weights_hash: String = String::new() => Setting::text("Wiring hash");
            /// Whether your own weights are scaled to the spectral radius ρ, or used as they are.
            scale_weights: $crate::settings::Switch = $crate::settings::Switch::On
                => Setting::one_of("Scale your wiring to ρ").placed($crate::settings::Placement::Custom);
            /// How blocks relate: all at ρ, at radii spread around ρ, or each fed the blocks' mean state.
            /// With one block the three are the same.
            variant: $crate::settings::Variant = $crate::settings::Variant::Plain
                => Setting::one_of("Block variant");
            /// Share of each unit's state that a step replaces.
            leak: f64 = 1.0 => Setting::real("Leak", 0.01..=1.0).twentieths(0.05..=1.0);
            /// Size of the biases.
            bias_scale: f64 = 0.2 => Setting::real("Bias scale", 0.0..=1000.0).twentieths(0.0..=2.0);
            /// Recurrent weights into each unit, at most a block's width.
            fan_in: u32 = 10 => Setting::whole("Fan-in", 1..=256)
                .stops([1, 2, 3, 5, 10, 20, 40]).overruled_by("weights");
            /// Seed of every random draw.
            seed: u32 = 0 => Setting::seed();
            /// Which Φ proxy. The Φ paper's is stochastic interaction, which also counts noise that the
            /// parts merely share.
            phi_measure: $crate::settings::PhiMeasure = $crate::settings::PhiMeasure::StochasticInteraction
                => Setting::one_of("Φ measure");
            /// Where the Φ proxy cuts: between halves of one projection of all units, as the Φ paper
            /// does; between halves of the units; or at the weakest cut between eight runs of units.
            cut: $crate::settings::ReservoirCut = $crate::settings::ReservoirCut::Projected
                => Setting::one_of("Cut");
            /// Search by Φ for each dimension of the smaller part. Raw Φ favours a lopsided cut.
            normalize: $crate::settings::Switch = $crate::settings::Switch::Off => Setting::one_of("Normalize");
            /// Dimensions that the state is projected to for Φ. With 0 they are half the units, and at
            /// most 100.
            phi_dimensions: u32 = $dimensions => Setting::whole("Φ dimensions", 0..=128);
            /// Where to compute. With auto, a large job takes the GPU if that wins a short trial.
            backend: $crate::settings::BackendChoice = $crate::settings::BackendChoice::Auto
                => Setting::one_of("Back end");
            $($own)*
        }
        $($includes)*
    }};
}

network_settings! {
    defaults { rho: 0.95, input_scale: 1.0, phi_dimensions: 0 }
    /// A reservoir itself: the settings that a run on a text and a run on a signal share.
    pub struct NetworkSettings {}
}

choices! {
    /// How a reservoir's blocks relate.
    pub enum Variant {
        Plain = "plain": "All at the same radius",
        Heterogeneous = "heterogeneous": "At radii spread around ρ",
        MeanField = "mean-field": "Each fed the blocks' mean state",
    }

    /// Which units each unit reads.
    pub enum Topology {
        Random = "random": "Random",
        Ring = "ring": "A ring of neighbours",
        SmallWorld = "small-world": "A small world",
        Modular = "modular": "Modules",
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

impl NetworkSettings {
    /// Those of a table that has these rows among its own.
    pub fn of(settings: &impl Table) -> Self {
        let mut network = Self::default();
        for (name, value) in &settings.values() {
            network.assign(&name.replace('-', "_"), value);
        }
        network
    }

    /// Whether the blocks exchange their mean state.
    pub fn is_coupled(&self) -> bool {
        self.variant == Variant::MeanField && self.blocks > 1
    }

    pub(crate) fn has_channels(&self) -> bool {
        self.attention_gain > 0.0 || self.quadratic_gain > 0.0
    }

    pub(crate) fn has_own_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        let refuse = |setting, message: &str| Some(Conflict { setting, message: message.into() });
        match (self.has_own_weights(), self.scale_weights) {
            (false, Switch::On) => self.blocks_conflict(),
            (false, Switch::Off) => {
                refuse("scale-weights", "scale-weights can be off only for weights of your own")
            }
            (true, Switch::Off) if self.variant != Variant::Plain => refuse(
                "variant",
                "variant must be plain while scale-weights is off: the others scale the weights",
            ),
            // The file says how many units there are.
            (true, _) => None,
        }
    }

    pub(crate) fn blocks_conflict(&self) -> Option<Conflict> {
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
