//! What every cell's features are turned into, and the loss that trains it.
//!
//! The *self-model* gives, for each actuator, the chance of each move. The policy acts through it: an
//! action's logit is how much the agent wants each move, weighted by that chance, plus a term of its own.

use crate::{
    agent::worlds::torus::{ACTIONS, MOVES},
    nn::{Buffer, Init, Linear, Parameters, Real, softmax},
};

/// The rows of the head's output, after the self-model's `[action][move]`.
const WANTS: usize = ACTIONS * MOVES;
const LEANINGS: usize = WANTS + MOVES;
const VALUE: usize = LEANINGS + ACTIONS;
pub(in crate::agent) const OUTPUTS: usize = VALUE + 1;

const VALUE_WEIGHT: f64 = 0.5;
const SELF_MODEL_WEIGHT: f64 = 1.0;

#[derive(Debug, Clone, Copy)]
pub(in crate::agent) struct Heads(Linear);

/// What the heads made of one step. Each is `[row][life]`.
pub(in crate::agent) struct Thought<T> {
    lives: usize,
    features: Buffer<T>,
    /// The head's output, with the self-model's rows as log-probabilities.
    outputs: Buffer<T>,
    /// `[action][move]`.
    pub self_model: Buffer<T>,
    pub policy: Buffer<T>,
    log_policy: Buffer<T>,
}

/// What one life did in a step, and what came of it.
#[derive(Debug, Clone, Copy)]
pub(in crate::agent) struct Lesson {
    pub action: usize,
    /// Its place among the moves.
    pub moved: usize,
    pub advantage: f64,
    /// What the value should have been.
    pub target: f64,
}

impl<T: Real> Thought<T> {
    pub(super) fn value(&self, life: usize) -> f64 {
        self.outputs[VALUE * self.lives + life].to_f64()
    }

    /// One life's chance of each action.
    pub(super) fn chances(&self, life: usize) -> [T; ACTIONS] {
        std::array::from_fn(|action| self.policy[action * self.lives + life])
    }

    /// The chance of each move that one life expects of an action.
    pub(super) fn expects(&self, life: usize, action: usize) -> [T; MOVES] {
        std::array::from_fn(|moved| self.self_model[(action * MOVES + moved) * self.lives + life])
    }
}

impl Heads {
    pub(in crate::agent) fn new<T: Real>(parameters: &mut Parameters<T>, width: usize) -> Self {
        Self(Linear::new(parameters, width, OUTPUTS, Init::uniform(width), Some(Init::ZERO)))
    }

    pub(in crate::agent) fn forward<T: Real>(
        &self,
        parameters: &[T],
        features: &[T],
    ) -> Thought<T> {
        let lives = features.len() / self.0.inputs;
        let [mut outputs, mut self_model, mut policy] =
            [OUTPUTS, WANTS, ACTIONS].map(|rows| Buffer::zeros(rows * lives));
        self.0.forward(parameters, features, &mut outputs);
        let (logits, rest) = outputs.split_at_mut(WANTS * lives);
        let (wants, rest) = rest.split_at(MOVES * lives);
        let mut log_policy = Buffer::stacked(&[&rest[..ACTIONS * lives]]);
        let actions = logits.chunks_mut(wants.len()).zip(self_model.chunks_mut(wants.len()));
        for ((logits, chances), scores) in actions.zip(log_policy.chunks_mut(lives)) {
            softmax::log_forward(logits, lives, chances);
            for (chances, wants) in chances.chunks(lives).zip(wants.chunks(lives)) {
                (0..lives).for_each(|life| scores[life] += chances[life] * wants[life]);
            }
        }
        softmax::log_forward(&mut log_policy, lives, &mut policy);
        let features = Buffer::stacked(&[features]);
        Thought { lives, features, outputs, self_model, policy, log_policy }
    }

    /// Adds to the gradients of `share` times the step's loss. Returns that, and the features' gradient.
    pub(in crate::agent) fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        thought: &Thought<T>,
        lessons: &[Lesson],
        (share, entropy): (f64, f64),
    ) -> (f64, Buffer<T>) {
        let Thought { lives, features, outputs, self_model, policy, log_policy } = thought;
        let (lives, mut loss, mut d_outputs) = (*lives, 0.0, Buffer::zeros(outputs.len()));
        for (life, lesson) in lessons.iter().enumerate() {
            for action in 0..ACTIONS {
                let at = action * lives + life;
                let (chance, log) = (policy[at].to_f64(), log_policy[at].to_f64());
                let credit = if action == lesson.action { lesson.advantage } else { 0.0 };
                loss += (entropy * chance - credit) * log;
                d_outputs[LEANINGS * lives + at] =
                    T::of(share * (entropy * chance * (log + 1.0) - credit));
            }
            // Only the action that was taken is scored, against the move that the agent felt.
            let felt = (lesson.action * MOVES + lesson.moved) * lives + life;
            let error = thought.value(life) - lesson.target;
            loss += VALUE_WEIGHT * error * error - SELF_MODEL_WEIGHT * outputs[felt].to_f64();
            d_outputs[felt] = T::of(-share * SELF_MODEL_WEIGHT);
            d_outputs[VALUE * lives + life] = T::of(share * 2.0 * VALUE_WEIGHT * error);
        }

        let (d_logs, rest) = d_outputs.split_at_mut(WANTS * lives);
        let (d_wants, rest) = rest.split_at_mut(MOVES * lives);
        let (d_scores, wants) =
            (&mut rest[..ACTIONS * lives], &outputs[WANTS * lives..LEANINGS * lives]);
        softmax::log_backward(policy, lives, d_scores);
        let actions = d_logs.chunks_mut(wants.len()).zip(self_model.chunks(wants.len()));
        for ((d_logs, chances), d_scores) in actions.zip(d_scores.chunks(lives)) {
            for first in (0..wants.len()).step_by(lives) {
                for (at, &d_score) in (first..).zip(d_scores) {
                    d_wants[at] += d_score * chances[at];
                    d_logs[at] += d_score * chances[at] * wants[at];
                }
            }
            softmax::log_backward(chances, lives, d_logs);
        }
        let mut d_features = Buffer::zeros(features.len());
        self.0.backward(parameters, gradients, features, &d_outputs, &mut d_features);
        (share * loss, d_features)
    }
}
