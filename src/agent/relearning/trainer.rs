//! REINFORCE, one step of the worlds at a time.

use serde::Serialize;

use super::{
    policy::{Deed, Deeds, Policy},
    run::{Change, Episode, Run},
    schedule::{Moment, Schedule},
};
use crate::{
    Result,
    agent::{
        cells::{self, Inside, Shared, Sizes},
        worlds::{
            Environment, Place,
            maze::{ACTIONS, GOAL, MAX_STEPS, Maze, PLACES, START, WORLDS, World},
            pick,
        },
    },
    math::random::Stream,
    nn::{Adam, Buffer, Parameters},
    phi::auto::AutoPhi,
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
    maze: Maze,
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
    pub policy: [[f32; ACTIONS]; PLACES],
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
        let maze = Maze { world: World::new(settings.world), places: vec![START; WORLDS] };
        let [layers, hidden, meta, top_k, window, rank] = [
            settings.layers,
            settings.hidden,
            settings.meta,
            settings.top_k,
            settings.window,
            settings.rank,
        ]
        .map(|size| size as usize);
        let sizes = Sizes {
            observed: maze.observed(),
            outputs: maze.actions(),
            layers,
            hidden,
            meta,
            top_k,
        };
        let network = cells::build(&mut parameters, sizes, cell, |width| {
            Shared(AutoPhi::new(width, window, rank))
        });
        let policy = Policy::new(network, &mut parameters, maze.actions());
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
            maze,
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
        let world = self.schedule.applied(self.maze.world, self.now());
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

        let chances = self.policy.forward(&self.parameters, &self.maze.observe());
        if !chances.iter().all(|chance| chance.is_finite()) {
            return self.diverge();
        }
        let draws = self.draws[self.deeds.len()];
        let act = |(world, walker): (usize, &mut Walker)| {
            let policy = std::array::from_fn(|action| chances[action * WORLDS + world]);
            walker.act(&mut self.maze, world, policy, draws[world])
        };
        self.deeds.push(self.walkers.iter_mut().enumerate().map(act).collect());
        if self.deeds.len() == MAX_STEPS || self.walkers.iter().all(|w| w.place == GOAL) {
            self.learn();
        }
    }

    fn start_episode(&mut self) {
        self.policy.reset(WORLDS);
        self.maze.places.fill(START);
        self.draws.as_flattened_mut().fill_with(|| self.choices.unit());
        for walker in &mut self.walkers {
            walker.place = START;
            walker.trail.clear();
        }
    }

    fn apply_schedule(&mut self) {
        let now = self.now();
        let world = self.schedule.applied(self.maze.world, now);
        self.schedule.forget_due(now);
        for actuator in Actuator::ALL {
            let breaks = world.broken[actuator as usize];
            if breaks != self.maze.world.broken[actuator as usize] {
                let (episodes, steps, route) = (now.after.0, now.steps, world.shortest_route());
                let missed = world.missed_moves();
                self.run.changes.push(Change { breaks, actuator, episodes, steps, route, missed });
            }
        }
        self.maze.world = world;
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
        self.policy.reset(WORLDS);
    }
}

impl Walker {
    /// Picks a move by a number from U(0, 1), and makes it.
    fn act(
        &mut self,
        maze: &mut Maze,
        world: usize,
        policy: [f32; ACTIONS],
        draw: f64,
    ) -> Option<Deed> {
        self.tried = None;
        let action = pick(policy.into_iter(), draw);
        let (reward, place) = (maze.act(world, action)?, maze.places[world]);
        self.policy[self.place.index()] = policy;
        self.trail.push(self.place);
        (self.place, self.tried) = (place, Some(Actuator::ALL[action]));
        Some(Deed { action, reward })
    }
}
