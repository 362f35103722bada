//! A reservoir's Φ is measured on a random projection of its state. Here are that projection, and
//! the Φ paper's estimator of stochastic interaction:
//!
//! `Φ = (logdet Σ_A + logdet Σ_B − logdet Σ_whole) / (2 ln 2)`, each Σ being the covariance of a
//! one-step autoregression's held-out residuals.

use std::{f64::consts::LN_2, ops::Range};

use faer::{Mat, Side};

use super::{
    Lagged, Partition, Undefined,
    dynamics::{between, factor},
    singular,
};
use crate::{
    error::grouped,
    math::{
        dense::Dense,
        moments::{Accumulator, Moments, Precision},
        random::Stream,
        simd::Lanes,
    },
    reservoir::{Segments, Step},
    settings::{ReservoirCut, ReservoirSettings},
};

pub const MIN_CHARACTERS: usize = 2000;
/// A searched cut falls between this many runs of units.
pub const SEARCHED_GROUPS: usize = 8;
const MAX_CHARACTERS: usize = 100_000;
const PAPER_DIMENSIONS: usize = 100;
/// As a share of the covariance's mean diagonal.
const PENALTY: f64 = 1e-10;
/// Under this ratio of a covariance's extreme eigenvalues, its determinant is rounding noise.
const SINGULAR: f64 = 1e-12;
/// The same for residuals that are this small beside the states themselves, which are f32.
const STATE_ROUNDING: f64 = 1e-14;

/// The random map from the state to the dimensions that are cut. Unless the cut is the paper's, it
/// maps runs of units apart, each to as many dimensions.
pub fn projection(settings: &ReservoirSettings) -> Result<Dense, Undefined> {
    let units = settings.units as usize;
    let dimensions = match settings.phi_dimensions as usize {
        0 => PAPER_DIMENSIONS.min(units / 2),
        asked => asked.min(units),
    };
    let groups = match settings.cut {
        ReservoirCut::Projected => 1,
        ReservoirCut::Units => 2,
        ReservoirCut::Searched => SEARCHED_GROUPS,
    };
    if dimensions < groups.max(2) {
        return Err(format!(
            "undefined: too few units. This cut needs {} dimensions, and {units} units give \
             {dimensions}",
            groups.max(2)
        ));
    }
    let (width, scale) = (dimensions / groups, (groups as f64 / units as f64).sqrt());
    let mut stream = Stream::new(settings.seed, "phi projection");
    Ok(Dense::from_fn(groups * width, units, |row, unit| {
        f64::from(row / width == unit * groups / units) * scale * stream.normal()
    }))
}

/// The stretches of a validation text to fit on and to hold out.
pub fn stretches(characters: usize) -> Result<[Range<usize>; 2], Undefined> {
    if characters < MIN_CHARACTERS {
        let [needed, found] = [MIN_CHARACTERS, characters].map(grouped);
        return Err(format!(
            "undefined: too few samples. Φ needs {needed} validation characters and has {found}"
        ));
    }
    let end = characters.min(MAX_CHARACTERS);
    Ok([0..end * 4 / 5, end * 4 / 5..end])
}

/// The stochastic interaction of independent noise in each unit. The paper's projection alone
/// correlates its halves.
pub fn noise_floor(projection: &Dense, partition: &Partition) -> Result<f64, Undefined> {
    let map = Mat::from_fn(projection.rows(), projection.columns(), |i, j| {
        f64::from(projection.get(i, j))
    });
    Ok(between((&map * map.transpose()).as_ref(), partition)? / LN_2)
}

/// Sums the moments of [z; z'; 1] over consecutive projected states z and z'.
pub struct Transitions {
    sums: Accumulator,
    /// Each group's latest sample.
    latest: Vec<Vec<Lanes>>,
}

impl Transitions {
    pub fn new(dimensions: usize, segments: &Segments) -> Self {
        Self {
            sums: Accumulator::new(2 * dimensions + 1, 0, Precision::Double),
            latest: vec![vec![Lanes::ONE; 2 * dimensions + 1]; segments.groups()],
        }
    }

    pub fn add(&mut self, segments: &Segments, step: &Step) {
        let (sample, dimensions) = (&mut self.latest[step.group], step.rows.len());
        sample.copy_within(dimensions..2 * dimensions, 0);
        sample[dimensions..2 * dimensions].copy_from_slice(step.rows);
        if step.index > 0 {
            self.sums.push(sample, [], &segments.mask(step.group, step.index));
        }
    }

    pub fn finish(self) -> Moments {
        self.sums.finish()
    }
}

/// The covariance of the transitions, unless the states' rounding would show in its determinants.
pub fn covariance(transitions: &Moments) -> Result<Lagged, Undefined> {
    let sample = Sample::new(transitions);
    sample.residual_log_determinant(&sample, &Vec::from_iter(0..sample.lagged.variables()))?;
    Ok(sample.lagged)
}

