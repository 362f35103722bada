//! What the RIIU paper reports, beside what was measured.

use serde::Serialize;

use super::Tally;
use crate::{
    agent::RepairStatus,
    settings::{AgentSettings, Cell},
};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Claim {
    pub what: &'static str,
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
        claim("Repair, RIIU", "13 steps", riiu.map(Tally::latency)),
        claim("Repair, no meta-state", "27 steps", no_meta.map(Tally::latency)),
        claim("Repair, GRU", "twice the RIIU's; no figure given", gru.map(Tally::latency)),
        claim("Auto-Φ, RIIU", "0.4 to 2.1 % in the main run", riiu.map(phi)),
        claim("Auto-Φ, no meta-state", "a fifth of the RIIU's", no_meta.map(phi)),
    ];
    claims.extend(at_this_window.map(|(what, paper)| claim(what, paper, riiu.map(phi))));
    claims
}

/// The paper reads its figures off curves, so a mean alone would be unfair to them.
fn phi(tally: &Tally) -> String {
    let pending = || RepairStatus::Pending.to_string();
    tally.phi.value.zip(tally.peak_phi.value).map_or_else(pending, |(mean, peak)| {
        format!("mean {:.2} %, peak {:.2} %", 100.0 * mean, 100.0 * peak)
    })
}
