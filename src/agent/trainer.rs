//! REINFORCE, one step of the worlds at a time.

use serde::Serialize;

use super::{
    cells,
    network::Inside,
    policy::{Deed, Deeds, Policy},
    run::{Change, Episode, Run},
    schedule::{Moment, Schedule},
    world::{GOAL, MAX_STEPS, MOVES, PLACES, Place, START, WORLDS, World},
};
use crate::{
    Result,
    math::random::Stream,
    nn::{Adam, Buffer, Parameters},
    settings::{Actuator, AgentSettings, Cell, Event, Settings},
};

const MAX_GRADIENT_NORM: f64 = 1.0;

/// One agent learning in eight worlds.
///
/// ```
/// use phiscope::agent::Trainer;
/// use phiscope::settings::{AgentSettings, Cell};
///
/// let settings = AgentSettings { episodes: 3, ..Default::default() };
/// let mut trainer = Trainer::new(&settings, Cell::Riiu, 0)?;
/// while !trainer.run().finished {
///     trainer.step();
/// }
/// assert_eq!(trainer.run().episodes.len(), 3);
/// # Ok::<(), phiscope::Error>(())
/// ```
pub struct Trainer {
    settings: AgentSettings,
    parameters: Parameters<f32>,
    gradients: Buffer<f32>,
    adam: Adam<f32>,
    policy: Policy<f32>,
    choices: Stream,
    /// The episode's random numbers, `[step][world]`. They are drawn in full however soon it ends,
    /// so that every kind of agent meets the same ones.
    draws: [[f64; WORLDS]; MAX_STEPS],
    world: World,
    schedule: Schedule,
    walkers: [Walker; WORLDS],
    /// The episode under way: empty between episodes.
    deeds: Vec<Deeds>,
    steps: u32,
    run: Run,
}

/// The agent in one of the worlds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Walker {
    /// Where it is.
    pub place: Place,
    /// Where it was before each of this episode's moves.
    pub trail: Vec<Place>,
    /// Its move in the latest step, unless it had reached the goal.
    pub tried: Option<Actuator>,
    /// For each place, the chance of each of [`Actuator::ALL`] on its last visit there; zeros if
    /// there has been none.
    #[cfg_attr(target_family = "wasm", tsify(type = "number[][]"))]
    pub policy: [[f32; MOVES]; PLACES],
}

/// What there is to see of an agent after a step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Snapshot {
    /// One in each world.
    pub walkers: Vec<Walker>,
    /// The broken actuators, as the next step will find them.
    pub broken: Vec<Actuator>,
    /// The length of the shortest route to the goal without them, if there is one.
    pub route: Option<u32>,
    /// Its layers.
    pub inside: Inside,
}

impl Trainer {
    /// The cell and the seed are given apart, since the settings may name several of each.
    pub fn new(settings: &AgentSettings, cell: Cell, seed: u32) -> Result<Self> {
        settings.validate()?;
        let mut parameters = Parameters::new(Stream::new(seed, "agent weights"));
        let policy = Policy::new(cells::build(&mut parameters, settings, cell), &mut parameters);
        let adam = Adam::new(parameters.len(), settings.learning_rate);
        let walker =
            Walker { place: START, trail: vec![], tried: None, policy: Default::default() };
        Ok(Self {
            settings: settings.clone(),
            gradients: parameters.zeros(),
            adam: adam.with_clipping(MAX_GRADIENT_NORM),
            policy,
            choices: Stream::new(seed, "agent choices"),
            draws: Default::default(),
            world: World::new(settings.world),
            schedule: Schedule::new(settings)?,
            walkers: std::array::repeat(walker),
            deeds: vec![],
            steps: 0,
            run: Run::new(cell, seed, parameters.len()),
            parameters,
        })
    }

