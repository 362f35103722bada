//! Each agent's whole loss against finite differences, through three layers and four steps.

use std::cell::RefCell;

use super::{
    Gauge, cells,
    network::Network,
    policy::{Deed, Deeds, Policy},
    riiu_stack::RiiuStack,
    world::{MOVES, OBSERVED, WORLDS},
};
use crate::{
    math::random::Stream,
    nn::{
        Parameters,
        check::{assert_gradient, random},
    },
    phi::auto::{AutoPhi, Reading},
    settings::{AgentSettings, Cell},
};

const STEPS: usize = 4;

fn settings() -> AgentSettings {
    // A Φ bonus this large gives Auto-Φ a fair share of the gradient.
    AgentSettings { layers: 3, hidden: 4, meta: 2, top_k: 2, phi_bonus: 5.0, ..Default::default() }
}

/// The first episode is played for real. Later ones, with moved parameters, get what the gradient
/// treats as constant from that one: the window's older rows, and the probe's answer.
struct Replay {
    window: AutoPhi,
    tape: RefCell<Tape>,
    step: usize,
}

#[derive(Default)]
struct Tape {
    probes: Vec<Reading>,
    windows: Vec<AutoPhi>,
}

impl Replay {
    fn new(width: usize) -> Self {
        let mut window = AutoPhi::new(width, 6, 2);
        random::<f64>(5 * width).chunks(width).for_each(|row| drop(window.push(row)));
        Self { window, tape: RefCell::default(), step: 0 }
    }
}

impl Gauge for Replay {
    fn probe(&self, row: &[f64]) -> Reading {
        let probes = &mut self.tape.borrow_mut().probes;
        if self.step < STEPS {
            probes.push(self.window.probe(row));
        }
        probes[self.step % STEPS].clone()
    }

    fn push(&mut self, row: &[f64]) -> Reading {
        let windows = &mut self.tape.borrow_mut().windows;
        if self.step < STEPS {
            windows.push(self.window.clone());
            self.window.push(row);
        }
        self.step += 1;
        windows[(self.step - 1) % STEPS].probe(row)
    }
}

fn check(build: impl FnOnce(&mut Parameters<f64>) -> Box<dyn Network<f64>>) {
    let mut parameters = Parameters::new(Stream::new(1, "test"));
    let mut policy = Policy::new(build(&mut parameters), &mut parameters);
    let observations: Vec<f64> =
        random(STEPS * OBSERVED * WORLDS).iter().map(|x: &f64| x / 4.0).collect();
    let mut stream = Stream::new(2, "test");
    let mut deed = || Deed { action: stream.below(MOVES as u32) as usize, reward: stream.normal() };
    // One world reaches the goal at each step.
    let episode: Vec<Deeds> = (0..STEPS)
        .map(|step| std::array::from_fn(|world| (world >= step).then(&mut deed)))
        .collect();

    let mut play = |parameters: &[f64], gradients: &mut [f64]| {
        policy.reset();
        for observation in observations.chunks(OBSERVED * WORLDS) {
            policy.forward(parameters, observation);
        }
        policy.backward(parameters, gradients, &episode, &settings()).total
    };
    let (mut gradients, mut unused) = (parameters.zeros(), parameters.zeros());
    play(&parameters, &mut gradients);
    assert!(gradients.iter().all(|&d| d != 0.0), "a parameter is not reached");
    assert_gradient(&parameters, &gradients, |moved| play(moved, &mut unused));
}

#[test]
fn riiu_with_and_without_the_meta_state() {
    for cell in [Cell::Riiu, Cell::RiiuNoMeta] {
        check(|parameters| Box::new(RiiuStack::new(parameters, &settings(), cell, Replay::new)));
    }
}

#[test]
fn gru_and_mlp() {
    for cell in [Cell::Gru, Cell::Mlp] {
        check(|parameters| cells::build(parameters, &settings(), cell));
    }
}
