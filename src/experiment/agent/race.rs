//! Agents that are watched: they keep in step, and can be broken and repaired as they go.

use serde::Serialize;

use crate::{
    Result,
    agent::{Plan, Run, Snapshot, Trainer},
    settings::{Actuator, AgentSettings, Event, Settings},
};

/// Each of the settings' cells on their first seed. One that ends an episode early waits for the
/// others, so "now" is the same for all.
pub struct Race {
    settings: AgentSettings,
    trainers: Vec<Trainer>,
    /// The episode of the latest step, and its number in that episode, both from 1.
    latest: (u32, u32),
}

/// What there is to see after a step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Frame {
    /// The episode of the latest step, from 1. It is 0 before the first step.
    pub episode: u32,
    /// That step's number in its episode, likewise.
    pub step: u32,
    /// The world.
    pub plan: Plan,
    /// One for each cell.
    pub agents: Vec<Snapshot>,
    /// Grows whenever the runs' records do, so a viewer knows when to ask for them.
    pub records: usize,
    /// Whether every run is over.
    pub finished: bool,
}

impl Race {
    /// With no step taken.
    pub fn new(settings: &AgentSettings) -> Result<Self> {
        let trainers =
            settings.cells().iter().map(|&cell| Trainer::new(settings, cell, settings.seed));
        Ok(Self {
            settings: settings.clone(),
            trainers: trainers.collect::<Result<_>>()?,
            latest: (0, 0),
        })
    }

    /// With every break and repair so far: these settings replay the race.
    pub fn settings(&self) -> &AgentSettings {
        &self.settings
    }

    /// The whole episodes and then steps that all have played, or `None` once they have finished.
    pub fn now(&self) -> Option<(u32, u32)> {
        let running = self.trainers.iter().filter(|trainer| !trainer.run().finished);
        running.map(|trainer| trainer.now().after).min()
    }

    /// Moves each agent that is not waiting for the others.
    pub fn step(&mut self) {
        let Some(now) = self.now() else { return };
        self.trainers
            .iter_mut()
            .filter(|trainer| trainer.now().after == now)
            .for_each(Trainer::step);
        self.latest = (now.0 + 1, now.1 + 1);
    }

    /// Breaks or repairs an actuator of every agent, from the next step on.
    pub fn intervene(&mut self, actuator: Actuator, breaks: bool) -> Result<()> {
        let Some(after) = self.now() else { return Ok(()) };
        let event = Event { breaks, actuator, after };
        let events = format!("{},{event}", self.settings.events).trim_start_matches(',').into();
        let settings = AgentSettings { events, ..self.settings.clone() };
        settings.validate()?;
        self.settings = settings;
        self.trainers.iter_mut().for_each(|trainer| trainer.schedule(event));
        Ok(())
    }

    /// Each agent's record so far.
    pub fn runs(&self) -> Vec<Run> {
        self.trainers.iter().map(|trainer| trainer.run().clone()).collect()
    }

    /// What there is to see now.
    pub fn frame(&self) -> Frame {
        let agents = self.trainers.iter().map(Trainer::snapshot).collect();
        let runs = self.trainers.iter().map(Trainer::run);
        let records =
            runs.map(|run| run.episodes.len() + run.changes.len() + usize::from(run.finished));
        Frame {
            episode: self.latest.0,
            step: self.latest.1,
            plan: Plan::of(self.settings.world),
            agents,
            records: records.sum(),
            finished: self.now().is_none(),
        }
    }
}
