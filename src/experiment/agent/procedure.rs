//! Trains every agent that the settings ask for.

use super::Findings;
use crate::{
    Control, Result,
    agent::{Run, Trainer},
    experiment::{Context, Experiment},
    math::parallel::in_long_stage,
    settings::{AgentSettings, Cell},
};

const STAGE: &str = "training";

/// Trains agents, breaks an actuator, and times their recovery.
#[derive(Debug)]
pub struct Agent;

impl Experiment for Agent {
    type Settings = AgentSettings;
    type Input = ();
    type Outcome = Findings;
    const ABOUT: &'static str = "Train an RIIU agent, break an actuator, and time its recovery";
    const IS_SERIAL: bool = true;

    async fn run(settings: &AgentSettings, _: &(), context: Context<'_>) -> Result<Findings> {
        let one = async |(cell, seed), own: &dyn Control| train(settings, cell, seed, own).await;
        Ok(Findings::new(
            settings,
            in_long_stage(context.control, STAGE, jobs(settings), one).await?,
        ))
    }
}

/// Every cell and seed that the settings ask for, seed by seed.
pub fn jobs(settings: &AgentSettings) -> Vec<(Cell, u32)> {
    let cells = settings.cells();
    settings.all_seeds().flat_map(|seed| cells.iter().map(move |&cell| (cell, seed))).collect()
}

/// Trains one agent to the end.
pub async fn train(
    settings: &AgentSettings,
    cell: Cell,
    seed: u32,
    control: &dyn Control,
) -> Result<Run> {
    let mut trainer = Trainer::new(settings, cell, seed)?;
    while !trainer.run().finished {
        control.progress(STAGE, trainer.run().episodes.len() as f64 / f64::from(settings.episodes));
        control.pause().await?;
        trainer.step();
    }
    Ok(trainer.run().clone())
}
