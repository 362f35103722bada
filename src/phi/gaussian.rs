//! Gaussian Φ: how much worse the two halves of a projected state predict their own next step
//! apart than together.
//!
//! `Φ = (logdet Σ_A + logdet Σ_B − logdet Σ_whole) / (2 ln 2)`, each Σ being the covariance of a
//! one-step autoregression's residuals.

use std::{f64::consts::LN_2, ops::Range};

use faer::{Mat, MatRef, Side, linalg::solvers::Solve};

use crate::{
    error::grouped,
    math::{
        dense::Dense,
        moments::{Accumulator, Moments, Precision},
        random::Stream,
        simd::Lanes,
    },
    reservoir::{Segments, Step},
};

pub const FEWEST_CHARACTERS: usize = 2000;
const MOST_CHARACTERS: usize = 100_000;
const MOST_DIMENSIONS: usize = 100;
/// As a share of the covariance's mean diagonal.
const PENALTY: f64 = 1e-10;
/// Under this ratio of a covariance's extreme eigenvalues, its determinant is rounding noise.
const SINGULAR: f64 = 1e-12;
/// The same for residuals that are this small beside the states themselves, which are f32.
const STATE_ROUNDING: f64 = 1e-14;

/// Why there is no figure.
pub type Undefined = String;

/// The random map from the state to the dimensions that are split in two.
pub fn projection(seed: u32, units: usize) -> Result<Dense, Undefined> {
    if units < 4 {
        return Err(format!("undefined: two halves need at least 4 units, and there are {units}"));
    }
    let (mut stream, scale) = (Stream::new(seed, "phi projection"), (units as f64).sqrt().recip());
    Ok(Dense::from_fn(MOST_DIMENSIONS.min(units / 2), units, |_, _| scale * stream.normal()))
}

/// The stretches of a validation text to fit on and to hold out.
pub fn stretches(characters: usize) -> Result<[Range<usize>; 2], Undefined> {
    if characters < FEWEST_CHARACTERS {
        let [needed, found] = [FEWEST_CHARACTERS, characters].map(grouped);
        return Err(format!(
            "undefined: too few samples. Φ needs {needed} validation characters and has {found}"
        ));
    }
    let end = characters.min(MOST_CHARACTERS);
    Ok([0..end * 4 / 5, end * 4 / 5..end])
}

/// The Φ that independent noise in each unit scores. The projection alone correlates the halves.
pub fn noise_floor(projection: &Dense) -> Result<f64, Undefined> {
    let map = Mat::from_fn(projection.rows(), projection.columns(), |i, j| {
        f64::from(projection.get(i, j))
    });
    let covariance = &map * map.transpose();
    across_the_cut(map.nrows(), |part| log_determinant(block(&covariance, &part, &part), 0.0))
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

/// Φ in bits, from the residuals on `held_out` of a fit on `fitted`.
pub fn held_out_phi(fitted: &Moments, held_out: &Moments) -> Result<f64, Undefined> {
    let (fitted, held_out) = (Lagged::new(fitted), Lagged::new(held_out));
    across_the_cut(fitted.dimensions, |part| held_out.residual_log_determinant(&fitted, part))
}

/// Φ in bits from the residuals of the fit itself, less the bias that a Wishart matrix's
/// log-determinant has. On a short text it lands nearer the settled figure than [`held_out_phi`].
pub fn in_sample_phi(transitions: &Moments) -> Result<f64, Undefined> {
    let lagged = Lagged::new(transitions);
    across_the_cut(lagged.dimensions, |part| {
        let freedom = lagged.samples - part.len() as f64 - 1.0;
        // ψ(k/2) + ln 2 is ln(k − 1) to second order.
        let bias = (0..part.len()).map(|i| libm::log((freedom - i as f64 - 1.0) / lagged.samples));
        Ok(lagged.residual_log_determinant(&lagged, part.clone())? - bias.sum::<f64>())
    })
}

fn across_the_cut(
    dimensions: usize,
    log_determinant: impl Fn(Range<usize>) -> Result<f64, Undefined>,
) -> Result<f64, Undefined> {
    let half = dimensions / 2;
    let apart = log_determinant(0..half)? + log_determinant(half..dimensions)?;
    Ok((apart - log_determinant(0..dimensions)?) / (2.0 * LN_2))
}

/// The covariance of [z; z'].
struct Lagged {
    dimensions: usize,
    samples: f64,
    covariance: Mat<f64>,
    mean_square: f64,
}

impl Lagged {
    fn new(moments: &Moments) -> Self {
        let constant = moments.features() - 1;
        let samples = moments.get(constant, constant);
        let mean = |a: usize, b: usize| moments.get(a, b) / samples;
        let centred = |a, b| mean(a, b) - mean(a, constant) * mean(b, constant);
        Self {
            dimensions: constant / 2,
            samples,
            covariance: Mat::from_fn(constant, constant, centred),
            mean_square: (0..constant).map(|i| mean(i, i)).sum::<f64>() / constant as f64,
        }
    }

    /// A part's covariances: present with present, present with next, next with next.
    fn blocks(&self, now: &Range<usize>) -> [MatRef<'_, f64>; 3] {
        let next = &(now.start + self.dimensions..now.end + self.dimensions);
        [(now, now), (now, next), (next, next)].map(|(a, b)| block(&self.covariance, a, b))
    }

    fn residual_log_determinant(
        &self,
        fitted: &Self,
        part: Range<usize>,
    ) -> Result<f64, Undefined> {
        let [now, across, _] = fitted.blocks(&part);
        let penalty = PENALTY * now.diagonal().column_vector().sum() / part.len() as f64;
        let penalized = now + Mat::<f64>::identity(part.len(), part.len()) * penalty;
        let weights = penalized.llt(Side::Lower).map_err(|_| singular())?.solve(across);

        let [now, across, next] = self.blocks(&part);
        let explained = weights.transpose() * across;
        let residual =
            next - &explained - explained.transpose() + weights.transpose() * now * &weights;
        log_determinant(residual.as_ref(), STATE_ROUNDING * self.mean_square)
    }
}

fn block<'a>(matrix: &'a Mat<f64>, rows: &Range<usize>, columns: &Range<usize>) -> MatRef<'a, f64> {
    matrix.submatrix(rows.start, columns.start, rows.len(), columns.len())
}

fn log_determinant(covariance: MatRef<f64>, rounding: f64) -> Result<f64, Undefined> {
    let rising = covariance.self_adjoint_eigenvalues(Side::Lower).map_err(|_| singular())?;
    if rising[0] > rounding.max(SINGULAR * rising[rising.len() - 1]) {
        Ok(rising.into_iter().map(libm::log).sum())
    } else {
        Err(singular())
    }
}

fn singular() -> Undefined {
    "undefined: singular. The states vary in fewer directions than are measured (some are constant \
     or duplicated), so any figure would be rounding noise"
        .into()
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
            assert!((held_out_phi(&fitted, &held_out).unwrap() - expected).abs() < 0.02);
            assert!((in_sample_phi(&fitted).unwrap() - expected).abs() < 0.02);
        }
    }

    #[test]
    fn the_noise_floor_falls_with_size() {
        for (units, expected) in [(256, 9.1), (1024, 1.8)] {
            let floor = noise_floor(&projection(0, units).unwrap()).unwrap();
            assert!((floor / expected - 1.0).abs() < 0.1, "{floor} at {units} units");
        }
    }
}
