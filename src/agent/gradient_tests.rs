//! Each agent's whole loss against finite differences, through three layers and four steps.

use std::cell::RefCell;

use super::{
    adapting::heads::{Heads, Lesson},
    cells::{self, Measurement, Network, Shared, Sizes, Windows},
    relearning::policy::{Deed, Deeds, Policy},
};
use crate::{
    math::random::Stream,
    nn::{
        Parameters,
        check::{assert_gradient, random},
    },
    phi::auto::{AutoPhi, SideBySide},
    settings::{AgentSettings, Cell},
};

const STEPS: usize = 4;
const LIVES: usize = 8;
const SIZES: Sizes = Sizes { observed: 6, outputs: 4, layers: 3, hidden: 4, meta: 2, top_k: 2 };
/// This much gives Auto-Φ a fair share of the gradient.
const PHI_BONUS: f64 = 5.0;

/// The first episode is played for real. Later ones, with moved parameters, get what the gradient
/// treats as constant from that one: the windows' older rows, and the probe's answer.
struct Replay<W> {
    windows: W,
    probes: RefCell<Vec<Measurement<f64>>>,
    earlier: Vec<W>,
    step: usize,
}

impl<W: Windows<f64>> Replay<W> {
    fn new(mut windows: W, width: usize) -> Self {
        random(5 * width * LIVES)
            .chunks(width * LIVES)
            .for_each(|row| drop(windows.push(row, LIVES)));
        Self { windows, probes: RefCell::default(), earlier: Vec::new(), step: 0 }
    }
}

impl<W: Windows<f64> + Clone> Windows<f64> for Replay<W> {
    fn probe(&self, state: &[f64], lives: usize) -> Measurement<f64> {
        let mut probes = self.probes.borrow_mut();
        if self.step < STEPS {
            probes.push(self.windows.probe(state, lives));
        }
        probes[self.step % STEPS].clone()
    }

    fn push(&mut self, state: &[f64], lives: usize) -> Measurement<f64> {
        if self.step < STEPS {
            self.earlier.push(self.windows.clone());
            self.windows.push(state, lives);
        }
        self.step += 1;
        self.earlier[(self.step - 1) % STEPS].probe(state, lives)
    }
}

/// `play` adds to the gradients, and returns the loss, of the observations of each step.
fn check(parameters: &Parameters<f64>, mut play: impl FnMut(&[f64], &mut [f64], &[&[f64]]) -> f64) {
    let observations =
        Vec::from_iter(random(STEPS * SIZES.observed * LIVES).iter().map(|x: &f64| x / 4.0));
    let observations = Vec::from_iter(observations.chunks(SIZES.observed * LIVES));
    let (mut gradients, mut unused) = (parameters.zeros(), parameters.zeros());
    play(parameters, &mut gradients, &observations);
    assert!(gradients.iter().all(|&d| d != 0.0), "a parameter is not reached");
    assert_gradient(parameters, &gradients, |moved| play(moved, &mut unused, &observations));
}

#[test]
fn reinforce_with_a_shared_window() {
    for cell in Cell::ALL {
        let (mut parameters, mut stream) =
            (Parameters::new(Stream::new(1, "test")), Stream::new(2, "test"));
        let window = |width| Replay::new(Shared(AutoPhi::new(width, 6, 2)), width);
        let mut policy =
            Policy::new(cells::build(&mut parameters, SIZES, cell, window), &mut parameters, 4);
        let mut deed = || Deed { action: stream.below(4) as usize, reward: stream.normal() };
        // One world reaches the goal at each step.
        let episode: Vec<Deeds> = (0..STEPS)
            .map(|step| (0..LIVES).map(|world| (world >= step).then(&mut deed)).collect())
            .collect();
        let settings = AgentSettings { phi_bonus: PHI_BONUS, ..Default::default() };
        check(&parameters, |parameters, gradients, observations| {
            policy.reset(LIVES);
            for observation in observations {
                policy.forward(parameters, observation);
            }
            policy.backward(parameters, gradients, &episode, &settings).total
        });
    }
}

#[test]
fn actor_critic_with_a_window_for_each_life() {
    for cell in Cell::ALL {
        let (mut parameters, mut stream) =
            (Parameters::new(Stream::new(1, "test")), Stream::new(2, "test"));
        let windows = |width| Replay::new(SideBySide::new(6, 2), width);
        let mut network: Box<dyn Network<f64>> =
            cells::build(&mut parameters, SIZES, cell, windows);
        let heads = Heads::new(&mut parameters, network.width());
        let lessons = Vec::from_iter((0..STEPS * LIVES).map(|_| Lesson {
            action: stream.below(4) as usize,
            moved: stream.below(5) as usize,
            advantage: stream.normal(),
            target: stream.normal(),
        }));
        check(&parameters, |parameters, gradients, observations| {
            network.begin();
            let (mut state, mut loss, mut d_features) =
                (network.blank_state(LIVES), 0.0, Vec::new());
            for (observation, lessons) in observations.iter().zip(lessons.chunks(LIVES)) {
                let thought =
                    heads.forward(parameters, network.forward(parameters, &mut state, observation));
                let (own, d_own) =
                    heads.backward(parameters, gradients, &thought, lessons, (0.1, 0.3));
                loss += own;
                d_features.push(d_own);
            }
            network.backward(parameters, gradients, &d_features, -PHI_BONUS);
            loss - PHI_BONUS * network.mean_phi().unwrap_or(0.0)
        });
    }
}
