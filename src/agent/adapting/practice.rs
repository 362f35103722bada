//! Actor-critic with generalized advantages (Schulman et al. 2016), on lives that each meet a fault.

use super::{
    faults,
    heads::Lesson,
    lives::{Lives, StepOutcome},
    practised::{Mind, Practised},
};
use crate::{
    Measured, Undefined,
    agent::worlds::torus::index_of,
    math::{random::Stream, statistics::mean},
    nn::{Adam, Buffer},
    settings::{Cell, PracticeSettings},
    wording::grouped,
};

const LIVES: usize = 32;
const STEPS: u32 = 48;
/// A fault strikes before this step.
const LATEST_FAULT: u32 = 24;
/// λ: how far an advantage trusts the rewards that followed, and not the critic.
const TRACE_DECAY: f64 = 0.7;
const MAX_GRADIENT_NORM: f64 = 1.0;

/// An agent at practice.
pub(crate) struct Practice {
    pub agent: Practised,
    /// For each update so far, the share of its moves that were useful.
    pub useful: Vec<f64>,
    mind: Mind,
    gradients: Buffer<f32>,
    adam: Adam<f32>,
    stream: Stream,
}

impl Practice {
    pub(crate) fn new(cell: Cell, practice: &PracticeSettings, seed: u32) -> Self {
        let agent = Practised::novice(cell, practice, seed);
        Self {
            useful: Vec::new(),
            mind: agent.mind(),
            gradients: Buffer::zeros(agent.parameters()),
            adam: Adam::new(agent.parameters(), 0.0).with_clipping(MAX_GRADIENT_NORM),
            stream: Stream::new(seed, "practice"),
            agent,
        }
    }

    /// The share of the updates that have been made.
    pub(crate) fn progress(&self) -> f64 {
        self.useful.len() as f64 / f64::from(self.agent.practice.updates)
    }

    /// Lives one batch of lives, and learns from them.
    pub(crate) fn update(&mut self) -> Measured<()> {
        let diverged = Undefined {
            words: format!("diverged at update {}", grouped(self.useful.len() + 1)),
            reason: "the network's numbers stopped being finite. Try a lower learning rate".into(),
        };
        let left = 1.0 - self.progress();
        let Self { agent: Practised { practice, weights, .. }, mind, gradients, stream, .. } = self;
        let mut lives = Lives::begin(mind, LIVES, stream);
        let faults =
            [(); LIVES].map(|()| (stream.below(LATEST_FAULT), faults::for_practice(stream)));
        let (mut moments, mut lessons, mut useful) = (Vec::new(), Vec::new(), Vec::new());
        for step in 0..STEPS {
            for (life, (_, body)) in
                lives.torus.lives.iter_mut().zip(faults).filter(|(_, fault)| fault.0 == step)
            {
                life.body = body;
            }
            moments.push(lives.step(mind, weights).ok_or_else(|| diverged.clone())?);
            useful.push(lives.useful());
            lessons.extend(lives.torus.lives.iter().filter_map(|life| life.last).map(|deed| {
                Lesson {
                    action: deed.action as usize,
                    moved: index_of(deed.moved),
                    advantage: 0.0,
                    target: 0.0,
                }
            }));
        }
        judge(&moments, practice.discount, &mut lessons);

        let weighting = (1.0 / lessons.len() as f64, left * practice.entropy);
        let d_features =
            Vec::from_iter(moments.iter().zip(lessons.chunks(LIVES)).map(|(moment, lessons)| {
                mind.heads.backward(weights, gradients, &moment.thought, lessons, weighting).1
            }));
        mind.network.backward(weights, gradients, &d_features, -practice.phi_bonus);
        self.adam.learning_rate = left * practice.learning_rate;
        let norm = self.adam.step(weights, gradients);
        if !norm.is_finite() || !weights.iter().all(|weight| weight.is_finite()) {
            return Err(diverged);
        }
        self.useful.extend(mean(useful));
        Ok(())
    }
}

/// Fills in each lesson's target and its advantage, with the advantages scaled to unit spread.
fn judge(moments: &[StepOutcome], discount: f64, lessons: &mut [Lesson]) {
    for life in 0..LIVES {
        // A life is cut off, and does not end, so its last value stands for what would follow.
        let (mut next_value, mut advantage) = (moments[moments.len() - 1].thought.value(life), 0.0);
        for (step, StepOutcome { thought, rewards }) in moments.iter().enumerate().rev() {
            let value = thought.value(life);
            advantage = rewards[life] + discount * (next_value + TRACE_DECAY * advantage) - value;
            let lesson = &mut lessons[step * LIVES + life];
            (lesson.advantage, lesson.target, next_value) = (advantage, advantage + value, value);
        }
    }
    let centre = mean(lessons.iter().map(|lesson| lesson.advantage)).unwrap_or(0.0);
    let variance = mean(lessons.iter().map(|lesson| (lesson.advantage - centre).powi(2)));
    let spread = variance.unwrap_or(0.0).sqrt() + 1e-8;
    lessons.iter_mut().for_each(|lesson| lesson.advantage = (lesson.advantage - centre) / spread);
}
