//! A frozen agent meets one kind of fault in many lives.

use std::ops::Range;

use super::{Practised, faults, lives::Lives};
use crate::{
    Control, Error, Measured, Result, Undefined,
    agent::worlds::torus::index_of,
    figure::{Bound, Censored, Value},
    math::{
        random::Stream,
        statistics::{mean, spearman},
    },
    phi::causal::Causal,
    settings::{Actuator, Body, Fault},
};

const LIVES: usize = 1024;
const STEPS: usize = 64;
/// The eight steps before the fault, the eight from it on, and the last ten.
const BEFORE: Range<usize> = 8..16;
const AFTER: Range<usize> = 16..24;
const FINAL: Range<usize> = STEPS - 10..STEPS;
/// An agent is repaired once this many steps in a row keep this share of its useful moves.
const REPAIRED: (usize, f64) = (5, 0.9);
/// With fewer useful moves before the fault, there was nothing to repair. Chance gives about 0.4.
const LEARNED: f64 = 0.8;

/// What was seen, step by step.
#[derive(Debug, Clone, Default)]
pub(crate) struct Examination {
    /// The share of the moves that were useful.
    pub useful: Vec<f64>,
    /// The share of the actuators whose move the self-model has right: of all, and of the faulty.
    pub self_model: Vec<[f64; 2]>,
    /// The lives' mean Auto-Φ, if the agent has one.
    pub auto_phi: Vec<f64>,
    /// Causal integration before the fault, and after it, if that was asked for.
    pub causal: Vec<Measured<Causal>>,
    /// Each life's Auto-Φ and causal integration just after the fault, and its useful moves later.
    auto_phi_by_life: Vec<f64>,
    causal_by_life: Vec<f64>,
    later_useful_by_life: Vec<f64>,
}

/// How a measure of integration bears on a fault.
#[derive(Debug, Clone)]
pub(crate) struct Response {
    /// Over the eight steps before the fault.
    pub before: Measured<f64>,
    /// Over the eight from it on.
    pub after: Measured<f64>,
    /// That, less the same in lives that had no fault.
    pub change: Measured<f64>,
    /// The rank correlation, over the lives, of its value after the fault with the later useful moves.
    pub foresight: Measured<f64>,
}

impl Examination {
    pub(crate) const FAULT_STEP: usize = AFTER.start;

    /// With no `fault`, the same lives go on unharmed, for as long as they are compared.
    /// Causal integration costs more than all the rest.
    pub(crate) async fn of(
        agent: &Practised,
        fault: Option<Fault>,
        with_causal: bool,
        seed: u32,
        control: &dyn Control,
    ) -> Result<Self> {
        let (mut mind, weights) = (agent.mind(), &agent.weights);
        let mut lives = Lives::begin(&mut mind, LIVES, &mut Stream::new(seed, "examination"));
        let bodies = fault.map_or(vec![Body::WHOLE], faults::bodies);
        let mut sums = [BEFORE, AFTER].map(|steps| (steps, lives.interventions(&mind)));
        let mut seen = Self {
            auto_phi_by_life: vec![0.0; LIVES],
            later_useful_by_life: vec![0.0; LIVES],
            ..Self::default()
        };
        for step in 0..if fault.is_some() { STEPS } else { AFTER.end } {
            control.pause().await?;
            if step == Self::FAULT_STEP {
                lives
                    .torus
                    .lives
                    .iter_mut()
                    .zip(bodies.iter().cycle())
                    .for_each(|(life, body)| life.body = *body);
            }
            for (_, sums) in
                sums.iter_mut().filter(|(steps, _)| with_causal && steps.contains(&step))
            {
                lives.intervene(&mind, weights, sums);
            }
            mind.network.forget();
            let moment = lives.step(&mut mind, weights).ok_or_else(|| overflow(step))?;
            seen.useful.push(lives.useful());
            seen.auto_phi.extend(mind.network.mean_phi());

            // How many are right and how many there are, of all the actuators and of the faulty.
            let mut counts = [[0.0; 2]; 2];
            for (index, life) in lives.torus.lives.iter().enumerate() {
                for actuator in Actuator::ALL {
                    let (chances, effect) = (
                        moment.thought.expects(index, actuator as usize),
                        life.body.effect(actuator),
                    );
                    let is_right = chances.iter().all(|&other| other <= chances[index_of(effect)]);
                    for [right, count] in &mut counts[..1 + usize::from(effect != Some(actuator))] {
                        (*right, *count) = (*right + f64::from(is_right), *count + 1.0);
                    }
                }
                if AFTER.contains(&step) {
                    seen.auto_phi_by_life[index] += mind.network.phi(index).unwrap_or(0.0);
                } else if step >= AFTER.end {
                    seen.later_useful_by_life[index] +=
                        f64::from(life.last.is_some_and(|deed| deed.is_useful));
                }
            }
            seen.self_model.push(counts.map(|[right, count]: [f64; 2]| right / count.max(1.0)));
        }
        if with_causal {
            seen.causal = sums.iter().map(|(_, sums)| sums.finish()).collect();
            seen.causal_by_life = sums[1].1.by_stream();
        }
        Ok(seen)
    }

