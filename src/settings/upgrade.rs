//! What a link of format 1 meant. Its version alone tells it from a link that was typed by hand,
//! which has none and takes the present defaults.

use super::Link;

/// Each setting whose default is not what format 1 did: its experiment, its name and that value.
const CHANGED: [[&str; 3]; 4] = [
    ["phi", "order", "1"],
    ["phi", "clean", "off"],
    ["phi", "rank-cuts", "plug-in"],
    ["phi", "detect", "off"],
];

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
}
