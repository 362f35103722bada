//! The agent experiment: train, break an actuator, and time the repair, over cells and seeds.

mod claims;
mod race;
mod report;
mod tally;

pub use claims::Claim;
pub use race::{Frame, Race};
pub use report::prefix;
pub use tally::{Band, Tally};

use serde::Serialize;

use super::Report;
use crate::{
    Result,
    agent::{Run, Trainer},
    settings::{AgentSettings, Cell},
};

/// All that can be said of some runs, finished or not.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Summary {
    pub tallies: Vec<Tally>,
    pub claims: Vec<Claim>,
    pub report: Report,
}

impl Summary {
    pub fn new(settings: &AgentSettings, runs: &[Run], seconds: f64) -> Self {
        let tallies = tally::tallies(settings, runs);
        let report = Report { seconds, ..report::report(settings, runs, &tallies) };
        Self { claims: claims::claims(settings, &tallies), tallies, report }
    }
}

/// Every cell and seed that the settings ask for, seed by seed.
pub fn jobs(settings: &AgentSettings) -> Vec<(Cell, u32)> {
    let cells = settings.cells();
    settings.all_seeds().flat_map(|seed| cells.iter().map(move |&cell| (cell, seed))).collect()
}

/// Trains one agent to the end, and calls `on_episode` after each episode.
pub fn train(
    settings: &AgentSettings,
    cell: Cell,
    seed: u32,
    on_episode: impl Fn(),
) -> Result<Run> {
    let mut trainer = Trainer::new(settings, cell, seed)?;
    while !trainer.run().finished {
        trainer.step();
        if trainer.now().after.1 == 0 {
            on_episode();
        }
    }
    Ok(trainer.run().clone())
}

/// Trains all that the settings ask for in the current rayon pool. `progress` is told the share of
/// the episodes that has been played.
#[cfg(not(target_family = "wasm"))]
pub fn measure(settings: &AgentSettings, progress: impl Fn(f64) + Sync) -> Result<Report> {
    use std::sync::atomic::{AtomicU32, Ordering};

    use rayon::prelude::*;

    use crate::settings::Settings;

    let start = web_time::Instant::now();
    settings.validate()?;
    let (jobs, played) = (jobs(settings), AtomicU32::new(0));
    let episodes = jobs.len() as f64 * f64::from(settings.episodes);
    let count = || progress(f64::from(played.fetch_add(1, Ordering::Relaxed) + 1) / episodes);
    let runs =
        jobs.par_iter().with_max_len(1).map(|&(cell, seed)| train(settings, cell, seed, count));
    let runs: Vec<Run> = runs.collect::<Result<_>>()?;
    Ok(Summary::new(settings, &runs, start.elapsed().as_secs_f64()).report)
}
