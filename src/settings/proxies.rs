//! The table for setting Auto-Φ against Gaussian Φ.

use super::{Conflict, Setting, Settings};

settings! {
    /// Random linear systems, small enough that every cut of them can be tried.
    pub struct ProxiesSettings {
        /// Nodes in each system.
        nodes: u32 = 8 => Setting::whole("Nodes", 2..=12);
        /// Principal directions that Auto-Φ leaves out. It must be under the number of nodes.
        rank: u32 = 1 => Setting::whole("Rank", 1..=11);
        /// How many systems are drawn.
        systems: u32 = 100 => Setting::whole("Systems", 3..=10_000);
        /// Seed of the systems.
        seed: u32 = 0 => Setting::seed();
    }
}

impl Settings for ProxiesSettings {
    const COMMAND: &'static str = "proxies";

    fn conflict(&self) -> Option<Conflict> {
        let Self { rank, nodes, .. } = self;
        (rank >= nodes).then(|| Conflict {
            setting: "rank",
            message: format!("rank must be under the {nodes} nodes, not {rank}: Auto-Φ would be 0"),
        })
    }
}
