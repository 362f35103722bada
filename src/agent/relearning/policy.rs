//! A network with a softmax head, and the REINFORCE loss of an episode.

use crate::{
    agent::cells::Network,
    nn::{Buffer, Init, Linear, Parameters, Real, softmax},
    settings::AgentSettings,
};

/// Keeps an episode whose worlds all fared alike from dividing by zero.
const MIN_DEVIATION: f64 = 1e-8;

/// What one world's agent did in a step. A world that has reached the goal does nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::agent) struct Deed {
    pub action: usize,
    pub reward: f64,
}

/// One for each world.
pub(in crate::agent) type Deeds = Vec<Option<Deed>>;

/// An episode's loss, and the policy's mean entropy in it, in nats.
#[derive(Debug, Clone, Copy)]
pub(in crate::agent) struct Loss {
    pub total: f64,
    pub entropy: f64,
}

pub(in crate::agent) struct Policy<T> {
    pub network: Box<dyn Network<T>>,
    head: Linear,
    state: Buffer<T>,
    steps: Vec<Step<T>>,
}

struct Step<T> {
    features: Buffer<T>,
    /// Both `[move][world]`.
    probabilities: Buffer<T>,
    logarithms: Buffer<T>,
}

impl<T: Real> Policy<T> {
    pub(in crate::agent) fn new(
        network: Box<dyn Network<T>>,
        parameters: &mut Parameters<T>,
        moves: usize,
    ) -> Self {
        let width = network.width();
        let head = Linear::new(parameters, width, moves, Init::uniform(width), Some(Init::ZERO));
        Self { network, head, state: Buffer::zeros(0), steps: vec![] }
    }

    /// Starts an episode in so many worlds.
    pub(in crate::agent) fn reset(&mut self, worlds: usize) {
        self.network.begin();
        self.state = self.network.blank_state(worlds);
        self.steps.clear();
    }

    /// The probability of each move in each world, as `[move][world]`.
    pub(in crate::agent) fn forward(&mut self, parameters: &[T], observation: &[T]) -> &[T] {
        let features =
            Buffer::stacked(&[self.network.forward(parameters, &mut self.state, observation)]);
        let worlds = features.len() / self.head.inputs;
        let [mut probabilities, mut logarithms] =
            [self.head.outputs * worlds; 2].map(Buffer::zeros);
        self.head.forward(parameters, &features, &mut logarithms);
        softmax::log_forward(&mut logarithms, worlds, &mut probabilities);
        &self.steps.push_mut(Step { features, probabilities, logarithms }).probabilities
    }

    /// Adds the gradient of `policy loss − Φ bonus · mean Φ̂ − entropy weight · entropy`, given
    /// what was done at each step since the reset.
    pub(in crate::agent) fn backward(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        episode: &[Deeds],
        settings: &AgentSettings,
    ) -> Loss {
        let share = 1.0 / episode.iter().flatten().flatten().count() as f64;
        let (mut policy_loss, mut entropy) = (0.0, 0.0);
        let mut d_features = Vec::with_capacity(episode.len());
        let advantages = advantages(episode, settings.discount);
        for ((step, deeds), advantages) in self.steps.iter().zip(episode).zip(advantages) {
            let mut d_logits = Buffer::zeros(step.logarithms.len());
            for (world, deed) in deeds.iter().enumerate() {
                let Some(deed) = deed else { continue };
                for action in 0..self.head.outputs {
                    let at = action * deeds.len() + world;
                    let (chance, log) =
                        (step.probabilities[at].to_f64(), step.logarithms[at].to_f64());
                    let credit = if action == deed.action { advantages[world] } else { 0.0 };
                    policy_loss -= share * credit * log;
                    entropy -= share * chance * log;
                    d_logits[at] =
                        T::of(share * (settings.entropy * chance * (log + 1.0) - credit));
                }
            }
            softmax::log_backward(&step.probabilities, deeds.len(), &mut d_logits);
            let d_step = d_features.push_mut(Buffer::zeros(step.features.len()));
            self.head.backward(parameters, gradients, &step.features, &d_logits, d_step);
        }
        self.network.backward(parameters, gradients, &d_features, -settings.phi_bonus);
        let bonus = settings.phi_bonus * self.network.mean_phi().unwrap_or(0.0);
        Loss { total: policy_loss - bonus - settings.entropy * entropy, entropy }
    }
}

/// Each deed's return-to-go less the worlds' mean at that step, over the root mean square of those
/// differences. A world that has reached the goal counts in the mean, with nothing to go.
fn advantages(episode: &[Deeds], discount: f64) -> Vec<Vec<f64>> {
    let worlds = episode[0].len();
    let mut advantages = vec![vec![0.0; worlds]; episode.len()];
    let (mut to_go, mut squares, mut count) = (vec![0.0; worlds], 0.0, 0.0);
    for (deeds, advantages) in episode.iter().zip(&mut advantages).rev() {
        let acting =
            || deeds.iter().enumerate().filter_map(|(world, deed)| Some((world, (*deed)?)));
        acting().for_each(|(world, deed)| to_go[world] = deed.reward + discount * to_go[world]);
        let mean = acting().map(|(world, _)| to_go[world]).sum::<f64>() / worlds as f64;
        for (world, _) in acting() {
            advantages[world] = to_go[world] - mean;
            squares += advantages[world] * advantages[world];
            count += 1.0;
        }
    }
    let deviation = (squares / count).sqrt() + MIN_DEVIATION;
    advantages.iter_mut().flatten().for_each(|advantage| *advantage /= deviation);
    advantages
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::check::assert_close;

    #[test]
    fn advantages_match_a_worked_example() {
        let step = |rewards: &[f64]| -> Deeds {
            (0..8)
                .map(|world| rewards.get(world).map(|&reward| Deed { action: 0, reward }))
                .collect()
        };
        // Returns-to-go are [4, 0, 12] then [8, 0], whose means over eight worlds are 2 and 1.
        let found = advantages(&[step(&[0.0, 0.0, 12.0]), step(&[8.0, 0.0])], 0.5);
        let deviation = (158.0f64 / 5.0).sqrt();
        assert_close(&found[0][..4], &[2.0, -2.0, 10.0, 0.0].map(|a| a / deviation), 1e-7);
        assert_close(&found[1][..3], &[7.0, -1.0, 0.0].map(|a| a / deviation), 1e-7);
    }
}
