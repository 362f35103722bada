//! The table for a time series' information atoms.

use super::{Conflict, PreparationSettings, Setting, Settings, TableSettings, phi::MAX_ROWS};

settings! {
    /// How each pair of a time series' variables is decomposed.
    pub struct AtomsSettings {
        /// Rows from the past to the present.
        lag: u32 = 1 => Setting::whole("Lag", 1..=MAX_ROWS);
        /// If not 0, the time between rows, for a table with no time column.
        time_step: f64 = 0.0 => Setting::real("Time between rows", 0.0..=1e15);
    }
    include preparation: PreparationSettings;
    include table: TableSettings;
}

impl Settings for AtomsSettings {
    const COMMAND: &'static str = "atoms";

    fn conflict(&self) -> Option<Conflict> {
        self.preparation.conflict().or_else(|| self.table.conflict())
    }
}