/// Φ in bits, from the residuals on `held_out` of a fit on `fitted`.
pub fn held_out_phi(
    fitted: &Moments,
    held_out: &Moments,
    partition: &Partition,
) -> Result<f64, Undefined> {
    let (fitted, held_out) = (Sample::new(fitted), Sample::new(held_out));
    across(partition, &|part| held_out.residual_log_determinant(&fitted, part))
}

/// Φ in bits from the residuals of the fit itself, less the bias that a Wishart matrix's
/// log-determinant has. On a short text it lands nearer the settled figure than [`held_out_phi`].
pub fn in_sample_phi(transitions: &Moments, partition: &Partition) -> Result<f64, Undefined> {
    let sample = Sample::new(transitions);
    across(partition, &|part| {
        let freedom = sample.count - part.len() as f64 - 1.0;
        // ψ(k/2) + ln 2 is ln(k − 1) to second order.
        let bias = (0..part.len()).map(|i| libm::log((freedom - i as f64 - 1.0) / sample.count));
        Ok(sample.residual_log_determinant(&sample, part)? - bias.sum::<f64>())
    })
}

fn across(
    partition: &Partition,
    log_determinant: &dyn Fn(&[usize]) -> Result<f64, Undefined>,
) -> Result<f64, Undefined> {
    let apart: Result<f64, _> = partition.parts().iter().map(|part| log_determinant(part)).sum();
    Ok((apart? - log_determinant(&partition.parts().concat())?) / (2.0 * LN_2))
}

struct Sample {
    lagged: Lagged,
    count: f64,
    mean_square: f64,
}

impl Sample {
    fn new(moments: &Moments) -> Self {
        let one = moments.features() - 1;
        let count = moments.get(one, one);
        Self {
            lagged: Lagged::of_sums(one / 2, |a, b| moments.get(a, b)),
            count,
            mean_square: (0..one).map(|i| moments.get(i, i)).sum::<f64>() / (count * one as f64),
        }
    }

    fn residual_log_determinant(&self, fitted: &Self, part: &[usize]) -> Result<f64, Undefined> {
        let (fitted, own) = (fitted.lagged.of_part(part), self.lagged.of_part(part));
        let penalty = PENALTY * fitted.past().diagonal().column_vector().sum() / part.len() as f64;
        let penalized = fitted.past() + Mat::<f64>::identity(part.len(), part.len()) * penalty;
        let weights = factor(penalized.as_ref())?.solve(fitted.across());

        let explained = weights.transpose() * own.across();
        let residual = own.present() - &explained - explained.transpose()
            + weights.transpose() * own.past() * &weights;
        let ascending = residual.self_adjoint_eigenvalues(Side::Lower).map_err(|_| singular())?;
        let rounding =
            (STATE_ROUNDING * self.mean_square).max(SINGULAR * ascending[part.len() - 1]);
        (ascending[0] > rounding)
            .then(|| ascending.into_iter().map(libm::log).sum())
            .ok_or_else(singular)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two variables, each driven by the other's past with weight `coupling` and by unit noise.
    fn coupled_pair(coupling: f32, seed: u32) -> Moments {
        let mut stream = Stream::new(seed, "test");
        let mut sums = Accumulator::new(5, 0, Precision::Double);
        let mut now = [Lanes::default(); 2];
        for _ in 0..20_000 {
            let next = [1, 0]
                .map(|other| Lanes(now[other].0.map(|x| coupling * x + stream.normal() as f32)));
            sums.push(&[now[0], now[1], next[0], next[1], Lanes::ONE], [], &Lanes::ONE);
            now = next;
        }
        sums.finish()
    }

    #[test]
    fn matches_the_closed_form_for_a_coupled_pair() {
        // Alone, a variable cannot predict itself at all, so its residual is its whole variance.
        for coupling in [0.0_f32, 0.5, 0.8] {
            let expected = -f64::from(1.0 - coupling * coupling).log2();
            let (fitted, held_out) = (coupled_pair(coupling, 1), coupled_pair(coupling, 2));
            let halves = Partition::halves(2);
            assert!((held_out_phi(&fitted, &held_out, &halves).unwrap() - expected).abs() < 0.02);
            assert!((in_sample_phi(&fitted, &halves).unwrap() - expected).abs() < 0.02);
        }
    }

    #[test]
    fn the_noise_floor_falls_with_size() {
        for (units, expected) in [(256, 9.1), (1024, 1.8)] {
            let map = projection(&ReservoirSettings { units, ..Default::default() }).unwrap();
            let floor = noise_floor(&map, &Partition::halves(100)).unwrap();
            assert!((floor / expected - 1.0).abs() < 0.1, "{floor} at {units} units");
        }
    }
}