    pub(crate) fn useful_before(&self) -> f64 {
        over(BEFORE, self.useful.iter().copied())
    }

    pub(crate) fn useful_final(&self) -> f64 {
        over(FINAL, self.useful.iter().copied())
    }

    /// Over the last ten steps, of all the actuators and of the faulty.
    pub(crate) fn self_model_final(&self) -> [f64; 2] {
        [0, 1].map(|which| over(FINAL, self.self_model.iter().map(|shares| shares[which])))
    }

    /// From the fault to the first of five good steps in a row.
    pub(crate) fn repair_steps(&self) -> Value {
        let (before, (run, share)) = (self.useful_before(), REPAIRED);
        if before < LEARNED {
            return Value::Undefined(Undefined::new(format!(
                "only {:.0} % of its moves were useful before the fault, so there was nothing to repair",
                100.0 * before
            )));
        }
        let mut runs = self.useful[Self::FAULT_STEP..].windows(run);
        match runs.position(|steps| steps.iter().all(|&useful| useful >= share * before)) {
            Some(steps) => (steps as f64).into(),
            None => Value::Censored(Censored {
                bound: Bound::Never,
                words: "not recovered".into(),
                reason: None,
            }),
        }
    }

    /// Of Auto-Φ, if the agent has one, and of causal integration. Both examinations need the latter.
    pub(crate) fn responses(&self, unharmed: &Self) -> (Option<Response>, Response) {
        let response = |of: &dyn Fn(&Self, usize) -> Measured<f64>, lives: &[f64]| Response {
            before: of(self, 0),
            after: of(self, 1),
            change: of(self, 1).and_then(|after| Ok(after - of(unharmed, 1)?)),
            foresight: spearman(lives, &self.later_useful_by_life),
        };
        let auto_phi = |seen: &Self, span: usize| {
            Ok(over([BEFORE, AFTER][span].clone(), seen.auto_phi.iter().copied()))
        };
        let causal =
            |seen: &Self, span: usize| seen.causal[span].clone().map(|causal| causal.percent);
        (
            (!self.auto_phi.is_empty()).then(|| response(&auto_phi, &self.auto_phi_by_life)),
            response(&causal, &self.causal_by_life),
        )
    }
}

fn over(steps: Range<usize>, values: impl Iterator<Item = f64>) -> f64 {
    mean(values.take(steps.end).skip(steps.start)).expect("the examination is over")
}

pub(super) fn overflow(step: usize) -> Error {
    let reason = "the agent's state grew until its numbers were no longer finite".into();
    Undefined { words: format!("diverged at step {}", step + 1), reason }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repair_needs_five_good_steps_in_a_row() {
        let repair = |before: f64, after: &[f64]| {
            Examination { useful: [&[before; 16], after].concat(), ..Default::default() }
                .repair_steps()
        };
        let relapse = [0.5, 0.9, 0.9, 0.9, 0.9, 0.89, 0.9, 0.9, 0.9, 0.9, 0.9];
        assert_eq!(repair(1.0, &relapse).number(), Some(6.0));
        assert_eq!(repair(1.0, &relapse[..10]).words(), Some("not recovered"));
        assert_eq!(repair(0.4, &[0.4; 10]).words(), Some("undefined"));
    }
}
