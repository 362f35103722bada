//! How far out a statistic lies. Sums of squares are made nearly normal by their cube roots.

use super::statistics::mean;

/// The chance that a standard normal value is above `score`.
pub(crate) fn normal_tail(score: f64) -> f64 {
    libm::erfc(score / std::f64::consts::SQRT_2) / 2.0
}

/// The normal score of a χ² value with so many degrees of freedom, by Wilson and Hilferty.
pub(crate) fn chi_square_score(value: f64, freedom: f64) -> f64 {
    ratio_score(value / freedom, freedom, f64::INFINITY)
}

/// The normal score of a ratio of two variances with these degrees of freedom, by Paulson.
pub(crate) fn ratio_score(ratio: f64, above: f64, below: f64) -> f64 {
    let (root, above, below) = (libm::cbrt(ratio), 2.0 / (9.0 * above), 2.0 / (9.0 * below));
    ((1.0 - below) * root - (1.0 - above)) / (above + below * root * root).sqrt()
}

/// The chance that one more of some χ²-like draws would be above `value`. Student's law allows for
/// their mean and scatter being estimates.
pub(crate) fn beyond_draws(value: f64, draws: &[f64]) -> f64 {
    let (roots, count) = (|| draws.iter().copied().map(libm::cbrt), draws.len() as f64);
    let centre = mean(roots()).unwrap_or(0.0);
    let variance = roots().map(|root| (root - centre).powi(2)).sum::<f64>() / (count - 1.0);
    let score = (libm::cbrt(value) - centre) / (variance * (1.0 + 1.0 / count)).sqrt();
    // Mickey's normal score for Student's t. The `distrs` crate's series overflows in the far tail.
    let squared = (count - 1.5) * libm::log1p(score * score / (count - 1.0));
    normal_tail(squared.sqrt().copysign(score))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Stream;

    #[test]
    fn tails_match_the_tables() {
        assert!((normal_tail(1.959_964) - 0.025).abs() < 1e-8);
        assert!((normal_tail(chi_square_score(23.209, 10.0)) - 0.01).abs() < 3e-4);
        assert!((normal_tail(ratio_score(2.711, 5.0, 20.0)) - 0.05).abs() < 1e-3);
    }

    #[test]
    fn draws_give_the_tail_beyond_the_last_of_them() {
        let mut stream = Stream::new(0, "test");
        let mut square = || (0..10).map(|_| stream.normal().powi(2)).sum::<f64>();
        let draws = Vec::from_iter((0..2000).map(|_| square()));
        // Ten degrees of freedom pass 46.86 once in a million times.
        assert!((2e-7..5e-6).contains(&beyond_draws(46.86, &draws)));
        for count in [39, 199] {
            let mut tails = (1..400).map(|value| beyond_draws(f64::from(value), &draws[..count]));
            assert!(tails.clone().is_sorted_by(|a, b| a > b) && tails.next_back().unwrap() < 1e-15);
        }
    }
}
