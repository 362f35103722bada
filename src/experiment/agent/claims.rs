//! What the RIIU paper reports, beside what was measured.

use serde::Serialize;

use super::Tally;
use crate::{
    figure::Figure,
    settings::{AgentSettings, Cell},
};

/// One of the paper's figures, beside ours.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Claim {
    /// Which figure.
    pub what: &'static str,
    /// What the paper gives for it.
    pub paper: &'static str,
    /// `None` if it is about an agent that was not run.
    pub measured: Option<String>,
}

pub(super) fn claims(settings: &AgentSettings, tallies: &[Tally]) -> Vec<Claim> {
    let find = |cell| tallies.iter().find(|tally| tally.cell == cell);
    let [riiu, no_meta, gru] = [Cell::Riiu, Cell::RiiuNoMeta, Cell::Gru].map(find);
    let claim = |what, paper, measured| Claim { what, paper, measured };
    let at_this_window = match settings.window {
        8 => Some(("Auto-Φ, window of 8", "0")),
        32 => Some(("Auto-Φ, window of 32", "about 0.7 %")),
        64 => Some(("Auto-Φ, window of 64", "over 2.5 %")),
        _ => None,
    };
    let mut claims = vec![
        claim("Repair, RIIU", "13 steps", riiu.map(latency)),
        claim("Repair, no meta-state", "27 steps", no_meta.map(latency)),
        claim("Repair, GRU", "twice the RIIU's; no figure given", gru.map(latency)),
        claim("Auto-Φ, RIIU", "0.4 to 2.1 % in the main run", riiu.map(phi)),
        claim("Auto-Φ, no meta-state", "a fifth of the RIIU's", no_meta.map(phi)),
    ];
    claims.extend(at_this_window.map(|(what, paper)| claim(what, paper, riiu.map(phi))));
    claims
}

fn latency(tally: &Tally) -> String {
    let found = match tally.episodes.number().zip(tally.steps.number()) {
        Some((episodes, steps)) => format!("{steps} steps ({episodes} episodes)"),
        None => words(&tally.episodes),
    };
    found + &behind(tally, tally.seeds - tally.undefined)
}

/// The paper reads its figures off curves, so a mean alone would be unfair to them.
fn phi(tally: &Tally) -> String {
    let percent = |share: f64| format!("{:.2} %", 100.0 * share);
    match tally.phi.number().zip(tally.peak_phi.number()) {
        Some((mean, peak)) => {
            format!("mean {}, peak {}{}", percent(mean), percent(peak), behind(tally, tally.seeds))
        }
        None => words(&tally.phi),
    }
}

fn words(figure: &Figure) -> String {
    figure.value.words().unwrap_or_default().into()
}

/// How many seeds a median rests on.
fn behind(tally: &Tally, seeds: usize) -> String {
    match seeds {
        _ if tally.seeds == 1 || seeds == 0 => String::new(),
        1 => "; 1 seed".into(),
        _ => format!("; median of {seeds} seeds"),
    }
}
