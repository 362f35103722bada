//! The breaks and repairs that are still to come.

use crate::{
    Error, Result,
    agent::worlds::maze::World,
    settings::{AgentSettings, Clock, Event},
};

/// How far a run has got.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    /// Whole episodes played, and steps of the one under way.
    pub after: (u32, u32),
    /// Steps of the whole run.
    pub steps: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Schedule {
    /// In the order of their times, each with the steps of the whole run that it also waits for.
    waiting: Vec<(Event, u32)>,
}

impl Schedule {
    pub(super) fn new(settings: &AgentSettings) -> Result<Self> {
        let (episodes, steps) = match settings.damage_clock {
            Clock::Episode => (settings.damage_at, 0),
            Clock::Step => (0, settings.damage_at),
        };
        let damage = |actuator| (Event { breaks: true, actuator, after: (episodes, 0) }, steps);
        let mut schedule = Self { waiting: Vec::from_iter(settings.damage.actuator().map(damage)) };
        settings.parsed_events().map_err(Error::Input)?.into_iter().for_each(|e| schedule.add(e));
        Ok(schedule)
    }

    /// Of events at the same time, the one added last has the last word.
    pub(super) fn add(&mut self, event: Event) {
        let place = self.waiting.partition_point(|(other, _)| other.after <= event.after);
        self.waiting.insert(place, (event, 0));
    }

    /// The world once everything that is due has happened.
    pub(super) fn applied(&self, mut world: World, now: Moment) -> World {
        for (event, _) in self.waiting.iter().filter(|entry| is_due(entry, now)) {
            world.broken[event.actuator as usize] = event.breaks;
        }
        world
    }

    pub(super) fn forget_due(&mut self, now: Moment) {
        self.waiting.retain(|entry| !is_due(entry, now));
    }
}

fn is_due((event, steps): &(Event, u32), now: Moment) -> bool {
    event.after <= now.after && *steps <= now.steps
}
