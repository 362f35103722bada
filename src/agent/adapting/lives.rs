//! One agent living many lives side by side.

use ndarray::{Array2, ArrayView2};

use super::{heads::Thought, practised::Mind};
use crate::{
    agent::worlds::{Environment, pick, torus::Torus},
    math::random::Stream,
    nn::Buffer,
    phi::{
        Partition,
        causal::{Interventions, donor},
    },
};

/// How many random halvings of the state are tried, beside the cuts between its layers.
const RANDOM_CUTS: usize = 4;

pub(super) struct Lives {
    pub torus: Torus,
    state: Buffer<f32>,
    /// Each life's own.
    choices: Vec<Stream>,
}

/// One step of all the lives.
pub(super) struct StepOutcome {
    pub thought: Thought<f32>,
    pub rewards: Vec<f64>,
}

impl Lives {
    pub(super) fn begin(mind: &mut Mind, count: usize, stream: &mut Stream) -> Self {
        let (mut goals, mut choices) = (stream.fork(), stream.fork());
        let choices = (0..count).map(|_| choices.fork()).collect();
        let mut lives =
            Self { torus: Torus::new(count, &mut goals), state: Buffer::zeros(0), choices };
        lives.clear_memory(mind);
        lives
    }

    pub(super) fn clear_memory(&mut self, mind: &mut Mind) {
        mind.network.begin();
        self.state = mind.network.blank_state(self.torus.lives());
        self.torus.lives.iter_mut().for_each(|life| life.last = None);
    }

    /// `None` if the agent's numbers are no longer finite.
    pub(super) fn step(&mut self, mind: &mut Mind, weights: &[f32]) -> Option<StepOutcome> {
        let features = mind.network.forward(weights, &mut self.state, &self.torus.observe());
        let thought = mind.heads.forward(weights, features);
        if !thought.policy.iter().all(|chance| chance.is_finite()) {
            return None;
        }
        let act = |(life, choices): (usize, &mut Stream)| {
            let action = pick(thought.chances(life).into_iter(), choices.unit());
            self.torus.act(life, action).expect("a life on the torus goes on")
        };
        let rewards = self.choices.iter_mut().enumerate().map(act).collect();
        Some(StepOutcome { thought, rewards })
    }

    /// The share of the lives whose latest move was useful.
    pub(super) fn useful(&self) -> f64 {
        let deeds = self.torus.lives.iter().filter_map(|life| life.last);
        deeds.filter(|deed| deed.is_useful).count() as f64 / self.torus.lives() as f64
    }

    /// Sums for causal integration, with each life as a stream.
    pub(super) fn interventions(&self, mind: &Mind) -> Interventions {
        let widths = mind.network.state_widths();
        let (units, mut stream) = (widths.iter().sum::<usize>(), Stream::new(0, "cuts"));
        let mut cuts = Vec::from_iter((0..RANDOM_CUTS).map(|_| {
            let half = stream.distinct(units as u32 / 2, units as u32);
            Partition::by_label((0..units as u32).map(|unit| half.contains(&unit)))
        }));
        cuts.extend((1..widths.len()).map(|layers| {
            Partition::by_label((0..units).map(|unit| unit < widths[..layers].iter().sum()))
        }));
        Interventions::new(cuts, self.torus.lives())
    }

    /// Adds the step that is about to be taken. What a life sees, and its windows, stay its own.
    pub(super) fn intervene(&self, mind: &Mind, weights: &[f32], sums: &mut Interventions) {
        let (lives, observation) = (self.torus.lives(), self.torus.observe());
        let next = |state: &[f32]| -> Array2<f32> {
            let next = mind.network.peek(weights, state, &observation);
            ArrayView2::from_shape((next.len() / lives, lives), &next)
                .expect("it is a state")
                .to_owned()
        };
        sums.add(next(&self.state).view(), |_, swapped| {
            let mut state = self.state.clone();
            swapped
                .iter()
                .for_each(|unit| state[unit * lives..][..lives].rotate_left(donor(0, lives)));
            next(&state)
        });
    }
}
