//! The exact experiment's table, and the networks that come with it.

use crate::settings::{Conflict, Placement::Custom, Preset, Setting, Settings};

settings! {
    /// A network, its state, and what is asked of it. With no network, it is Figure 1 of the IIT 4.0 paper.
    pub struct IitSettings {
        /// The network as logic gates, as in "A=B|C; B=A&C; C=A^B". There are | for or, & for and, ^ for
        /// exclusive or, ! for not, brackets, and majority(A,B,C).
        gates: String = String::new() => Setting::text("Gates");
        /// The chance that a gate gives the wrong output.
        noise: f64 = 0.0 => Setting::real("Noise of the gates", 0.0..=0.5).stops([0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]).placed(Custom);
        /// The network as weighted sums, as in "A=0.7B-0.2A; B=0.7A+0.1". A unit that is on counts as 1,
        /// and one that is off as −1.
        wires: String = String::new() => Setting::text("Wires");
        /// A file of weights, as CSV or .npy. Row i holds the weights out of unit i. It may also be a list of edges.
        weights: String = String::new() => Setting::input("Weights", "weights-hash");
        /// The start of that file's SHA-256. A file with another is refused.
        weights_hash: String = String::new() => Setting::text("The weights' hash");
        /// How sharply a unit follows its weighted sum. Its chance of being on is the logistic function of
        /// the slope times that sum.
        slope: f64 = 4.0 => Setting::real("Slope", 0.0..=1000.0).stops([0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 20.0]).placed(Custom);
        /// A file with a transition table, as CSV or .npy. It has a row for each state, the first unit changing
        /// fastest, and a column for each unit or for each next state.
        tpm: String = String::new() => Setting::input("Transition table", "tpm-hash");
        /// The start of that file's SHA-256. A file with another is refused.
        tpm_hash: String = String::new() => Setting::text("The table's hash");
        /// The present state, first unit first, as in 100. With all, it is every state that can be reached.
        /// If it is left out, it is the first that can be.
        state: String = String::new() => Setting::text("State");
        /// The units of the system, by name or by number from 1, as in A,B. The others are its background.
        /// If it is left out, it is all of them.
        units: String = String::new() => Setting::text("The system's units");
        /// What to find. With auto, it is whatever is quick at this size.
        measure: Vec<ExactMeasure> = vec![ExactMeasure::Auto] => Setting::some_of("Measures");
    }
}

choices! {
    /// Something that can be asked of a network.
    pub enum ExactMeasure {
        Auto = "auto": "Whatever is quick at this size",
        System = "system": "System φ",
        Structure = "structure": "The Φ-structure",
        Complexes = "complexes": "The complexes",
        Listing = "listing": "System φ again, by listing every partition",
    }
}

impl IitSettings {
    /// The ways of giving a network that have been used.
    pub(super) fn given(&self) -> Vec<&'static str> {
        let all = [
            ("gates", &self.gates),
            ("wires", &self.wires),
            ("weights", &self.weights),
            ("tpm", &self.tpm),
        ];
        all.into_iter().filter(|(_, text)| !text.is_empty()).map(|(name, _)| name).collect()
    }
}

/// Each row names all that the presets vary, so that one undoes another in the page.
macro_rules! presets {
    ($($group:ident $name:literal $label:literal: $state:literal, gates $gates:literal, wires $wires:literal;)+) => {
        &[$(Preset {
            name: $name,
            label: $label,
            group: Some($group),
            changes: concat!(
                "gates=", $gates, "&wires=", $wires, "&state=", $state,
                "&units=&weights=&weights-hash=&tpm=&tpm-hash=&noise=0&slope=4"
            ),
        }),+]
    };
}

const PAPER: &str = "From the IIT 4.0 paper";
const LESSONS: &str = "Lessons";
const GATES: &str = "Gates";

impl Settings for IitSettings {
    const COMMAND: &'static str = "iit";
    // The figures' weights are those of Albantakis et al. (2023).
    const PRESETS: &'static [Preset] = presets! {
        PAPER "figure-1" "Figure 1: three units": "011", gates "", wires "A=-0.2A%2B0.7B;B=0.7A-0.2B-0.8C;C=0.2A%2B0.2C";
        PAPER "figure-6c" "Figure 6C: a directed ring": "100000", gates "", wires "A=F;B=A;C=B;D=C;E=D;F=E";
        PAPER "figure-6d" "Figure 6D: a specialized lattice": "100000", gates "", wires "A=0.09A%2B0.03B%2B0.03C%2B0.12D%2B0.7E%2B0.03F;B=0.7A%2B0.03B%2B0.09C%2B0.03D%2B0.12E%2B0.03F;C=0.03A%2B0.12B%2B0.03C%2B0.09D%2B0.03E%2B0.7F;D=0.03A%2B0.09B%2B0.7C%2B0.03D%2B0.03E%2B0.12F;E=0.03A%2B0.03B%2B0.12C%2B0.7D%2B0.09E%2B0.03F;F=0.12A%2B0.7B%2B0.03C%2B0.03D%2B0.03E%2B0.09F";
        PAPER "figure-7a" "Figure 7A: five units": "11001", gates "", wires "A=0.05A-0.05B%2B0.05C%2B0.4D%2B0.8E;B=0.8A%2B0.05B-0.05C%2B0.05D%2B0.05E;C=0.05A%2B0.8B%2B0.05C-0.05D%2B0.05E;D=0.05A%2B0.05B%2B0.8C%2B0.05D-0.05E;E=-0.05A%2B0.05B%2B0.05C%2B0.8D%2B0.05E";
        LESSONS "feed-forward" "Feed-forward": "1111", gates "", wires "A=0;B=0.8A;C=0.8A;D=0.6B%2B0.6C";
        LESSONS "loop" "The same, with a wire back": "1111", gates "", wires "A=0.8D;B=0.8A;C=0.8A;D=0.6B%2B0.6C";
        LESSONS "modules" "Three modules, weakly joined": "111111", gates "", wires "A=0.8B%2B0.1F;B=0.8A;C=0.1B%2B0.8D;D=0.8C;E=0.1D%2B0.8F;F=0.8E";
        GATES "or-and-xor" "Or, and, exclusive or": "100", gates "A=B|C;B=A%26C;C=A^B", wires "";
        GATES "xor" "Three exclusive ors": "000", gates "A=B^C;B=A^C;C=A^B", wires "";
        GATES "copies" "A ring of copies": "100", gates "A=C;B=A;C=B", wires "";
    };

    fn conflict(&self) -> Option<Conflict> {
        match self.given()[..] {
            [one, setting, ..] => Some(Conflict {
                setting,
                message: format!(
                    "{one} and {setting} each give a network, so give only one of them"
                ),
            }),
            ["gates"] => None,
            _ => (self.noise > 0.0).then(|| Conflict {
                setting: "noise",
                message: "noise is for gates. Weights are made noisier by a lower slope".into(),
            }),
        }
    }
}
