//! The table for measuring several recordings as a group.

use super::{Conflict, PhiSettings, Preset, Setting, Settings};
use crate::wording::quoted;

settings! {
    /// How a group of recordings is measured and compared.
    pub struct GroupSettings {
        /// Two conditions to compare within each subject, such as rest,task. They are in each file,
        /// or in two files whose names differ by just those words. By default, the two conditions
        /// that the files have.
        paired: String = String::new() => Setting::text("Conditions to compare");
    }
    include phi: PhiSettings;
}

impl GroupSettings {
    /// The files' names, each with the start of its hash if that is known.
    pub fn files(&self) -> Vec<(&str, &str)> {
        let table = &self.phi.table;
        let hashes = table.data_hash.split(',').chain(std::iter::repeat(""));
        table.data.lines().filter(|name| !name.is_empty()).zip(hashes).collect()
    }

    /// The two conditions, if they are named.
    pub(crate) fn pair(&self) -> Option<[&str; 2]> {
        let names = Vec::from_iter(self.paired.split(',').map(str::trim));
        let is_pair =
            |[a, b]: &[&str; 2]| !a.is_empty() && !b.is_empty() && !a.eq_ignore_ascii_case(b);
        names.try_into().ok().filter(is_pair)
    }
}

impl Settings for GroupSettings {
    const COMMAND: &'static str = "group";
    const PRESETS: &'static [Preset] = &[Preset {
        name: "simulated",
        label: "Eight simulated subjects",
        group: None,
        changes: "data=simulated-eeg%0Asimulated-eeg%0Asimulated-eeg%0Asimulated-eeg%0A\
                  simulated-eeg%0Asimulated-eeg%0Asimulated-eeg%0Asimulated-eeg&data-hash=",
    }];

    fn conflict(&self) -> Option<Conflict> {
        let (files, table) = (self.files().len(), &self.phi.table);
        let must = |setting, rule, value: &str| Some(Conflict::must(setting, rule, &quoted(value)));
        if self.pair().is_none() && !self.paired.trim().is_empty() {
            must("paired", "two conditions, such as rest,task", &self.paired)
        } else if files == 0 {
            must("data", "one file or more", &table.data)
        } else if !table.data_hash.is_empty() && table.data_hash.split(',').count() != files {
            must("data-hash", "a hash for each file, with commas between", &table.data_hash)
        } else if self.phi.window > 0 {
            must("window", "0 for a group", &self.phi.window.to_string())
        } else {
            self.phi.conflict()
        }
    }
}
