//! How long an agent took to get over each damage. What the user's hand did is never its credit.

use std::fmt;

use serde::Serialize;

use super::run::{Change, RECENT, Run};
use crate::{
    Undefined,
    figure::{Bound, Censored, Figure, Note, Unit, Value},
    wording::{grouped, listed},
};

/// The return after a damage is a mean of this many episodes.
const AFTER: usize = 5;
/// With less before the damage, there was nothing to repair.
const LEARNED: f64 = 0.8;
const REPAIRED_SHARE: f64 = 0.9;

/// How an agent fared around one damage.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Repair {
    /// The break.
    pub damage: Change,
    /// The mean return of ten episodes before it, or of fewer if an earlier damage upset those.
    pub before: Option<f64>,
    /// The mean return of five episodes after it, or of fewer if something else changed by then.
    pub after: Option<f64>,
    /// The return to get back to, if the task had been learned.
    pub line: Option<f64>,
    /// How it ended.
    pub status: RepairStatus,
    /// The latency: from the damage to the end of the five episodes that reached the line.
    pub episodes: Figure,
    /// The same in steps.
    pub steps: Figure,
    /// Why there is no latency, or what to bear in mind about it.
    pub reason: Option<String>,
}

/// How a damage ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum RepairStatus {
    /// The return came back with the actuator still broken.
    Recovered,
    /// It never came back.
    #[serde(rename = "not recovered")]
    NotRecovered,
    /// The actuator was repaired before it had come back.
    #[serde(rename = "repaired by hand")]
    RepairedByHand,
    /// Another actuator broke before it had come back, and it never did.
    Interrupted,
    /// There was nothing to repair.
    Undefined,
    /// The run is not over.
    Pending,
}

impl fmt::Display for RepairStatus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl Repair {
    pub(crate) const LATENCY: &str = "Repair latency";
}

impl RepairStatus {
    /// A latency that ended so, as a figure. `waited` is as much of it as was seen.
    fn latency(self, unit: Unit, waited: f64, reason: Option<&str>) -> Figure {
        let words = if self == Self::Pending { "not yet".into() } else { self.to_string() };
        let censored = |bound| {
            Value::Censored(Censored {
                bound,
                words: words.clone(),
                reason: reason.map(Into::into),
            })
        };
        let value = match self {
            Self::Recovered => waited.into(),
            Self::NotRecovered => censored(Bound::Never),
            Self::RepairedByHand | Self::Interrupted | Self::Pending => {
                censored(Bound::AtLeast(waited))
            }
            Self::Undefined => Value::Undefined(Undefined::new(reason.unwrap_or_default())),
        };
        let caveat = reason.filter(|_| self == Self::Recovered);
        let caveat =
            caveat.map(|reason| Note::new("repair", format!("Of the repair latency: {reason}.")));
        Figure::new(Repair::LATENCY, unit, value).with_caveats(caveat)
    }
}

impl Run {
    /// One for each damage so far, in order.
    pub fn repairs(&self) -> Vec<Repair> {
        let mut repairs = Vec::new();
        for damage in self.changes.iter().filter(|change| change.breaks) {
            repairs.push(self.repair(damage, &repairs));
        }
        repairs
    }

    /// The repair by hand that undid a damage, if there has been one.
    pub(crate) fn undoing(&self, damage: &Change) -> Option<&Change> {
        self.after(damage).find(|later| later.actuator == damage.actuator)
    }

    fn repair(&self, damage: &Change, earlier: &[Repair]) -> Repair {
        let at = damage.episodes as usize;
        let before = self.return_before(damage, earlier.last());
        let line = before.filter(|&mean| mean >= LEARNED).map(|mean| REPAIRED_SHARE * mean);
        let (status, until, reason) = match line {
            Some(line) => self.ending(damage, line),
            None => {
                let reason = not_learned(damage, before, earlier);
                (RepairStatus::Undefined, [damage.episodes, damage.steps], Some(reason))
            }
        };
        let next = self.after(damage).next().map_or(usize::MAX, |next| next.episodes as usize);
        let latency = |unit, waited: u32| status.latency(unit, waited.into(), reason.as_deref());
        Repair {
            damage: damage.clone(),
            before,
            after: self.mean_return(at..next.clamp(at + 1, at + AFTER)),
            line,
            status,
            episodes: latency(Unit::Episodes, until[0] - damage.episodes),
            steps: latency(Unit::Steps, until[1].saturating_sub(damage.steps)),
            reason,
        }
    }

