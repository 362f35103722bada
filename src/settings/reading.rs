//! The settings of every experiment that reads a table.

use super::{Placement::Custom, Setting, Switch};

settings! {
    /// How to read a table. A column is given by its name, or its number from 1.
    pub struct ReadingSettings {
        /// The columns to measure, such as Fz,Cz,5-8. By default, all that hold signals.
        columns: String = String::new() => Setting::text("Columns");
        /// Columns to leave out, listed likewise.
        exclude: String = String::new() => Setting::text("Columns to leave out");
        /// The column of times, or none. By default it is found by its dates or its steps.
        time_column: String = String::new() => Setting::text("Time column");
        /// A column whose value changes with each trial, or none. No transition crosses trials. By
        /// default, one named trial or epoch.
        trial_column: String = String::new() => Setting::text("Trial column");
        /// A column of conditions to compare, or none. By default, one named condition, or an
        /// EDF file's annotations.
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
        /// What the axes of an array or a table are, in order. By default, the longest is time.
        layout: Layout = Layout::Auto => Setting::one_of("Layout").placed(Custom);
        /// The array or sheet to read, where a file has several. By default, the largest.
        dataset: String = String::new() => Setting::text("Array or sheet");
        /// Whether to recognize markers, held values, uneven clocks and channels in rows. With off,
        /// a table is read as version 0.1.0 read it.
        detect: Switch = Switch::On => Setting::one_of("Detect markers and clocks").placed(Custom);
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

    /// What the axes of an array or a table are, in order. A table's first axis is its rows.
    pub enum Layout {
        Auto = "auto": "Find out from the file",
        TimeChannels = "time-channels": "Time × channels",
        ChannelsTime = "channels-time": "Channels × time",
        TrialsChannelsTime = "trials-channels-time": "Trials × channels × time",
        TrialsTimeChannels = "trials-time-channels": "Trials × time × channels",
        ChannelsTimeTrials = "channels-time-trials": "Channels × time × trials",
        ChannelsTrialsTime = "channels-trials-time": "Channels × trials × time",
        TimeChannelsTrials = "time-channels-trials": "Time × channels × trials",
        TimeTrialsChannels = "time-trials-channels": "Time × trials × channels",
    }
}
