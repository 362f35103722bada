//! One run's figures, about the damage that its headline is about.

use crate::{
    Undefined,
    agent::{Repair, RepairStatus, Run},
    figure::{Figure, Unit, Value},
    settings::{AgentSettings, Clock},
};

/// The figures of one seed.
pub(super) struct Seed {
    pub status: RepairStatus,
    pub reason: Option<String>,
    pub before: Figure,
    pub after: Figure,
    pub last: Figure,
    pub phi: Figure,
    pub peak_phi: Figure,
    pub episodes: Figure,
    pub steps: Figure,
}

impl Seed {
    pub(super) fn of(settings: &AgentSettings, run: &Run) -> Self {
        let repair = the_repair(settings, run);
        let (status, reason, [episodes, steps]) = match repair.clone() {
            Some(Repair { status, reason, episodes, steps, .. }) => {
                (status, reason, [episodes, steps])
            }
            None => undamaged(settings, run),
        };
        let figure = |label, unit, number: Option<f64>, why_none: &str| {
            let words = if run.finished { "undefined" } else { "not yet" }.into();
            Figure::new(label, unit, number.ok_or(Undefined { words, reason: why_none.into() }))
        };
        let around = |label, of: fn(&Repair) -> Option<f64>| {
            let why_none =
                if repair.is_some() { "no episode was played then" } else { "nothing broke" };
            figure(label, Unit::None, repair.as_ref().and_then(of), why_none)
        };
        let no_episode = "no episode has ended";
        let of_phi = |label, number| match run.cell.has_phi() {
            true => figure(label, Unit::Share, number, no_episode),
            false => {
                let reason = "only an RIIU keeps a window of its own states".into();
                Figure::new(
                    label,
                    Unit::Share,
                    Value::Undefined(Undefined { words: "none".into(), reason }),
                )
            }
        };
        Self {
            before: around("Return before the damage", |repair| repair.before),
            after: around("Return just after the damage", |repair| repair.after),
            last: figure("Return at the end", Unit::None, run.final_return(), no_episode)
                .headline(),
            phi: of_phi("Auto-Φ, mean", run.mean_phi()).headline(),
            peak_phi: of_phi("Auto-Φ, peak", run.peak_phi()),
            episodes: episodes.headline(),
            steps,
            status,
            reason,
        }
    }
}

fn the_repair(settings: &AgentSettings, run: &Run) -> Option<Repair> {
    let repairs = run.repairs();
    let is_scheduled = |Repair { damage, .. }: &&Repair| {
        let time =
            if settings.damage_clock == Clock::Episode { damage.episodes } else { damage.steps };
        Some(damage.actuator) == settings.damage.actuator() && time == settings.damage_at
    };
    let lasting = || repairs.iter().find(|repair| run.undoing(&repair.damage).is_none());
    repairs.iter().find(is_scheduled).or_else(lasting).or(repairs.last()).cloned()
}

/// The status, the reason and the latencies of a run in which nothing has broken.
fn undamaged(settings: &AgentSettings, run: &Run) -> (RepairStatus, Option<String>, [Figure; 2]) {
    let (clock, at) = (settings.damage_clock, settings.damage_at);
    let reason = run.divergence().unwrap_or(match settings.damage.actuator() {
        _ if !run.finished => "nothing has broken so far".into(),
        Some(_) => {
            format!("nothing broke before the run ended (the damage was set for {clock} {at})")
        }
        None => "nothing broke".into(),
    });
    let (status, words) = match run.finished {
        true => (RepairStatus::Undefined, "undefined"),
        false => (RepairStatus::Pending, "no damage yet"),
    };
    let none = Value::Undefined(Undefined { words: words.into(), reason: reason.clone() });
    let latencies =
        [Unit::Episodes, Unit::Steps].map(|unit| Figure::new(Repair::LATENCY, unit, none.clone()));
    (status, run.finished.then_some(reason), latencies)
}
