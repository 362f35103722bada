//! The paper's 4 × 4 grid, its rewards, and what broken actuators do to it.

use serde::Serialize;

use super::{Environment, Place};
use crate::settings::{Actuator, WorldKind};

pub(in crate::agent) const SIDE: u8 = 4;
pub(in crate::agent) const PLACES: usize = (SIDE * SIDE) as usize;
/// How many copies of the world one agent acts in at once.
pub(in crate::agent) const WORLDS: usize = 8;
pub(in crate::agent) const ACTIONS: usize = Actuator::ALL.len();
/// The one-hot place, the health flag, and a zero that the paper reserves.
const OBSERVED: usize = PLACES + 2;
pub(in crate::agent) const MAX_STEPS: usize = 20;

pub(in crate::agent) const START: Place = Place { x: 0, y: 0 };
pub(in crate::agent) const GOAL: Place = Place { x: SIDE - 1, y: SIDE - 1 };

const STEP_REWARD: f64 = -0.01;
const GOAL_REWARD: f64 = 1.0;

impl Place {
    pub(in crate::agent) fn index(self) -> usize {
        usize::from(self.y * SIDE + self.x)
    }
}

/// A move that leads somewhere other than the next square.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Passage {
    /// Where it is entered.
    pub from: Place,
    /// The move that enters it.
    pub by: Actuator,
    /// Where it leads.
    pub to: Place,
}

/// What it takes to draw a world.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Plan {
    /// The squares along each edge.
    pub side: u8,
    /// Where each episode begins.
    pub start: Place,
    /// Where the reward is.
    pub goal: Place,
    /// The way round, if there is one.
    pub passage: Option<Passage>,
    /// In the order of a policy's chances.
    pub moves: Vec<Actuator>,
}

impl Plan {
    pub(crate) fn of(kind: WorldKind) -> Self {
        let (passage, moves) = (World::new(kind).passage, Actuator::ALL.to_vec());
        Self { side: SIDE, start: START, goal: GOAL, passage, moves }
    }
}

/// The rules as they stand. All the copies share them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::agent) struct World {
    pub passage: Option<Passage>,
    /// In the order of [`Actuator::ALL`].
    pub broken: [bool; ACTIONS],
}

impl World {
    pub(in crate::agent) fn new(kind: WorldKind) -> Self {
        let (from, to) = (Place { x: 0, y: SIDE - 1 }, Place { x: SIDE - 1, y: 0 });
        let passage = Passage { from, by: Actuator::Left, to };
        Self { passage: (kind == WorldKind::Backdoor).then_some(passage), broken: [false; ACTIONS] }
    }

    /// Where a move leads, and its reward. A wall or a broken actuator leaves the agent in place.
    pub(in crate::agent) fn act(&self, place: Place, actuator: Actuator) -> (Place, f64) {
        let Place { x, y } = place;
        let next = match (self.passage, actuator) {
            _ if self.broken[actuator as usize] => place,
            (Some(Passage { from, by, to }), _) if (from, by) == (place, actuator) => to,
            (_, Actuator::Up) => Place { x, y: y.saturating_sub(1) },
            (_, Actuator::Down) => Place { x, y: (y + 1).min(SIDE - 1) },
            (_, Actuator::Left) => Place { x: x.saturating_sub(1), y },
            (_, Actuator::Right) => Place { x: (x + 1).min(SIDE - 1), y },
        };
        (next, STEP_REWARD + if next == GOAL { GOAL_REWARD } else { 0.0 })
    }

    /// If there is no route, the broken moves that are to blame: each whose repair alone would open
    /// one, or failing that, all of them.
    pub(in crate::agent) fn missed_moves(&self) -> Vec<Actuator> {
        if self.shortest_route().is_some() {
            return Vec::new();
        }
        let broken = Actuator::ALL.into_iter().filter(|&actuator| self.broken[actuator as usize]);
        let opens_a_route = |&actuator: &Actuator| {
            let mut repaired = *self;
            repaired.broken[actuator as usize] = false;
            repaired.shortest_route().is_some()
        };
        let decisive = Vec::from_iter(broken.clone().filter(opens_a_route));
        if decisive.is_empty() { broken.collect() } else { decisive }
    }

    /// The length of the shortest route from the start to the goal, if there is one.
    pub(in crate::agent) fn shortest_route(&self) -> Option<u32> {
        let mut reached = vec![START];
        (1..PLACES as u32).find(|_| {
            for place in reached.clone() {
                let next = Actuator::ALL.map(|actuator| self.act(place, actuator).0);
                for place in next {
                    if !reached.contains(&place) {
                        reached.push(place);
                    }
                }
            }
            reached.contains(&GOAL)
        })
    }
}

/// The copies of the world in one episode. A life is over once it has reached the goal.
pub(in crate::agent) struct Maze {
    pub world: World,
    pub places: Vec<Place>,
}

impl Environment for Maze {
    fn lives(&self) -> usize {
        self.places.len()
    }

    fn observed(&self) -> usize {
        OBSERVED
    }

    fn actions(&self) -> usize {
        ACTIONS
    }

    fn observe(&self) -> Vec<f32> {
        let mut observation = vec![0.0; OBSERVED * self.lives()];
        for (life, place) in self.places.iter().enumerate() {
            observation[place.index() * self.lives() + life] = 1.0;
            observation[PLACES * self.lives() + life] =
                f32::from(!self.world.broken.contains(&true));
        }
        observation
    }

    fn act(&mut self, life: usize, action: usize) -> Option<f64> {
        let place = Some(&mut self.places[life]).filter(|place| **place != GOAL)?;
        let reward;
        (*place, reward) = self.world.act(*place, Actuator::ALL[action]);
        Some(reward)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Actuator::{Down, Left, Right, Up};

    fn walk(world: &World, moves: &[Actuator]) -> (Place, f64) {
        moves.iter().fold((START, 0.0), |(place, total), &actuator| {
            let (next, reward) = world.act(place, actuator);
            (next, total + reward)
        })
    }

    #[test]
    fn the_best_routes_are_worth_094_and_093() {
        let mut world = World::new(WorldKind::Backdoor);
        let (end, direct) = walk(&world, &[Right, Right, Right, Down, Down, Down]);
        assert!(end == GOAL && (direct - 0.94).abs() < 1e-12);
        world.broken[Right as usize] = true;
        let (end, detour) = walk(&world, &[Down, Down, Down, Left, Down, Down, Down]);
        assert!(end == GOAL && (detour - 0.93).abs() < 1e-12);
        assert_eq!(walk(&world, &[Right, Up, Left]).0, START);
    }

    #[test]
    fn only_the_passage_leaves_a_route_without_right() {
        let routes = |kind| {
            Actuator::ALL.map(|actuator| {
                let mut world = World::new(kind);
                world.broken[actuator as usize] = true;
                world.shortest_route()
            })
        };
        assert_eq!(routes(WorldKind::Backdoor), [Some(6), None, Some(6), Some(7)]);
        assert_eq!(routes(WorldKind::Corner), [Some(6), None, Some(6), None]);
    }
}
