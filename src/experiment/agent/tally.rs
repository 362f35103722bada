//! One kind of agent's figures, over however many seeds it has run on.

use serde::Serialize;

use super::{health, seed::Seed};
use crate::{
    agent::{Change, Episode, Repair, RepairStatus, Run},
    figure::{Bound, Censored, Figure, Note, Value},
    math::statistics::Sorted,
    settings::{AgentSettings, Cell},
};

/// One kind of agent's figures. Over several seeds each is a median, with its interval from six on.
///
/// "The damage" is the scheduled one. Until that strikes, or if there is none, it is the first that
/// was not repaired by hand, or else the last.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Tally {
    /// The kind of agent.
    pub cell: Cell,
    /// As a person reads that.
    pub label: &'static str,
    /// Whether it has an Auto-Φ.
    pub has_phi: bool,
    /// How many it learns.
    pub parameters: usize,
    /// How many seeds it has run on.
    pub seeds: usize,
    /// Those on which it recovered by itself.
    pub recovered: usize,
    /// Those on which it never did.
    pub not_recovered: usize,
    /// Those on which a repair by hand or another damage came first.
    pub cut_short: usize,
    /// Those on which there was nothing to repair. They are in no median of the latency.
    pub undefined: usize,
    /// The return before the damage.
    pub before: Figure,
    /// The return just after it.
    pub after: Figure,
    /// The return of the last ten episodes.
    pub last: Figure,
    /// Auto-Φ over the whole run.
    pub phi: Figure,
    /// Auto-Φ of the episode in which it was highest.
    pub peak_phi: Figure,
    /// The repair latency, in which a seed that never recovered ranks last.
    pub episodes: Figure,
    /// The same in steps.
    pub steps: Figure,
    /// How the damage ended for the median seed.
    pub status: RepairStatus,
    /// Why there is no latency, or what to bear in mind about it.
    pub reason: Option<String>,
    /// The return, episode by episode.
    pub returns: Band,
    /// Auto-Φ, episode by episode.
    pub phis: Band,
    /// The first seed's breaks and repairs.
    pub changes: Vec<Change>,
    /// How the first seed fared around each damage.
    pub repairs: Vec<Repair>,
    /// What went wrong in training, if anything did.
    pub notes: Vec<Note>,
}

/// Quartiles over the seeds, episode by episode.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Band {
    /// The lower quartile.
    pub low: Vec<f64>,
    /// The median.
    pub median: Vec<f64>,
    /// The upper quartile.
    pub high: Vec<f64>,
}

impl Tally {
    /// Of one run or more, all of one cell.
    pub(super) fn new(settings: &AgentSettings, runs: &[&Run]) -> Self {
        use RepairStatus::{Interrupted, NotRecovered, Pending, Recovered, RepairedByHand};

        let seeds = Vec::from_iter(runs.iter().map(|run| Seed::of(settings, run)));
        let count = |status| seeds.iter().filter(|seed| seed.status == status).count();
        let over_seeds = |of: fn(&Seed) -> &Figure| median(&Vec::from_iter(seeds.iter().map(of)));
        let (mut episodes, mut steps) =
            (over_seeds(|seed| &seed.episodes), over_seeds(|seed| &seed.steps));
        let status = match &episodes.value {
            Value::Number { .. } => Recovered,
            Value::Censored(Censored { bound: Bound::Never, .. }) => NotRecovered,
            _ => {
                let mut others = [Pending, RepairedByHand, Interrupted].into_iter();
                others.find(|&status| count(status) > 0).unwrap_or(RepairStatus::Undefined)
            }
        };
        let reason = shared_reason(&seeds, status);
        for latency in [&mut episodes, &mut steps].into_iter().filter(|_| seeds.len() > 1) {
            match &mut latency.value {
                Value::Censored(censored) => censored.reason.clone_from(&reason),
                Value::Undefined(undefined) => {
                    reason.iter().for_each(|own| undefined.reason.clone_from(own))
                }
                Value::Number { .. } => {}
            }
        }
        Self {
            cell: runs[0].cell,
            label: runs[0].cell.label(),
            has_phi: runs[0].cell.has_phi(),
            parameters: runs[0].parameters,
            seeds: runs.len(),
            recovered: count(Recovered),
            not_recovered: count(NotRecovered),
            cut_short: count(RepairedByHand) + count(Interrupted),
            undefined: count(RepairStatus::Undefined),
            before: over_seeds(|seed| &seed.before),
            after: over_seeds(|seed| &seed.after),
            last: over_seeds(|seed| &seed.last),
            phi: over_seeds(|seed| &seed.phi),
            peak_phi: over_seeds(|seed| &seed.peak_phi),
            episodes,
            steps,
            status,
            reason,
            returns: Band::of(runs, |episode| Some(episode.mean_return)),
            phis: Band::of(runs, |episode| episode.phi),
            changes: runs[0].changes.clone(),
            repairs: runs[0].repairs(),
            notes: health::notes(settings, runs),
        }
    }
}

