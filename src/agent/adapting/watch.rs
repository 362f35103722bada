//! A frozen agent that is watched step by step, and can be harmed as it goes.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Practised, examination::overflow, lives::Lives, practised::Mind};
use crate::{
    Result,
    agent::worlds::{
        Place,
        torus::{ACTIONS, MOVES, SIDE},
    },
    math::random::Stream,
    phi::causal::Interventions,
    settings::{Actuator, Body, Mishap},
};

/// The first is shown. The others meet the same mishaps, and give the shares something to count.
const LIVES: usize = 64;
/// Causal integration is taken over this many steps.
const CAUSAL_STEPS: usize = 4;

/// An agent in 64 lives at once.
pub struct Watch {
    weights: Vec<f32>,
    mind: Mind,
    lives: Lives,
    recent: VecDeque<Interventions>,
    steps: usize,
}

/// What there is to see of one step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Sight {
    /// The squares along each edge of the world.
    pub side: u8,
    /// Where the first life is after the step.
    pub place: Place,
    /// Where it is to go.
    pub goal: Place,
    /// How many goals it has reached.
    pub goals_reached: u32,
    /// What its actuators truly do.
    pub body: Body,
    /// The actuator that it used.
    pub action: Actuator,
    /// Whether that shortened its way.
    pub is_useful: bool,
    /// For each actuator, the chance that it gave to each direction, and then to no move.
    #[cfg_attr(target_family = "wasm", tsify(type = "number[][]"))]
    pub self_model: [[f32; MOVES]; ACTIONS],
    /// The share of all the lives whose move was useful.
    pub useful: f64,
    /// Their mean Auto-Φ, if the agent has one.
    pub auto_phi: Option<f64>,
    /// Their causal integration over the last four steps, in per cent, if it is defined.
    pub causal_percent: Option<f64>,
}

impl Watch {
    /// With no step taken.
    pub fn new(agent: &Practised, seed: u32) -> Self {
        let mut mind = agent.mind();
        let lives = Lives::begin(&mut mind, LIVES, &mut Stream::new(seed, "watch"));
        Self { weights: agent.weights.clone(), mind, lives, recent: VecDeque::new(), steps: 0 }
    }

    /// Does something to every life, from the next step on. It must leave a route.
    pub(crate) fn suffer(&mut self, mishap: Mishap) {
        self.lives.torus.lives.iter_mut().for_each(|life| life.body = mishap.applied_to(life.body));
        if mishap == Mishap::Renew {
            self.lives.clear_memory(&mut self.mind);
        }
    }

    /// Moves once in every life.
    pub fn step(&mut self) -> Result<Sight> {
        let Self { weights, mind, lives, recent, .. } = self;
        lives.intervene(mind, weights, recent.push_back_mut(lives.interventions(mind)));
        let mut sums = recent[0].clone();
        recent.iter().skip(1).for_each(|later| sums.merge(later));
        if recent.len() == CAUSAL_STEPS {
            recent.pop_front();
        }
        mind.network.forget();
        let moment = lives.step(mind, weights).ok_or_else(|| overflow(self.steps))?;
        self.steps += 1;
        let first = &lives.torus.lives[0];
        let deed = first.last.expect("it has just moved");
        Ok(Sight {
            side: SIDE,
            place: first.place,
            goal: first.goal,
            goals_reached: first.goals_reached,
            body: first.body,
            action: deed.action,
            is_useful: deed.is_useful,
            self_model: std::array::from_fn(|action| moment.thought.expects(0, action)),
            useful: lives.useful(),
            auto_phi: mind.network.mean_phi(),
            causal_percent: sums.finish().ok().map(|causal| causal.percent),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{nn::check::assert_close, settings::Cell};

    #[test]
    fn a_life_is_the_same_alone_as_in_a_batch() {
        for cell in Cell::ALL {
            let agent = Practised::novice(cell, &Default::default(), 0);
            let [alone, together] = [1, 40].map(|count| {
                let mut mind = agent.mind();
                let mut lives = Lives::begin(&mut mind, count, &mut Stream::new(0, "test"));
                let mut step = |_| {
                    let chances = lives.step(&mut mind, &agent.weights).unwrap().thought.chances(0);
                    chances.into_iter().chain(mind.network.phi(0).map(|phi| phi as f32))
                };
                Vec::from_iter((0..30).flat_map(&mut step))
            });
            assert_close(&alone, &together, 1e-4);
        }
    }
}
