//! Softmax and log-softmax over the classes of `[class][sample]`.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Real, load_padded, store_clipped};

/// Replaces `logits` by their log-softmax, and sets `probabilities` to their softmax.
pub(crate) fn log_forward<T: Real>(logits: &mut [T], samples: usize, probabilities: &mut [T]) {
    assert_eq!(logits.len(), probabilities.len());
    dispatch!(Level::new(), simd => for first in (0..samples).step_by(T::WIDE) {
        let (largest, mut total) = normalize(simd, logits, first, samples, probabilities);
        total.as_mut_slice().iter_mut().for_each(|total| *total = T::of(libm::log(total.to_f64())));
        for row in logits.chunks_exact_mut(samples) {
            store_clipped(load::<_, T>(simd, &row[first..]) - largest - total, &mut row[first..]);
        }
    });
}

/// The summed −ln p(target) of the first samples, one for each target. Sets `gradient` to that sum's
/// by the logits, which is 0 for the samples after them.
pub(crate) fn cross_entropy<T: Real>(
    logits: &[T],
    samples: usize,
    targets: &[u8],
    gradient: &mut [T],
) -> f64 {
    assert_eq!(logits.len(), gradient.len());
    let mut loss = 0.0;
    dispatch!(Level::new(), simd => for (first, targets) in (0..).step_by(T::WIDE).zip(targets.chunks(T::WIDE)) {
        let (largest, totals) = normalize(simd, logits, first, samples, gradient);
        // No total exceeds the number of classes, so one logarithm serves them all.
        let mut product = 1.0;
        for (lane, &target) in targets.iter().enumerate() {
            let place = usize::from(target) * samples + first + lane;
            loss += (largest[lane] - logits[place]).to_f64();
            product *= totals[lane].to_f64();
            gradient[place] -= T::ONE;
        }
        loss += libm::log(product);
    });
    if targets.len() < samples {
        gradient.chunks_exact_mut(samples).for_each(|row| row[targets.len()..].fill(T::ZERO));
    }
    loss
}

/// Turns the log-probabilities' gradient into the logits'.
pub(crate) fn log_backward<T: Real>(probabilities: &[T], samples: usize, gradient: &mut [T]) {
    assert_eq!(probabilities.len(), gradient.len());
    dispatch!(Level::new(), simd => for first in (0..samples).step_by(T::WIDE) {
        let mut total = load::<_, T>(simd, &[]);
        for row in gradient.chunks_exact(samples) {
            total += load::<_, T>(simd, &row[first..]);
        }
        for (row, shares) in gradient.chunks_exact_mut(samples).zip(probabilities.chunks(samples)) {
            let share = load::<_, T>(simd, &shares[first..]) * total;
            store_clipped(load::<_, T>(simd, &row[first..]) - share, &mut row[first..]);
        }
    });
}

#[inline(always)]
fn load<S: Simd, T: Real>(simd: S, values: &[T]) -> T::Wide<S> {
    load_padded(simd, values)
}

/// The softmax of one vector of samples. Returns their largest logits m, and Σ exp(logit − m).
#[inline(always)]
fn normalize<S: Simd, T: Real>(
    simd: S,
    logits: &[T],
    first: usize,
    samples: usize,
    probabilities: &mut [T],
) -> (T::Wide<S>, T::Wide<S>) {
    let mut largest = load(simd, &logits[first..samples]);
    for row in logits.chunks_exact(samples) {
        largest = largest.max(load(simd, &row[first..]));
    }
    let mut total = load::<S, T>(simd, &[]);
    for (row, shares) in logits.chunks_exact(samples).zip(probabilities.chunks_mut(samples)) {
        let share = T::exp(simd, load(simd, &row[first..]) - largest);
        store_clipped(share, &mut shares[first..]);
        total += share;
    }
    let scale = total.recip();
    for shares in probabilities.chunks_exact_mut(samples) {
        store_clipped(load::<S, T>(simd, &shares[first..]) * scale, &mut shares[first..]);
    }
    (largest, total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::check::{assert_close, assert_gradient, dot, random};

    #[test]
    fn huge_logits_stay_finite() {
        let (mut logits, mut probabilities) = ([1000.0, 0.0, -1000.0, 3f32.ln()], [0.0; 4]);
        log_forward(&mut logits, 2, &mut probabilities);
        assert_close(&probabilities, &[1.0, 0.25, 0.0, 0.75], 1e-6);
        assert_close(&logits, &[0.0, 0.25f64.ln(), -2000.0, 0.75f64.ln()], 1e-6);
    }

    #[test]
    fn cross_entropy_is_the_targets_log_softmax() {
        let (logits, targets) = (random::<f64>(5 * 11), [0, 4, 2, 2, 1, 3, 0, 4, 1]);
        let (mut gradient, mut probabilities) = (vec![1.0; 55], vec![0.0; 55]);
        let mut plain = |logits: &[f64]| -> f64 {
            let mut logs = logits.to_vec();
            log_forward(&mut logs, 11, &mut probabilities);
            targets.iter().enumerate().map(|(i, &target)| -logs[usize::from(target) * 11 + i]).sum()
        };
        let loss = cross_entropy(&logits, 11, &targets, &mut gradient);
        assert_close(&[loss], &[plain(&logits)], 1e-12);
        assert_gradient(&logits, &gradient, plain);
    }

    #[test]
    fn the_backward_pass_matches_finite_differences() {
        let (logits, d_output) = (random::<f64>(5 * 11), random(5 * 11 + 1).split_off(1));
        let mut probabilities = vec![0.0; logits.len()];
        log_forward(&mut logits.clone(), 11, &mut probabilities);
        let mut log_gradient = d_output.clone();
        log_backward(&probabilities, 11, &mut log_gradient);
        assert_gradient(&logits, &log_gradient, |logits| {
            let mut values = logits.to_vec();
            log_forward(&mut values, 11, &mut probabilities);
            dot(&values, &d_output)
        });
    }
}
