//! What a link of format 1 meant. Its version alone tells it from a link that was typed by hand,
//! which has none and takes the present defaults.

use super::Link;

/// Each setting whose default is not what format 1 did: its experiment, its name and that value.
const CHANGED: [[&str; 3]; 3] =
    [["phi", "order", "1"], ["phi", "clean", "off"], ["phi", "rank-cuts", "plug-in"]];
/// The same for the settings that format 1 lacked, and whose default does as it did.
const ADDED: [[&str; 3]; 5] = [
    ["phi", "downsample", "1"],
    ["phi", "difference", "off"],
    ["phi", "one-way", "0"],
    ["phi", "memory-gap", "0"],
    ["phi", "mixing", "0"],
];
/// Format 1 listed these of phi's settings last, in this order.
const LAST_OF_PHI: [&str; 5] = ["coupling", "shared-noise", "samples", "data-hash", "seed"];

impl Link {
    /// The link of the present format that runs the same model. What it names itself still holds.
    pub fn upgraded(&self) -> Self {
        if self.version.as_ref().is_none_or(|version| version.parse() != Ok(1)) {
            return self.clone();
        }
        let former = CHANGED
            .into_iter()
            .filter(|[command, name, _]| *command == self.command && self.get(name).is_none());
        let former = former.map(|[_, name, value]| (name.into(), value.into()));
        Self::new(&self.command, former.chain(self.pairs.iter().cloned()).collect())
    }

    /// A name for the run that a complete link describes. It is the link that format 1 would have
    /// written, wherever that could describe the same run.
    pub fn identity(&self) -> String {
        let goes_without_saying = |(name, value): &&(String, String)| {
            CHANGED.iter().chain(&ADDED).any(|row| *row == [&*self.command, name, value])
        };
        let said = || self.pairs.iter().filter(|pair| !goes_without_saying(pair));
        let last = if self.command == "phi" { &LAST_OF_PHI[..] } else { &[] };
        let first = said().filter(|(name, _)| !last.contains(&&**name));
        let last = last.iter().flat_map(|wanted| said().filter(move |(name, _)| name == wanted));
        let pairs = first.chain(last).cloned().collect();
        Self { command: self.command.clone(), version: Some("1".into()), pairs }.to_string()
    }
}
