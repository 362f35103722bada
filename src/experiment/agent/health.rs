//! Notes on training that went wrong, and on settings that leave nothing to measure.

use crate::{
    agent::{Episode, Run},
    figure::Note,
    settings::{AgentSettings, Cell},
};

/// A policy with less entropy than this, in nats, has all but stopped trying other moves.
const RIGID: f64 = 0.01;

pub(super) fn notes(settings: &AgentSettings, runs: &[&Run]) -> Vec<Note> {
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
    all.into_iter().filter_map(|(topic, text)| Some(Note::new(topic, text?))).collect()
}

/// Says so if the settings leave Auto-Φ nothing to measure.
fn why_no_phi(settings: &AgentSettings, cell: Cell) -> Option<String> {
    let AgentSettings { window, rank, hidden, .. } = *settings;
    let width = hidden + if cell == Cell::Riiu { settings.meta } else { 0 };
    let cause = match cell {
        _ if !cell.has_phi() => return None,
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
