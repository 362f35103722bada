//! One kind of agent's figures, over however many seeds it has run on.

use serde::Serialize;

use crate::{
    agent::{
        Change, Episode, Repair,
        RepairStatus::{self, NotRecovered, Pending, Recovered, Undefined},
        Run,
        median::{Median, quartiles},
    },
    experiment::Note,
    settings::{AgentSettings, Cell},
};

/// A policy with less entropy than this, in nats, has all but stopped trying other moves.
const RIGID: f64 = 0.01;

/// Figures about "the damage" are about each run's first.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Tally {
    pub cell: Cell,
    pub label: &'static str,
    pub has_phi: bool,
    pub parameters: usize,
    pub seeds: usize,
    pub recovered: usize,
    pub not_recovered: usize,
    pub undefined: usize,
    pub before: Median,
    pub after: Median,
    pub last: Median,
    pub phi: Median,
    pub peak_phi: Median,
    /// Over the seeds that had learned the task, those that never recovered ranking last.
    pub episodes: Median,
    pub steps: Median,
    pub status: RepairStatus,
    pub reason: Option<String>,
    pub returns: Band,
    pub phis: Band,
    /// Of the first seed.
    pub changes: Vec<Change>,
    pub repairs: Vec<Repair>,
    pub notes: Vec<Note>,
}

/// Quartiles over the seeds, episode by episode.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Band {
    pub low: Vec<f64>,
    pub median: Vec<f64>,
    pub high: Vec<f64>,
}

/// A tally for each of the settings' cells that has a run.
pub(super) fn tallies(settings: &AgentSettings, runs: &[Run]) -> Vec<Tally> {
    let groups = settings.cells().iter().map(|&cell| of_cell(runs, cell));
    groups.filter(|runs| !runs.is_empty()).map(|runs| Tally::new(settings, &runs)).collect()
}

pub(super) fn of_cell(runs: &[Run], cell: Cell) -> Vec<&Run> {
    runs.iter().filter(|run| run.cell == cell).collect()
}

/// How a run's first damage went, and why there is no latency if there is none.
pub(super) fn outcome(settings: &AgentSettings, run: &Run) -> (RepairStatus, Option<String>) {
    let nothing_broke = || match settings.damage.actuator() {
        Some(_) if run.changes.is_empty() => {
            let (clock, at) = (settings.damage_clock, settings.damage_at);
            format!("nothing broke before the run ended (the damage was set for {clock} {at})")
        }
        _ => "nothing broke".into(),
    };
    match run.repairs().next() {
        Some(repair) => (repair.status, repair.reason),
        None if run.finished => (Undefined, Some(run.divergence().unwrap_or_else(nothing_broke))),
        None => (Pending, None),
    }
}

impl Tally {
    fn new(settings: &AgentSettings, runs: &[&Run]) -> Self {
        let outcomes: Vec<_> = runs.iter().map(|run| outcome(settings, run)).collect();
        let count = |status| outcomes.iter().filter(|outcome| outcome.0 == status).count();
        let repairs: Vec<Repair> = runs.iter().filter_map(|run| run.repairs().next()).collect();
        let latency = |of: fn(&Repair) -> Option<u32>| {
            let learned = repairs.iter().filter(|repair| repair.status != Undefined);
            Median::of(learned.map(|repair| of(repair).map_or(f64::INFINITY, f64::from)))
        };
        let episodes = latency(|repair| repair.episodes);
        let status = match episodes.value {
            Some(_) => Recovered,
            None => {
                [Pending, NotRecovered].into_iter().find(|&s| count(s) > 0).unwrap_or(Undefined)
            }
        };
        Self {
            cell: runs[0].cell,
            label: runs[0].cell.label(),
            has_phi: matches!(runs[0].cell, Cell::Riiu | Cell::RiiuNoMeta),
            parameters: runs[0].parameters,
            seeds: runs.len(),
            recovered: count(Recovered),
            not_recovered: count(NotRecovered),
            undefined: count(Undefined),
            before: Median::of(repairs.iter().filter_map(|repair| repair.before)),
            after: Median::of(repairs.iter().filter_map(|repair| repair.after)),
            last: Median::of(runs.iter().filter_map(|run| run.final_return())),
            phi: Median::of(runs.iter().filter_map(|run| run.mean_phi())),
            peak_phi: Median::of(runs.iter().filter_map(|run| run.peak_phi())),
            episodes,
            steps: latency(|repair| repair.steps),
            status,
            reason: shared_reason(&outcomes, status),
            returns: Band::of(runs, |episode| Some(episode.mean_return)),
            phis: Band::of(runs, |episode| episode.phi),
            changes: runs[0].changes.clone(),
            repairs: runs[0].repairs().collect(),
            notes: notes(settings, runs),
        }
    }

