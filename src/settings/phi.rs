//! The measures of Φ, and the table for measuring a time series.

use super::{
    Conflict,
    Placement::{Custom, Main},
    PreparationSettings, Preset, ReadingSettings, Setting, Settings, Switch,
};
use crate::wording::quoted;

choices! {
    /// A Gaussian measure of what a partition loses.
    pub enum PhiMeasure {
        /// Φ_G is the divergence from the nearest system with no influence between the parts.
        Geometric = "geometric": "Geometric Φ",
        /// Φ* is the predictive information lost by decoding as if the parts were independent.
        MismatchedDecoding = "mismatched-decoding": "Mismatched decoding, Φ*",
        /// Barrett and Seth's: the whole's predictive information less the parts'.
        WholeMinusSum = "whole-minus-sum": "Whole minus sum",
        /// How much worse the parts predict themselves apart than together.
        StochasticInteraction = "stochastic-interaction": "Stochastic interaction",
        /// Between the parts, each taken with its past and its present.
        MutualInformation = "mutual-information": "Mutual information",
    }
}

impl PhiMeasure {
    /// Its name in a result, with an ending such as `bits`.
    pub fn metric(self, ending: &str) -> String {
        format!("{}_{ending}", self.name().replace('-', "_"))
    }

    /// Whether each value takes a minimization, and not just some determinants.
    pub fn is_iterative(self) -> bool {
        matches!(self, Self::Geometric | Self::MismatchedDecoding)
    }

    /// How many times it counts the noise that parts with no dynamics merely share.
    pub fn shared_noise_count(self) -> u8 {
        match self {
            Self::Geometric | Self::MismatchedDecoding | Self::WholeMinusSum => 0,
            Self::StochasticInteraction => 1,
            Self::MutualInformation => 2,
        }
    }

    /// The least value that it can have.
    pub fn lower_bound(self) -> f64 {
        if self == Self::WholeMinusSum { f64::NEG_INFINITY } else { 0.0 }
    }
}

pub(super) const MAX_ROWS: u32 = 1_000_000_000;
const AUTO: &str = "auto";

settings! {
    /// Which time series, and how to read it.
    pub struct TableSettings {
        /// The time series: a CSV, TSV or .npy file with a column for each variable (- is standard
        /// input), pair for two simulated nodes, or simulated-eeg for eight simulated channels. A
        /// group has several, one a line.
        data: String = TableSettings::PAIR.into() => Setting::input("Data", "data-hash");
        /// Refuse a file whose hash does not begin like this. Results and links carry it, so that
        /// they are never replayed on other data by mistake.
        data_hash: String = String::new() => Setting::text("Data hash");
        /// The weight of each simulated node's past in the other's present.
        coupling: f64 = 0.3
            => Setting::real("Coupling", 0.0..=0.59).twentieths(0.0..=0.55).placed(Custom);
        /// The share by which B's weight in A is less than the coupling. At 1, only A acts on B.
        one_way: f64 = 0.0 => Setting::real("One-way", 0.0..=1.0).twentieths(0.0..=1.0).placed(Custom);
        /// The weight of each simulated node's own past is 0.4 plus this for A, and less this for B.
        memory_gap: f64 = 0.0
            => Setting::real("Memory gap", 0.0..=0.55).twentieths(0.0..=0.55).placed(Custom);
        /// How much of each simulated node the other's sensor picks up. With a memory gap, that
        /// looks like coupling.
        mixing: f64 = 0.0 => Setting::real("Mixing", 0.0..=0.9).twentieths(0.0..=0.9).placed(Custom);
        /// The correlation of the two simulated nodes' noise.
        shared_noise: f64 = 0.3
            => Setting::real("Shared noise", 0.0..=0.99).twentieths(0.0..=0.95).placed(Custom);
        /// How many steps of the two nodes are simulated.
        samples: u32 = 5000 => Setting::whole("Samples", 20..=1_000_000)
            .stops([100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000])
            .placed(Custom);
        /// Seed of the surrogates, the bootstrap and simulated noise.
        seed: u32 = 0 => Setting::seed();
    }
    include reading: ReadingSettings;
}

settings! {
    /// How a time series is measured.
    pub struct PhiSettings {
        /// Which Φ to report and to search by. Geometric Φ alone scores 0 where parts only share
        /// noise. Every measure counts sources that the sensors mix.
        phi_measure: PhiMeasure = PhiMeasure::Geometric => Setting::one_of("Φ measure").placed(Main);
        /// Rows from the past to the present.
        lag: u32 = 1 => Setting::whole("Lag", 1..=MAX_ROWS)
            .stops([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 50])
            .placed(Main);
        /// How many rows the past holds, from 1 to 32. With auto, as many as the signal needs.
        order: String = AUTO.into() => Setting::text("Order");
        /// If not 0, measure this many principal components in place of the columns, as wide or
        /// noiseless states need. Each part of a given cut gets its share of them.
        components: u32 = 0 => Setting::whole("Principal components", 0..=PhiSettings::MAX_VARIABLES as u32);
        /// Also give the information atoms of every pair of variables. The command atoms gives them
        /// alone, and faster.
        atoms: Switch = Switch::Off => Setting::one_of("Information atoms");
        /// Search for the cut in two that loses least, or split the columns in order.
        cut: DataCut = DataCut::Searched => Setting::one_of("Cut");
        /// Whether the search takes each cut's bias off its Φ. A wide cut has more bias, so without
        /// that an empty one may be missed.
        rank_cuts: Ranking = Ranking::Corrected => Setting::one_of("Rank cuts by");
        /// Search by Φ for each variable of the smaller part. Raw Φ favours cutting off one variable.
        normalize: Switch = Switch::Off => Setting::one_of("Normalize");
        /// Your own partition in place of the cut, such as Fz,Cz;Pz,Oz. Columns that it leaves out are
        /// one more part.
        partition: String = String::new() => Setting::text("Your own partition");
        /// If not 0, the lag in the time column's unit, which for dates is the second.
        lag_time: f64 = 0.0 => Setting::real("Lag as a time", 0.0..=1e15);
        /// If not 0, the time between rows, for a table with no time column.
        time_step: f64 = 0.0 => Setting::real("Time between rows", 0.0..=1e15);
        /// Also give each measure at this many lags, spread from 1 to twice the lag or more.
        lags: u32 = 10 => Setting::whole("Lags to chart", 0..=200);
        /// If not 0, also measure in a sliding window of this many rows.
        window: u32 = 0 => Setting::whole("Window", 0..=MAX_ROWS);
        /// Rows from one window to the next. With 0 it is half a window.
        window_step: u32 = 0 => Setting::whole("Window step", 0..=MAX_ROWS);
    }
    include preparation: PreparationSettings;
    include table: TableSettings;
}

