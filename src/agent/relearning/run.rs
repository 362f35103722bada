//! The record of one agent on one seed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    math::statistics::mean,
    settings::{Actuator, Cell},
    wording::grouped,
};

/// How well an agent does at some time is its mean return over this many episodes before.
pub(super) const RECENT: usize = 10;

/// What one agent did on one seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The kind of agent.
    pub cell: Cell,
    /// Of its first weights and its choices.
    pub seed: u32,
    /// How many it learns.
    pub parameters: usize,
    /// Those that have ended.
    pub episodes: Vec<Episode>,
    /// The breaks and repairs so far, in order.
    pub changes: Vec<Change>,
    /// The step at which the network's numbers stopped being finite. The run ends there.
    pub diverged_at: Option<u32>,
    /// Whether it is over.
    pub finished: bool,
}

/// One episode, played in all the worlds at once.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    /// The summed reward, averaged over the worlds.
    pub mean_return: f64,
    /// Auto-Φ over the layers and steps, for a cell that has it.
    pub phi: Option<f64>,
    /// The policy's entropy, in nats.
    pub entropy: f64,
    /// The steps of the whole run, at the episode's end.
    pub steps: u32,
}

/// A break or a repair that took effect.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Change {
    /// Whether it is a break, and not a repair.
    pub breaks: bool,
    /// What broke, or works again.
    pub actuator: Actuator,
    /// Whole episodes played before it. An episode that it interrupts counts as after.
    pub episodes: u32,
    /// Steps played before it.
    pub steps: u32,
    /// The length of the shortest route to the goal that it left, if any.
    pub route: Option<u32>,
    /// If it left none, the broken moves that are to blame.
    pub missed: Vec<Actuator>,
}

impl Run {
    /// With nothing played yet.
    pub fn new(cell: Cell, seed: u32, parameters: usize) -> Self {
        let (episodes, changes) = Default::default();
        Self { cell, seed, parameters, episodes, changes, diverged_at: None, finished: false }
    }

    /// The mean return of the last ten episodes.
    pub fn final_return(&self) -> Option<f64> {
        self.mean_return(self.episodes.len().saturating_sub(RECENT)..self.episodes.len())
    }

    /// Auto-Φ over all the episodes.
    pub fn mean_phi(&self) -> Option<f64> {
        mean(self.episodes.iter().filter_map(|episode| episode.phi))
    }

    /// Auto-Φ of the episode in which it was highest.
    pub fn peak_phi(&self) -> Option<f64> {
        self.episodes.iter().filter_map(|episode| episode.phi).reduce(f64::max)
    }

    /// Auto-Φ over the twenty episodes after the first break, less that over the ten before it.
    pub fn phi_rise(&self) -> Option<f64> {
        let damage = self.changes.iter().find(|change| change.breaks)?.episodes as usize;
        let over = |range| {
            mean(self.episodes.get::<Range<usize>>(range)?.iter().filter_map(|episode| episode.phi))
        };
        Some(over(damage..damage + 2 * RECENT)? - over(damage.checked_sub(RECENT)?..damage)?)
    }

    /// Over as much of the range as has been played.
    pub(super) fn mean_return(&self, range: Range<usize>) -> Option<f64> {
        mean(self.episodes.iter().take(range.end).skip(range.start).map(|e| e.mean_return))
    }

    pub(crate) fn divergence(&self) -> Option<String> {
        self.diverged_at.map(|step| format!("diverged at step {}", grouped(step as usize)))
    }
}
