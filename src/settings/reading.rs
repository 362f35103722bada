//! The settings of every experiment that reads a table.

use super::{Placement::Custom, Setting};

settings! {
    /// How to read a table. A column is given by its name, or its number from 1.
    pub struct ReadingSettings {
        /// The columns to measure, such as Fz,Cz,5-8. By default, all but those of time, trial and
        /// condition.
        columns: String = String::new() => Setting::text("Columns");
        /// The column of times, or none. By default it is found by its name or its even steps.
        time_column: String = String::new() => Setting::text("Time column");
        /// A column whose value changes with each trial, or none. No transition crosses trials. By
        /// default, one named trial or epoch.
        trial_column: String = String::new() => Setting::text("Trial column");
        /// A column of conditions to compare, or none. By default, one named condition.
        condition_column: String = String::new() => Setting::text("Condition column");
        /// Whether to refuse an empty cell or a jump in time, or take it as a break between trials.
        gaps: Gaps = Gaps::Refuse => Setting::one_of("Gaps").placed(Custom);
        /// Whether the first row names the columns.
        header: Header = Header::Auto
            => Setting::one_of("Header").placed(Custom);
        /// Rows above the table that are not part of it. A plain title is found without this.
        skip_rows: u32 = 0 => Setting::whole("Rows to skip", 0..=1000).placed(Custom);
        /// The decimal mark.
        decimal: Decimal = Decimal::Auto
            => Setting::one_of("Decimal mark").placed(Custom);
    }
}

choices! {
    /// What becomes of an empty cell or a jump in time.
    pub enum Gaps {
        Refuse = "refuse": "Refuse the file",
        Break = "break": "Take each as a break",
    }

    /// Whether a table's first row names its columns.
    pub enum Header {
        Auto = "auto": "Find out from the file",
        Yes = "yes": "The first row names the columns",
        No = "no": "The first row is data",
    }

    /// A table's decimal mark.
    pub enum Decimal {
        Auto = "auto": "Find out from the file",
        Point = "point": "A point, as in 0.5",
        Comma = "comma": "A comma, as in 0,5",
    }
}