/// The median of the figures that are defined. One that is censored takes part at each end of where
/// it could lie, so that the median is a number only if it is sure. A caveat that all share is kept.
fn median(figures: &[&Figure]) -> Figure {
    let ranges = figures.iter().filter_map(|figure| figure.value.range());
    let sorted = |end: usize| Sorted::new(ranges.clone().map(|range| range[end]));
    let Some((lows, highs)) = sorted(0).zip(sorted(1)).filter(|_| figures.len() > 1) else {
        return figures[0].clone();
    };
    let censored = |bound| {
        let alike = figures.iter().find_map(|figure| match &figure.value {
            Value::Censored(own) if (own.bound == Bound::Never) == (bound == Bound::Never) => {
                Some(own)
            }
            _ => None,
        });
        Value::Censored(Censored {
            bound,
            words: alike.expect("one is").words.clone(),
            reason: None,
        })
    };
    let between = |low: f64, high: f64| match low {
        f64::INFINITY => censored(Bound::Never),
        _ if low == high => low.into(),
        _ => censored(Bound::AtLeast(low)),
    };
    let ends = lows.median_interval().zip(highs.median_interval());
    let numbered = || figures.iter().filter(|figure| figure.number().is_some());
    let mut caveats = numbered().next().map_or(Vec::new(), |first| first.caveats.clone());
    caveats.retain(|caveat| numbered().all(|figure| figure.caveats.contains(caveat)));
    Figure {
        value: between(lows.median(), highs.median()),
        interval: ends.map(|([min, low], [_, high])| [between(min, min), between(low, high)]),
        caveats,
        ..figures[0].clone()
    }
}

/// The reason of the seeds that have this status if they all give the same, and else the gist.
fn shared_reason(seeds: &[Seed], status: RepairStatus) -> Option<String> {
    let mut reasons = seeds.iter().filter(|seed| seed.status == status).map(|seed| &seed.reason);
    let first = reasons.next()?;
    let gist = match status {
        _ if reasons.all(|reason| reason == first) => return first.clone(),
        RepairStatus::NotRecovered => {
            "half or more of the seeds that had learned the task never got back"
        }
        RepairStatus::RepairedByHand => {
            "the actuator was repaired before enough seeds had got back"
        }
        RepairStatus::Interrupted => "another actuator broke before enough seeds had got back",
        RepairStatus::Undefined => "no seed had learned the task and then met the damage",
        RepairStatus::Recovered | RepairStatus::Pending => return None,
    };
    Some(gist.into())
}

impl Band {
    fn of(runs: &[&Run], figure: fn(&Episode) -> Option<f64>) -> Self {
        let at = |index: usize| {
            let sorted =
                Sorted::new(runs.iter().filter_map(|run| figure(run.episodes.get(index)?)))?;
            Some((sorted.quantile(0.25), sorted.median(), sorted.quantile(0.75)))
        };
        let (low, median, high) = (0..).map_while(at).collect();
        Self { low, median, high }
    }
}
