//! A grid that wraps round, in which the agent must feel for itself what its actuators do.

use super::{Environment, Place};
use crate::{
    math::random::Stream,
    settings::{Actuator, Body},
};

pub(in crate::agent) const SIDE: u8 = 5;
const OFFSETS: usize = (SIDE * SIDE) as usize;
pub(in crate::agent) const ACTIONS: usize = Actuator::ALL.len();
/// The four directions, and then staying in place.
pub(in crate::agent) const MOVES: usize = ACTIONS + 1;
/// The goal's offset, the last action and the move that followed it, each one-hot.
pub(in crate::agent) const OBSERVED: usize = OFFSETS + ACTIONS + MOVES;

/// A move's place among the [`MOVES`].
pub(in crate::agent) fn index_of(direction: Option<Actuator>) -> usize {
    direction.map_or(ACTIONS, |direction| direction as usize)
}

pub(in crate::agent) struct Torus {
    pub lives: Vec<Life>,
}

pub(in crate::agent) struct Life {
    pub place: Place,
    pub goal: Place,
    pub body: Body,
    /// The latest step, once there has been one.
    pub last: Option<Deed>,
    pub goals_reached: u32,
    goals: Stream,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::agent) struct Deed {
    pub action: Actuator,
    pub moved: Option<Actuator>,
    /// Whether it shortened the way to the goal, for the body as it then was.
    pub is_useful: bool,
}

impl Torus {
    /// Each life draws its own goals, so it is the same however many others there are.
    pub(in crate::agent) fn new(lives: usize, stream: &mut Stream) -> Self {
        let life = |_| {
            let place = Place { x: SIDE / 2, y: SIDE / 2 };
            let (body, goals) = (Body::WHOLE, stream.fork());
            let mut life = Life { place, goal: place, body, last: None, goals_reached: 0, goals };
            life.draw_goal();
            life
        };
        Self { lives: (0..lives).map(life).collect() }
    }
}

impl Life {
    fn draw_goal(&mut self) {
        let offset = 1 + self.goals.below(OFFSETS as u32 - 1) as u8;
        self.goal = shifted(self.place, [offset % SIDE, offset / SIDE]);
    }

    /// How far right and down the goal is.
    fn offset(&self) -> [u8; 2] {
        let Self { place, goal, .. } = self;
        [(SIDE + goal.x - place.x) % SIDE, (SIDE + goal.y - place.y) % SIDE]
    }

    /// The fewest steps to the goal. The two axes do not help each other, so they add up.
    fn distance(&self) -> u8 {
        let along = |offset: u8, forward, back| {
            let ways = [(forward, offset), (back, (SIDE - offset) % SIDE)].into_iter();
            let open = ways.filter(|&(direction, _)| self.body.can_go(direction));
            open.map(|(_, steps)| steps).min().expect("a body with no route is refused")
        };
        let [right, down] = self.offset();
        along(right, Actuator::Right, Actuator::Left) + along(down, Actuator::Down, Actuator::Up)
    }
}

fn shifted(Place { x, y }: Place, [right, down]: [u8; 2]) -> Place {
    Place { x: (x + right) % SIDE, y: (y + down) % SIDE }
}

impl Environment for Torus {
    fn lives(&self) -> usize {
        self.lives.len()
    }

    fn observed(&self) -> usize {
        OBSERVED
    }

    fn actions(&self) -> usize {
        ACTIONS
    }

    fn observe(&self) -> Vec<f32> {
        let mut observation = vec![0.0; OBSERVED * self.lives()];
        for (index, life) in self.lives.iter().enumerate() {
            let mut light = |feature: usize| observation[feature * self.lives() + index] = 1.0;
            let [right, down] = life.offset();
            light(usize::from(down * SIDE + right));
            if let Some(Deed { action, moved, .. }) = life.last {
                light(OFFSETS + action as usize);
                light(OFFSETS + ACTIONS + index_of(moved));
            }
        }
        observation
    }

    fn act(&mut self, life: usize, action: usize) -> Option<f64> {
        let (life, action) = (&mut self.lives[life], Actuator::ALL[action]);
        let (moved, before) = (life.body.effect(action), life.distance());
        let shift = match moved {
            Some(Actuator::Up) => [0, SIDE - 1],
            Some(Actuator::Down) => [0, 1],
            Some(Actuator::Left) => [SIDE - 1, 0],
            Some(Actuator::Right) => [1, 0],
            None => [0, 0],
        };
        life.place = shifted(life.place, shift);
        life.last = Some(Deed { action, moved, is_useful: life.distance() < before });
        let has_arrived = life.place == life.goal;
        if has_arrived {
            life.goals_reached += 1;
            life.draw_goal();
        }
        Some(f64::from(has_arrived))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Actuator::{Left, Right, Up};

    /// Whether each action is useful, and the sum of the rewards, with the goal one to the right.
    fn walk(body: Body, actions: &[Actuator]) -> (Vec<bool>, f64) {
        let mut torus = Torus::new(1, &mut Stream::new(0, "test"));
        torus.lives[0].goal = shifted(torus.lives[0].place, [1, 0]);
        torus.lives[0].body = body;
        let mut reward = 0.0;
        let useful = Vec::from_iter(actions.iter().map(|&action| {
            reward += torus.act(0, action as usize).unwrap();
            torus.lives[0].last.unwrap().is_useful
        }));
        (useful, reward)
    }

    #[test]
    fn a_move_is_useful_by_the_body_as_it_is() {
        assert_eq!(walk(Body::WHOLE, &[Left, Right, Right]), (vec![false, true, true], 1.0));
        let round = walk(Body::WHOLE.without(Right), &[Right, Left, Left, Left, Left]);
        assert_eq!(round, (vec![false, true, true, true, true], 1.0));
        assert_eq!(walk(Body::WHOLE.swapped(Up, Right), &[Up]), (vec![true], 1.0));
        assert_eq!(walk(Body::WHOLE.swapped(Up, Right), &[Right]), (vec![false], 0.0));
    }
}
