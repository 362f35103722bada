//! The measures of Φ, and the table for measuring a time series.

use super::{
    Conflict,
    Placement::{Custom, Main},
    Preset, ReadingSettings, Setting, Settings, Switch,
};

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

const MAX_ROWS: u32 = 1_000_000_000;

settings! {
    /// Which time series, and how to read it.
    pub struct TableSettings {
        /// The time series: a CSV, TSV or .npy file with a column for each variable (- is standard
        /// input), or pair for two simulated nodes.
        data: String = TableSettings::PAIR.into() => Setting::input("Data", "data-hash");
        /// Refuse a file whose hash does not begin like this. Results and links carry it, so that
        /// they are never replayed on other data by mistake.
        data_hash: String = String::new() => Setting::text("Data hash");
        /// The weight of each simulated node's past in the other's present.
        coupling: f64 = 0.3
            => Setting::real("Coupling", 0.0..=0.59).twentieths(0.0..=0.55).placed(Custom);
        /// The correlation of the two simulated nodes' noise.
        shared_noise: f64 = 0.3
            => Setting::real("Shared noise", 0.0..=0.99).twentieths(0.0..=0.95).placed(Custom);
        /// How many steps of the two nodes are simulated.
        samples: u32 = 5000 => Setting::whole("Samples", 20..=1_000_000)
            .stops([100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000])
            .placed(Custom);
        /// Seed of the surrogates, the bootstrap and the pair's noise.
        seed: u32 = 0 => Setting::seed();
    }
    include reading: ReadingSettings;
}

settings! {
    /// How a time series is measured.
    pub struct PhiSettings {
        /// Which Φ to report and to search by. Geometric Φ alone scores 0 wherever no part acts on
        /// another, whatever noise they share.
        phi_measure: PhiMeasure = PhiMeasure::Geometric => Setting::one_of("Φ measure").placed(Main);
        /// Rows from the past to the present.
        lag: u32 = 1 => Setting::whole("Lag", 1..=MAX_ROWS)
            .stops([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 50])
            .placed(Main);
        /// Search for the cut in two that loses least, or split the columns in order.
        cut: DataCut = DataCut::Searched => Setting::one_of("Cut");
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
    include table: TableSettings;
}

choices! {
    /// Where a time series is cut for its Φ.
    pub enum DataCut {
        Searched = "searched": "The weakest cut",
        Halves = "halves": "Halves, in the columns' order",
    }
}

impl TableSettings {
    /// The name of the simulated data.
    pub const PAIR: &str = "pair";

    /// Whether these ask for the simulated pair. A file of that name has a hash.
    pub fn is_pair(&self) -> bool {
        self.data == Self::PAIR && self.data_hash.is_empty()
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
        pair("both", "Both at once", "coupling=0.3&shared-noise=0.3"),
        pair("coupled", "Coupling alone", "coupling=0.5&shared-noise=0"),
        pair("noise", "Shared noise alone", "coupling=0&shared-noise=0.8"),
        pair("apart", "Nothing in common", "coupling=0&shared-noise=0"),
    ];

    fn conflict(&self) -> Option<Conflict> {
        let min = self.window.div_ceil(MAX_OVERLAP);
        (1..min).contains(&self.window_step).then(|| Conflict {
            setting: "window-step",
            message: format!(
                "window-step must be at least {min} for a window of {}, not {}",
                self.window, self.window_step
            ),
        })
    }
}
