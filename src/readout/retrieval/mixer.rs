//! From counts of neighbours to a probability, by two weights a shell that are chosen on validation.

use super::{SHELLS, Shells};
use crate::math::parallel::in_parallel;

/// A count is raised to this power: many copies of one phrase are less than as many witnesses.
const POWER: f32 = 0.75;
const ROUNDS: usize = 12;

/// What each shell says of one symbol.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// The ridge readout's probability.
    prior: f32,
    shells: [Shell; SHELLS],
}

#[derive(Debug, Clone, Copy, Default)]
struct Shell {
    /// The symbol's count and all symbols', each raised to the power.
    own: f32,
    total: f32,
    /// How many different symbols there are.
    kinds: f32,
}

impl Evidence {
    pub fn new(shells: &Shells, symbol: u8, prior: f32) -> Self {
        let weight = |&count: &u32| libm::powf(count as f32, POWER);
        let shells = shells.each_ref().map(|counts| {
            let seen = counts.iter().filter(|&&count| count > 0);
            let (total, kinds) = (seen.clone().map(weight).sum(), seen.count() as f32);
            Shell { own: weight(&counts[usize::from(symbol)]), total, kinds }
        });
        Self { prior, shells }
    }
}

#[derive(Debug, Clone)]
pub struct Mixer([[f32; 3]; SHELLS]);

impl Mixer {
    /// By coordinate search, with steps that shrink.
    pub fn fit(sample: &[Evidence]) -> Self {
        let mut mixer = Self([[1.0, 1.0, 0.5]; SHELLS]);
        let mut least = mixer.bits(sample);
        for round in 0..ROUNDS {
            let factor = libm::exp2f(2.0 / (1 + round) as f32);
            for (shell, weight) in (0..SHELLS).flat_map(|shell| (0..3).map(move |w| (shell, w))) {
                for factor in [factor, factor.recip()] {
                    let mut trial = mixer.clone();
                    trial.0[shell][weight] *= factor;
                    trial.0[shell][2] = trial.0[shell][2].min(1.0);
                    let bits = trial.bits(sample);
                    if bits < least {
                        (mixer, least) = (trial, bits);
                        break;
                    }
                }
            }
        }
        mixer
    }

    pub fn probability(&self, evidence: &Evidence) -> f64 {
        let refine = |outer: f32, (shell, &[fixed, by_kind, discount]): (&Shell, &[f32; 3])| {
            let strength = fixed + by_kind * shell.kinds;
            ((shell.own - discount).max(0.0) + (strength + discount * shell.kinds) * outer)
                / (shell.total + strength)
        };
        f64::from(
            evidence.shells.iter().zip(&self.0).fold(evidence.prior, refine).max(f32::MIN_POSITIVE),
        )
    }

    fn bits(&self, sample: &[Evidence]) -> f64 {
        let bits = |part: &[Evidence]| {
            part.iter().map(|one| -libm::log2(self.probability(one))).sum::<f64>()
        };
        in_parallel(sample.chunks(2048), bits).into_iter().sum()
    }
}
