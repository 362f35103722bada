//! The record of one agent on one seed, and the repair latency read from it.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    error::grouped,
    settings::{Actuator, Cell},
};

/// The return before a damage is the mean of this many episodes, and so is the final return.
const BEFORE: usize = 10;
/// The return after it is a mean of this many.
const AFTER: usize = 5;
/// With less before the damage, there was nothing to repair.
const LEARNED: f64 = 0.8;
const REPAIRED_SHARE: f64 = 0.9;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Run {
    pub cell: Cell,
    pub seed: u32,
    pub parameters: usize,
    pub episodes: Vec<Episode>,
    pub changes: Vec<Change>,
    /// The step at which the network's numbers stopped being finite. The run ends there.
    pub diverged_at: Option<u32>,
    pub finished: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Episode {
    /// Over the worlds.
    pub mean_return: f64,
    /// Auto-Φ over the layers and steps, for a cell that has it.
    pub phi: Option<f64>,
    /// The policy's, in nats.
    pub entropy: f64,
    /// Of the whole run, at the episode's end.
    pub steps: u32,
}

/// A break or a repair that took effect.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Change {
    pub breaks: bool,
    pub actuator: Actuator,
    /// Whole episodes and steps played before it. An episode that it interrupts counts as after.
    pub episodes: u32,
    pub steps: u32,
    /// The length of the shortest route to the goal that it left, if any.
    pub route: Option<u32>,
}

/// How an agent fared around one damage.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Repair {
    pub damage: Change,
    /// Mean returns.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// The return to get back to, if the task had been learned.
    pub line: Option<f64>,
    pub status: RepairStatus,
    /// From the damage to the end of the five episodes that reached the line.
    pub episodes: Option<u32>,
    pub steps: Option<u32>,
    /// Why there is no latency, or what to bear in mind about it.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum RepairStatus {
    Recovered,
    #[serde(rename = "not recovered")]
    NotRecovered,
    Undefined,
    /// The run is not over.
    Pending,
}

impl fmt::Display for RepairStatus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl Run {
    pub fn new(cell: Cell, seed: u32, parameters: usize) -> Self {
        let (episodes, changes) = Default::default();
        Self { cell, seed, parameters, episodes, changes, diverged_at: None, finished: false }
    }

    /// One for each damage so far, in order.
    pub fn repairs(&self) -> impl Iterator<Item = Repair> {
        self.changes.iter().filter(|change| change.breaks).map(|&damage| self.repair(damage))
    }

    pub fn final_return(&self) -> Option<f64> {
        self.mean_return(self.episodes.len().saturating_sub(BEFORE)..self.episodes.len())
    }

    pub fn mean_phi(&self) -> Option<f64> {
        mean(self.episodes.iter().filter_map(|episode| episode.phi))
    }

    /// Of the episode in which it was highest.
    pub fn peak_phi(&self) -> Option<f64> {
        self.episodes.iter().filter_map(|episode| episode.phi).reduce(f64::max)
    }

    /// Over as much of the range as has been played.
    fn mean_return(&self, range: Range<usize>) -> Option<f64> {
        mean(self.episodes.iter().take(range.end).skip(range.start).map(|e| e.mean_return))
    }

    fn repair(&self, damage: Change) -> Repair {
        let at = damage.episodes as usize;
        let before = self.mean_return(at.saturating_sub(BEFORE)..at);
        let line = before.filter(|&mean| mean >= LEARNED).map(|mean| REPAIRED_SHARE * mean);
        let end = line.and_then(|line| {
            (at + AFTER..=self.episodes.len())
                .find(|&end| self.mean_return(end - AFTER..end) >= Some(line))
        });
        let (status, reason) = match (line, end) {
            (None, _) => (RepairStatus::Undefined, Some(not_learned(damage, before))),
            (Some(_), Some(end)) => (RepairStatus::Recovered, self.caveat(damage, end)),
            (Some(line), None) if self.finished => {
                (RepairStatus::NotRecovered, Some(self.why_not_recovered(damage, line)))
            }
            (Some(_), None) => (RepairStatus::Pending, self.stuck_since(damage)),
        };
        Repair {
            damage,
            before,
            after: self.mean_return(at..at + AFTER),
            line,
            status,
            episodes: end.map(|end| (end - at) as u32),
            steps: end.map(|end| self.episodes[end - 1].steps - damage.steps),
            reason,
        }
    }

    fn caveat(&self, damage: Change, end: usize) -> Option<String> {
        let meanwhile = damage.steps + 1..self.episodes[end - 1].steps;
        if let Some(other) = self.changes.iter().find(|other| meanwhile.contains(&other.steps)) {
            let what = if other.breaks { "broke" } else { "was repaired" };
            return Some(format!(
                "\"{}\" {what} meanwhile, so this is not the latency of one damage alone",
                other.actuator
            ));
        }
        (end == damage.episodes as usize + AFTER).then(|| {
            format!("the return stayed above the line: {AFTER} episodes is the least there can be")
        })
    }

    /// Says so if there has been no route to the goal from this damage on.
    fn stuck_since(&self, damage: Change) -> Option<String> {
        let mut since = self.changes.iter().filter(|change| change.steps >= damage.steps);
        since.all(|change| change.route.is_none()).then(|| no_route(damage))
    }

    fn why_not_recovered(&self, damage: Change, line: f64) -> String {
        let left = grouped(self.episodes.len() - damage.episodes as usize);
        self.stuck_since(damage).or_else(|| self.divergence()).unwrap_or_else(|| {
            format!(
                "no {AFTER} episodes in a row averaged {line:.2} in the {left} that followed the damage"
            )
        })
    }

    pub fn divergence(&self) -> Option<String> {
        self.diverged_at.map(|step| format!("diverged at step {}", grouped(step as usize)))
    }
}

fn no_route(damage: Change) -> String {
    format!("without \"{}\" no route leads to the goal, so no agent can recover", damage.actuator)
}

fn not_learned(damage: Change, before: Option<f64>) -> String {
    // 0.799 must not be said to be 0.80 and under 0.8.
    let evidence = before.map_or("no episode had been played".into(), |mean| {
        format!("its return was {:.2}, under {LEARNED}", mean.min(LEARNED - 0.01))
    });
    let besides = damage.route.map_or(format!("; and {}", no_route(damage)), |_| String::new());
    format!("the agent had not learned the task before the damage ({evidence}){besides}")
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