choices! {
    /// Where a time series is cut for its Φ.
    pub enum DataCut {
        Searched = "searched": "The weakest cut",
        Halves = "halves": "Halves, in the columns' order",
    }

    /// What a search for the weakest cut goes by.
    pub enum Ranking {
        Corrected = "corrected": "Φ minus its bias",
        PlugIn = "plug-in": "Φ with its bias",
    }
}

impl TableSettings {
    /// The name of the two simulated nodes.
    pub const PAIR: &str = "pair";
    /// The name of the simulated EEG.
    pub const EEG: &str = "simulated-eeg";

    /// Whether these ask for the simulated pair.
    pub fn is_pair(&self) -> bool {
        self.is_simulated() && self.data == Self::PAIR
    }

    /// Whether these ask for simulated data. A file of the same name has a hash.
    pub fn is_simulated(&self) -> bool {
        [Self::PAIR, Self::EEG].contains(&&*self.data) && self.data_hash.is_empty()
    }

    pub(super) fn conflict(&self) -> Option<Conflict> {
        let rule =
            format!("less, or the nodes grow without bound at a coupling of {}", self.coupling);
        (!self.is_stable())
            .then(|| Conflict::must("memory-gap", &rule, &self.memory_gap.to_string()))
    }

    /// Whether the pair stays bounded. Its weights' eigenvalues are 0.4 ± the root of this sum.
    pub(crate) fn is_stable(&self) -> bool {
        self.memory_gap.powi(2) + self.coupling.powi(2) * (1.0 - self.one_way) < 0.35
    }
}

impl PhiSettings {
    /// The most variables that can be measured together.
    pub const MAX_VARIABLES: usize = 256;
    /// The most rows that the past may hold.
    pub const MAX_ORDER: usize = 32;
    /// The most values that the past may hold: the order times the number of variables.
    pub const MAX_PAST: usize = 1024;

    /// The order, unless it is to be chosen.
    pub(crate) fn given_order(&self) -> Option<usize> {
        self.order.trim().parse().ok().filter(|order| (1..=Self::MAX_ORDER).contains(order))
    }
}

/// Each window is summed afresh, so the work grows with their overlap.
const MAX_OVERLAP: u32 = 20;

const fn pair(name: &'static str, label: &'static str, changes: &'static str) -> Preset {
    Preset { name, label, group: Some("Two nodes"), changes }
}

impl Settings for PhiSettings {
    const COMMAND: &'static str = "phi";
    const PRESETS: &'static [Preset] = &[
        pair(
            "both",
            "Both at once",
            "coupling=0.3&shared-noise=0.3&one-way=0&mixing=0&memory-gap=0",
        ),
        pair(
            "coupled",
            "Coupling alone",
            "coupling=0.5&shared-noise=0&one-way=0&mixing=0&memory-gap=0",
        ),
        pair(
            "one-way",
            "One drives the other",
            "coupling=0.5&shared-noise=0&one-way=1&mixing=0&memory-gap=0",
        ),
        pair(
            "noise",
            "Shared noise alone",
            "coupling=0&shared-noise=0.8&one-way=0&mixing=0&memory-gap=0",
        ),
        pair(
            "mixed",
            "Mixed sensors alone",
            "coupling=0&shared-noise=0&one-way=0&mixing=0.5&memory-gap=0.4",
        ),
        pair(
            "apart",
            "Nothing in common",
            "coupling=0&shared-noise=0&one-way=0&mixing=0&memory-gap=0",
        ),
    ];

    fn conflict(&self) -> Option<Conflict> {
        let must =
            |setting, rule: String, value: String| Some(Conflict::must(setting, &rule, &value));
        let min_step = self.window.div_ceil(MAX_OVERLAP);
        if self.given_order().is_none() && !self.order.trim().eq_ignore_ascii_case(AUTO) {
            let rule = format!("auto or a whole number from 1 to {}", Self::MAX_ORDER);
            must("order", rule, quoted(&self.order))
        } else if self.components == 1 {
            must("components", "0, or 2 or more".into(), "1".into())
        } else if (1..min_step).contains(&self.window_step) {
            let rule = format!("at least {min_step} for a window of {}", self.window);
            must("window-step", rule, self.window_step.to_string())
        } else {
            self.preparation.conflict().or_else(|| self.table.conflict())
        }
    }
}