    /// Episodes that an earlier damage spoilt say nothing of what the agent could do.
    fn return_before(&self, damage: &Change, previous: Option<&Repair>) -> Option<f64> {
        let at = damage.episodes as usize;
        let recent = at.saturating_sub(RECENT);
        let Some(previous) = previous else { return self.mean_return(recent..at) };
        let back = previous.line.and_then(|line| self.first_back(&previous.damage, line));
        let by_itself = back.filter(|&end| end <= at).map(|end| end - AFTER);
        let by_hand =
            self.changes.iter().rfind(|change| !change.breaks && change.steps <= damage.steps);
        let by_hand = by_hand.map(|repair| self.first_whole_episode_after(repair));
        let sound = self.mean_return(recent.max(by_itself.or(by_hand).unwrap_or(0))..at);
        // If no episode lies between the repair and this damage, the agent is as it was last seen.
        sound.or_else(|| {
            previous.before.into_iter().chain(self.mean_return(recent..at)).reduce(f64::max)
        })
    }

    /// How the wait ended, the episodes and the steps of the whole run by then, and why.
    fn ending(&self, damage: &Change, line: f64) -> (RepairStatus, [u32; 2], Option<String>) {
        let end_of = |count: usize| [count as u32, self.episodes[count - 1].steps];
        let back = self.first_back(damage, line).map(end_of);
        let cut_short = |status, by: &Change| {
            let reason = format!("{} before the return had come back", happened(by, damage));
            (status, [by.episodes, by.steps], Some(reason))
        };
        let is_too_soon = |undoing: &&Change| back.is_none_or(|[_, steps]| undoing.steps < steps);
        if let Some(undoing) = self.undoing(damage).filter(is_too_soon) {
            return cut_short(RepairStatus::RepairedByHand, undoing);
        }
        if let Some(back) = back {
            return (RepairStatus::Recovered, back, self.caveat(damage, back));
        }
        let (now, stuck) = (end_of(self.episodes.len()), self.stuck_since(damage));
        match self.after(damage).find(|later| later.breaks) {
            _ if !self.finished => (RepairStatus::Pending, now, stuck),
            Some(other) if stuck.is_none() => cut_short(RepairStatus::Interrupted, other),
            _ => {
                let left = grouped(self.episodes.len() - damage.episodes as usize);
                let slow = format!(
                    "no {AFTER} episodes in a row averaged {line:.2} in the {left} that followed the damage"
                );
                (RepairStatus::NotRecovered, now, stuck.or(self.divergence()).or(Some(slow)))
            }
        }
    }

    /// How many episodes had been played when five in a row after a damage first reached the line.
    fn first_back(&self, damage: &Change, line: f64) -> Option<usize> {
        let mut ends = damage.episodes as usize + AFTER..=self.episodes.len();
        ends.find(|&end| self.mean_return(end - AFTER..end) >= Some(line))
    }

    fn first_whole_episode_after(&self, change: &Change) -> usize {
        let played = change.episodes as usize;
        let start = played.checked_sub(1).map_or(0, |last| self.episodes[last].steps);
        played + usize::from(change.steps > start)
    }

    fn after(&self, damage: &Change) -> impl Iterator<Item = &Change> {
        let later = self.changes.partition_point(|change| change.steps <= damage.steps);
        self.changes[later..].iter()
    }

    fn caveat(&self, damage: &Change, [episodes, steps]: [u32; 2]) -> Option<String> {
        if let Some(other) = self.after(damage).next().filter(|other| other.steps < steps) {
            let other = happened(other, damage);
            return Some(format!("{other} so this is not the latency of one damage alone"));
        }
        (episodes - damage.episodes == AFTER as u32).then(|| {
            format!(
                "the return stayed above the line, and {AFTER} episodes is the least there can be"
            )
        })
    }

    /// Says so if there has been no route to the goal from this damage on.
    fn stuck_since(&self, damage: &Change) -> Option<String> {
        no_route(damage).filter(|_| self.after(damage).all(|later| later.route.is_none()))
    }
}

/// A later change, as the start of a sentence.
fn happened(later: &Change, damage: &Change) -> String {
    let what = if later.breaks { "broke" } else { "was repaired by hand" };
    let gap = later.episodes - damage.episodes;
    let unit = if gap == 1 { "episode" } else { "episodes" };
    format!("\"{}\" {what} {gap} {unit} after the damage,", later.actuator)
}

fn no_route(damage: &Change) -> Option<String> {
    let missed = listed(&Vec::from_iter(damage.missed.iter().map(|name| format!("\"{name}\""))));
    let reason = format!("without {missed} no route leads to the goal, so no agent can recover");
    damage.route.is_none().then_some(reason)
}

fn not_learned(damage: &Change, before: Option<f64>, earlier: &[Repair]) -> String {
    let cause = match earlier.iter().rfind(|repair| repair.line.is_some()) {
        Some(repair) => format!("had not got over the damage to \"{}\"", repair.damage.actuator),
        None => "had not learned the task".into(),
    };
    // 0.799 must not be said to be 0.80 and under 0.8.
    let evidence = before.map_or("no episode had been played".into(), |mean| {
        format!("its return was {:.2}, under {LEARNED}", mean.min(LEARNED - 0.01))
    });
    let besides = no_route(damage).map_or(String::new(), |reason| format!("; and {reason}"));
    format!("the agent {cause} before this damage ({evidence}){besides}")
}
