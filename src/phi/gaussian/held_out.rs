//! The Φ paper's estimator of stochastic interaction:
//!
//! `Φ = (logdet Σ_A + logdet Σ_B − logdet Σ_whole) / (2 ln 2)`, each Σ being the covariance of a
//! one-step autoregression's held-out residuals.

use std::f64::consts::LN_2;

use faer::{Mat, Side};

use super::{
    fit::{between, factor, singular},
    lagged::Lagged,
    transitions::TransitionSums,
};
use crate::{Measured, math::dense::Dense, phi::Partition};

/// As a share of the covariance's mean diagonal.
const PENALTY: f64 = 1e-10;
/// Under this ratio of a covariance's extreme eigenvalues, its determinant is rounding noise.
const SINGULAR: f64 = 1e-12;
/// The same for residuals that are this small beside the states themselves, which are f32.
const STATE_ROUNDING: f64 = 1e-14;

/// The stochastic interaction of independent noise, once a map has mixed it. A random projection
/// alone correlates its halves.
pub(crate) fn noise_floor(map: &Dense, partition: &Partition) -> Measured<f64> {
    let map = Mat::from_fn(map.rows(), map.columns(), |i, j| f64::from(map.get(i, j)));
    Ok(between((&map * map.transpose()).as_ref(), partition)? / LN_2)
}

/// The covariance of the transitions, unless the states' rounding would show in its determinants.
pub(crate) fn covariance(transitions: &TransitionSums) -> Measured<Lagged> {
    let sample = Sample::new(transitions);
    sample.log_determinant(
        &sample.residual(&sample, &Vec::from_iter(0..sample.lagged.variables()))?,
    )?;
    Ok(sample.lagged)
}

/// Stochastic interaction, in bits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Interaction {
    pub bits: f64,
    /// How much of it is the parts' noise going together, and no part telling of another's future.
    pub shared_noise: f64,
}

/// From the residuals on `held_out` of a fit on `fitted`.
pub(crate) fn held_out_phi(
    fitted: &TransitionSums,
    held_out: &TransitionSums,
    partition: &Partition,
) -> Measured<Interaction> {
    interaction(&Sample::new(fitted), &Sample::new(held_out), partition, &|_, _| 0.0)
}

/// From the residuals of the fit itself, less the bias that a Wishart matrix's log-determinant has.
/// On few samples it lands nearer the settled figure than [`held_out_phi`].
pub(crate) fn in_sample_phi(
    transitions: &TransitionSums,
    partition: &Partition,
) -> Measured<Interaction> {
    let sample = Sample::new(transitions);
    interaction(&sample, &sample, partition, &|size, predictors| {
        let freedom = sample.count - predictors as f64 - 1.0;
        // ψ(k/2) + ln 2 is ln(k − 1) to second order.
        (0..size).map(|i| libm::log((freedom - i as f64 - 1.0) / sample.count)).sum()
    })
}

/// `bias` is that of the log-determinant of so many variables' residuals, given so many predictors.
fn interaction(
    fitted: &Sample,
    scored: &Sample,
    partition: &Partition,
    bias: &dyn Fn(usize, usize) -> f64,
) -> Measured<Interaction> {
    let all = Vec::from_iter(0..partition.variables());
    let noise = scored.residual(fitted, &all)?;
    let whole = scored.log_determinant(&noise)? - bias(all.len(), all.len());
    let (mut apart, mut unshared) = (0.0, 0.0);
    for part in partition.parts() {
        apart +=
            scored.log_determinant(&scored.residual(fitted, part)?)? - bias(part.len(), part.len());
        let own = Mat::from_fn(part.len(), part.len(), |a, b| noise[(part[a], part[b])]);
        unshared += factor(own.as_ref())?.log_determinant() - bias(part.len(), all.len());
    }
    let [bits, shared_noise] = [apart, unshared].map(|sum| (sum - whole) / (2.0 * LN_2));
    Ok(Interaction { bits, shared_noise })
}

struct Sample {
    lagged: Lagged,
    count: f64,
    mean_square: f64,
}

impl Sample {
    fn new(sums: &TransitionSums) -> Self {
        let (lagged, count) = (sums.lagged(), sums.count());
        let values = 2 * lagged.variables();
        let squares: f64 = (0..values).map(|i| sums.get(i, i)).sum();
        Self { lagged, count, mean_square: squares / (count * values as f64) }
    }

    /// The covariance of what a part's own past leaves unexplained.
    fn residual(&self, fitted: &Self, part: &[usize]) -> Measured<Mat<f64>> {
        let (fitted, own) = (fitted.lagged.of_part(part), self.lagged.of_part(part));
        let penalty = PENALTY * fitted.past().diagonal().column_vector().sum() / part.len() as f64;
        let penalized = fitted.past() + Mat::<f64>::identity(part.len(), part.len()) * penalty;
        let weights = factor(penalized.as_ref())?.solve(fitted.across());

        let explained = weights.transpose() * own.across();
        Ok(own.present() - &explained - explained.transpose()
            + weights.transpose() * own.past() * &weights)
    }

    fn log_determinant(&self, residual: &Mat<f64>) -> Measured<f64> {
        let ascending = residual.self_adjoint_eigenvalues(Side::Lower).map_err(|_| singular())?;
        let rounding =
            (STATE_ROUNDING * self.mean_square).max(SINGULAR * ascending[ascending.len() - 1]);
        (ascending[0] > rounding)
            .then(|| ascending.into_iter().map(libm::log).sum())
            .ok_or_else(singular)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{math::random::Stream, phi::gaussian::transitions::Transitions};

    /// Two variables, each driven by the other's past with weight `coupling` and by unit noise.
    fn coupled_pair(coupling: f64, seed: u32) -> TransitionSums {
        let mut stream = Stream::new(seed, "test");
        let (mut sums, mut now) = (Transitions::new(2), [0.0; 2]);
        for _ in 0..320_000 {
            let next = [now[1], now[0]].map(|other| coupling * other + stream.normal());
            for (mut row, values) in sums.add(1).into_iter().zip([now, next]) {
                [row[(0, 0)], row[(0, 1)]] = values;
            }
            now = next;
        }
        sums.finish()
    }

    #[test]
    fn matches_the_closed_form_for_a_coupled_pair() {
        // Alone, a variable cannot predict itself at all, so its residual is its whole variance.
        for coupling in [0.0_f64, 0.5, 0.8] {
            let expected = -(1.0 - coupling * coupling).log2();
            let (fitted, held_out) = (coupled_pair(coupling, 1), coupled_pair(coupling, 2));
            let halves = Partition::halves(2);
            assert!(
                (held_out_phi(&fitted, &held_out, &halves).unwrap().bits - expected).abs() < 0.02
            );
            assert!((in_sample_phi(&fitted, &halves).unwrap().bits - expected).abs() < 0.02);
        }
    }
}
