//! What is done to a time series before it is measured.

use super::{Conflict, Setting, Switch};
use crate::wording::quoted;

settings! {
    /// How a time series is cleaned and filtered.
    pub struct PreparationSettings {
        /// Whether to remove outliers, missing-value flags, steady waves such as mains hum, a trend
        /// and trials' means, where the data have them.
        clean: Cleaning = Cleaning::Auto => Setting::one_of("Cleaning");
        /// Keep only these frequencies, such as 1-40. They are in cycles a unit of time, which for
        /// seconds is hertz, or in cycles a row if the time is not known. A filter biases Φ.
        band: String = String::new() => Setting::text("Band");
        /// Measure the mean of each so many rows. The lag and the window then count those means.
        downsample: u32 = 1 => Setting::whole("Downsample", 1..=100_000);
        /// Measure each row's change from the one before, as suits a level that wanders.
        difference: Switch = Switch::Off => Setting::one_of("Difference");
    }
}

choices! {
    /// Whether what no coupling produced is removed from a time series.
    pub enum Cleaning {
        Auto = "auto": "Remove what is found",
        Off = "off": "Keep everything",
    }
}

impl PreparationSettings {
    /// The band's two frequencies, if it has them.
    pub(crate) fn band_edges(&self) -> Option<[f64; 2]> {
        let edges = |(place, mark): (usize, &str)| {
            let (low, high) = (&self.band[..place], &self.band[place + mark.len()..]);
            Some([low.trim().parse().ok()?, high.trim().parse().ok()?])
        };
        let is_band = |&[low, high]: &[f64; 2]| 0.0 <= low && low < high && high.is_finite();
        self.band.match_indices(['-', '–', ',', ':']).find_map(edges).filter(is_band)
    }

    /// The time between the rows that are measured, if the data's own are `step` apart.
    pub(crate) fn measured_step(&self, step: f64) -> f64 {
        step * f64::from(self.downsample)
    }

    /// Whether the values that are measured are another signal than the data's.
    pub(crate) fn filters(&self) -> bool {
        self.band_edges().is_some() || self.downsample > 1 || self.difference == Switch::On
    }

    pub(super) fn conflict(&self) -> Option<Conflict> {
        let rule = "a lower and a higher frequency, such as 1-40";
        let is_unreadable = self.band_edges().is_none() && !self.band.trim().is_empty();
        is_unreadable.then(|| Conflict::must("band", rule, &quoted(&self.band)))
    }
}
