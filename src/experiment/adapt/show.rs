//! Agents that are watched side by side, and meet the settings' events.

use serde::Serialize;

use crate::{
    Control, Error, Result,
    agent::{Practised, Sight, Watch},
    settings::{AdaptSettings, Cell, Settings, TimedMishap},
};

/// The same settings always give the same show, so a link replays it.
pub struct Show {
    settings: AdaptSettings,
    mishaps: Vec<TimedMishap>,
    agents: Vec<(Cell, Watch)>,
    steps: u32,
}

/// What there is to see after a step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Scene {
    /// The steps so far.
    pub step: u32,
    /// The events that came just before this one, as the setting spells them.
    pub events: Vec<String>,
    /// Each agent's kind, and what it did.
    pub agents: Vec<(Cell, Sight)>,
}

impl Show {
    /// With no step taken.
    pub fn new<'a>(
        settings: &AdaptSettings,
        agents: impl IntoIterator<Item = &'a Practised>,
    ) -> Result<Self> {
        settings.validate()?;
        let watch = |agent: &Practised| {
            (agent.cell, Watch::new(&agent.with_lesion(settings.lesion), settings.seed))
        };
        Ok(Self {
            settings: settings.clone(),
            mishaps: settings.mishaps().map_err(Error::Input)?,
            agents: agents.into_iter().map(watch).collect(),
            steps: 0,
        })
    }

    /// Adds an event before the next step, such as `dead-up`, and drops any that were still to come.
    /// Returns the `events` that replay it all.
    pub fn intervene(&mut self, mishap: &str) -> Result<String> {
        let past =
            self.mishaps.iter().filter(|mishap| mishap.1 <= self.steps).map(ToString::to_string);
        let events = Vec::from_iter(past.chain([format!("{mishap}-{}", self.steps)])).join(",");
        let settings = AdaptSettings { events, ..self.settings.clone() };
        self.mishaps = settings.mishaps().map_err(Error::Input)?;
        self.settings = settings;
        Ok(self.settings.events.clone())
    }

    /// Moves every agent once, unless the show is over.
    pub fn step(&mut self) -> Result<Option<Scene>> {
        if self.steps == self.settings.watch {
            return Ok(None);
        }
        let due = Vec::from_iter(self.mishaps.iter().filter(|mishap| mishap.1 == self.steps));
        let step = |(cell, watch): &mut (Cell, Watch)| {
            due.iter().for_each(|mishap| watch.suffer(mishap.0));
            Ok((*cell, watch.step()?))
        };
        let agents = self.agents.iter_mut().map(step).collect::<Result<_>>()?;
        self.steps += 1;
        Ok(Some(Scene {
            step: self.steps,
            events: due.iter().map(ToString::to_string).collect(),
            agents,
        }))
    }

    /// Every step of one agent.
    pub(super) async fn to_the_end(
        settings: &AdaptSettings,
        agent: &Practised,
        control: &dyn Control,
    ) -> Result<Vec<Sight>> {
        let (mut show, mut sights) = (Self::new(settings, [agent])?, Vec::new());
        while let Some(scene) = show.step()? {
            control.progress("watching", f64::from(scene.step) / f64::from(settings.watch));
            control.pause().await?;
            sights.extend(scene.agents.into_iter().map(|(_, sight)| sight));
        }
        Ok(sights)
    }
}