    /// The record so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub(crate) fn now(&self) -> Moment {
        let after = (self.run.episodes.len() as u32, self.deeds.len() as u32);
        Moment { after, steps: self.steps }
    }

    /// Adds a break or a repair. Up to its time, the run is the same as if the settings had held it.
    pub fn schedule(&mut self, event: Event) {
        self.schedule.add(event);
    }

    /// What there is to see of it now.
    pub fn snapshot(&self) -> Snapshot {
        let world = self.schedule.applied(self.world, self.now());
        let is_broken = |&actuator: &Actuator| world.broken[actuator as usize];
        Snapshot {
            walkers: self.walkers.to_vec(),
            broken: Actuator::ALL.into_iter().filter(is_broken).collect(),
            route: world.shortest_route(),
            inside: self.policy.network.inside(),
        }
    }

    /// Moves once in every world, and learns if that ends the episode. A finished run stays as it is.
    pub fn step(&mut self) {
        if self.run.finished {
            return;
        }
        if self.deeds.is_empty() {
            self.start_episode();
        }
        self.apply_schedule();
        self.steps += 1;

        let observation = self.world.observe(&self.walkers.each_ref().map(|walker| walker.place));
        let policies = self.policy.forward(&self.parameters, &observation);
        if !policies.as_flattened().iter().all(|chance| chance.is_finite()) {
            return self.diverge();
        }
        let draws = self.draws[self.deeds.len()];
        self.deeds.push(std::array::from_fn(|index| {
            self.walkers[index].act(&self.world, policies[index], draws[index])
        }));
        if self.deeds.len() == MAX_STEPS || self.walkers.iter().all(|w| w.place == GOAL) {
            self.learn();
        }
    }

    fn start_episode(&mut self) {
        self.policy.reset();
        self.draws.as_flattened_mut().fill_with(|| self.choices.unit());
        for walker in &mut self.walkers {
            walker.place = START;
            walker.trail.clear();
        }
    }

    fn apply_schedule(&mut self) {
        let now = self.now();
        let world = self.schedule.applied(self.world, now);
        self.schedule.forget_due(now);
        for actuator in Actuator::ALL {
            let breaks = world.broken[actuator as usize];
            if breaks != self.world.broken[actuator as usize] {
                let (episodes, steps, route) = (now.after.0, now.steps, world.shortest_route());
                let missed = world.missed_moves();
                self.run.changes.push(Change { breaks, actuator, episodes, steps, route, missed });
            }
        }
        self.world = world;
    }

    fn learn(&mut self) {
        let Self { parameters, gradients, deeds, .. } = self;
        let loss = self.policy.backward(parameters, gradients, deeds, &self.settings);
        let norm = self.adam.step(parameters, gradients);
        if !(norm + loss.total).is_finite() {
            return self.diverge();
        }
        let reward: f64 = deeds.drain(..).flatten().flatten().map(|deed| deed.reward).sum();
        self.run.episodes.push(Episode {
            mean_return: reward / WORLDS as f64,
            phi: self.policy.network.mean_phi(),
            entropy: loss.entropy,
            steps: self.steps,
        });
        self.run.finished = self.run.episodes.len() == self.settings.episodes as usize;
    }

    fn diverge(&mut self) {
        (self.run.diverged_at, self.run.finished) = (Some(self.steps), true);
        // What the layers hold is no longer numbers.
        self.policy.reset();
    }
}

impl Walker {
    /// Picks a move by a number from U(0, 1), and makes it.
    fn act(&mut self, world: &World, policy: [f32; MOVES], mut draw: f64) -> Option<Deed> {
        self.tried = None;
        if self.place == GOAL {
            return None;
        }
        let is_reached = |&chance: &f32| {
            draw -= f64::from(chance);
            draw < 0.0
        };
        let action = policy.iter().position(is_reached).unwrap_or(MOVES - 1);
        let (place, reward) = world.act(self.place, Actuator::ALL[action]);
        self.policy[self.place.index()] = policy;
        self.trail.push(self.place);
        (self.place, self.tried) = (place, Some(Actuator::ALL[action]));
        Some(Deed { action, reward })
    }
}