    /// The repair latency in words.
    pub fn latency(&self) -> String {
        match (self.episodes.value, self.steps.value) {
            (Some(episodes), Some(steps)) => format!("{steps} steps ({episodes} episodes)"),
            _ => self.status.to_string(),
        }
    }
}

/// The reason of the seeds that have this status if they all give the same, and else the gist.
fn shared_reason(
    outcomes: &[(RepairStatus, Option<String>)],
    status: RepairStatus,
) -> Option<String> {
    let mut reasons = outcomes.iter().filter(|outcome| outcome.0 == status).map(|(_, why)| why);
    let first = reasons.next()?;
    match status {
        _ if reasons.all(|reason| reason == first) => first.clone(),
        NotRecovered => {
            Some("half or more of the seeds that had learned the task never got back".into())
        }
        Undefined => Some("no seed had learned the task and then met the damage".into()),
        Recovered | Pending => None,
    }
}

impl Band {
    fn of(runs: &[&Run], figure: fn(&Episode) -> Option<f64>) -> Self {
        let at = |index: usize| {
            quartiles(runs.iter().filter_map(|run| figure(run.episodes.get(index)?)))
        };
        let (low, median, high) = (0..).map_while(at).map(<(_, _, _)>::from).collect();
        Self { low, median, high }
    }
}

fn notes(settings: &AgentSettings, runs: &[&Run]) -> Vec<Note> {
    let usual = AgentSettings::default().learning_rate;
    let which = |run: &Run, count: usize| match runs.len() {
        1 => run.cell.label().to_owned(),
        all => {
            format!("{}, on {count} of {all} seeds, such as seed {},", run.cell.label(), run.seed)
        }
    };
    let diverged: Vec<_> = runs.iter().filter_map(|run| Some((run, run.divergence()?))).collect();
    let divergence = diverged.first().map(|(run, when)| {
        format!(
            "{} {when}: its numbers overflowed, and the figures are those up to then. Try a \
             smaller learning rate: the default is {usual}.",
            which(run, diverged.len())
        )
    });
    let is_rigid = |run: &&&Run| {
        let is_stuck = |last: &Episode| last.entropy < RIGID && last.mean_return < 0.0;
        run.finished && run.diverged_at.is_none() && run.episodes.last().is_some_and(is_stuck)
    };
    let rigid: Vec<_> = runs.iter().filter(is_rigid).collect();
    let collapse = rigid.first().map(|run| {
        format!(
            "{} collapsed: its policy has become certain of moves that miss the goal, so it no \
             longer explores or learns. Try a smaller learning rate or a larger entropy bonus.",
            which(run, rigid.len())
        )
    });
    let all = [
        ("training", divergence),
        ("training", collapse),
        ("auto-phi", why_no_phi(settings, runs[0].cell)),
    ];
    all.into_iter()
        .filter_map(|(topic, text)| Some(Note { topic: topic.into(), text: text? }))
        .collect()
}

/// Says so if the settings leave Auto-Φ nothing to measure.
fn why_no_phi(settings: &AgentSettings, cell: Cell) -> Option<String> {
    let AgentSettings { window, rank, hidden, .. } = *settings;
    let width = hidden + settings.meta_width(cell) as u32;
    let cause = match cell {
        Cell::Gru | Cell::Mlp => return None,
        _ if window <= rank + 1 => {
            format!("a window of {window} steps spans at most {}", window - 1)
        }
        _ if width <= rank => format!("a state {width} wide has only {width}"),
        _ => return None,
    };
    Some(format!(
        "Auto-Φ is 0 by construction, whatever the agent does: it measures what lies beyond the top \
         {rank} directions, and {cause}."
    ))
}
