//! From counts of neighbours to a probability, by three weights a shell that are chosen on validation.

use super::states::{SHELLS, Shells};

const ROUNDS: usize = 12;
/// Eight of these still multiply to a number.
const MIN_PROBABILITY: f32 = 1e-30;

/// What each shell says of one symbol.
#[derive(Debug, Clone)]
pub(crate) struct Evidence {
    /// The ridge readout's probability.
    prior: f32,
    shells: [Shell; SHELLS],
}

#[derive(Debug, Clone, Copy)]
struct Shell {
    /// The symbol's damped count, and the sum of all symbols'.
    own: f32,
    total: f32,
    /// How many different symbols there are.
    kinds: f32,
}

impl Evidence {
    pub(crate) fn new(shells: &Shells, symbol: u8, prior: f32) -> Self {
        let shells = shells.each_ref().map(|counts| {
            // To the power ¾: many copies of one phrase are less than as many witnesses.
            let damped = counts.map(|count| (count as f32).sqrt()).map(|root| root * root.sqrt());
            let kinds = counts.iter().filter(|&&count| count > 0).count() as f32;
            Shell { own: damped[usize::from(symbol)], total: damped.iter().sum(), kinds }
        });
        Self { prior, shells }
    }
}

/// How many counts the outer guess is worth, outright and for each kind of symbol in the shell; and
/// the discount, which each kind hands back to that guess.
type Weights = [f32; 3];

/// `offset + slope · p`: what some shells make of the guess p of those outside them.
#[derive(Clone, Copy)]
struct Refinement {
    offset: f32,
    slope: f32,
}

impl Refinement {
    const NONE: Self = Self { offset: 0.0, slope: 1.0 };

    fn new(shell: &Shell, &[outright, by_kind, discount]: &Weights) -> Self {
        let strength = outright + by_kind * shell.kinds;
        let share = (shell.total + strength).recip();
        let (kept, lent) = ((shell.own - discount).max(0.0), strength + discount * shell.kinds);
        Self { offset: kept * share, slope: lent * share }
    }

    fn of(self, guess: f32) -> f32 {
        self.offset + self.slope * guess
    }

    fn after(self, outer: Self) -> Self {
        Self { offset: self.of(outer.offset), slope: self.slope * outer.slope }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Mixer([Weights; SHELLS]);

impl Mixer {
    /// By coordinate search, a shell at a time from the inside out, with steps that shrink.
    pub(crate) fn fit(sample: &[Evidence]) -> Self {
        let mut mixer = Self([[1.0, 1.0, 0.5]; SHELLS]);
        for round in 1..=ROUNDS {
            let guesses = Vec::from_iter(sample.iter().map(|one| mixer.guesses(one)));
            let mut inside = vec![Refinement::NONE; sample.len()];
            for (place, weights) in mixer.0.iter_mut().enumerate().rev() {
                let around = sample.iter().zip(&guesses).zip(&inside);
                let cases = around
                    .map(|((one, guesses), &inside)| (guesses[place], one.shells[place], inside));
                improve(weights, &Vec::from_iter(cases), libm::exp2f(2.0 / round as f32));
                for (inside, one) in inside.iter_mut().zip(sample) {
                    *inside = inside.after(Refinement::new(&one.shells[place], weights));
                }
            }
        }
        mixer
    }

    pub(crate) fn probability(&self, evidence: &Evidence) -> f64 {
        self.guesses(evidence)[SHELLS].max(MIN_PROBABILITY).into()
    }

    /// The prior, and then the guess after each shell.
    fn guesses(&self, evidence: &Evidence) -> [f32; SHELLS + 1] {
        let mut guesses = [evidence.prior; SHELLS + 1];
        for (place, (shell, weights)) in evidence.shells.iter().zip(&self.0).enumerate() {
            guesses[place + 1] = Refinement::new(shell, weights).of(guesses[place]);
        }
        guesses
    }
}

/// Moves each of a shell's weights by `factor`, up or down, where that gains. A case is the guess
/// from outside, the shell, and what the shells inside then do.
fn improve(weights: &mut Weights, cases: &[(f32, Shell, Refinement)], factor: f32) {
    let likelihood = |weights: &Weights| -> f64 {
        let chance = |(guess, shell, inside): &(f32, Shell, Refinement)| {
            f64::from(inside.of(Refinement::new(shell, weights).of(*guess)).max(MIN_PROBABILITY))
        };
        cases.chunks(8).map(|cases| libm::log(cases.iter().map(chance).product())).sum()
    };
    let mut best = likelihood(weights);
    for (moved, most) in [1e6, 1e6, 1.0].into_iter().enumerate() {
        for factor in [factor, factor.recip()] {
            let mut trial = *weights;
            trial[moved] = (trial[moved] * factor).min(most);
            let tried = likelihood(&trial);
            if tried > best {
                (*weights, best) = (trial, tried);
                break;
            }
        }
    }
}
