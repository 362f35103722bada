//! Ranks, means, medians and their 95 % intervals. Whatever goes by rank takes infinities too.

use crate::{Measured, Undefined};

/// The share of the probability that lies beyond each end of an interval.
const TAIL: f64 = 0.025;

/// At most `most` points, each the mean of a run of the values.
pub(crate) fn binned(values: &[f64], most: usize) -> impl Iterator<Item = f64> {
    values.chunks(values.len().div_ceil(most).max(1)).filter_map(|some| mean(some.iter().copied()))
}

/// A least and a greatest value, widened to take in some more. None of them is NaN.
pub(crate) fn extremes(range: [f64; 2], values: &[f64]) -> [f64; 2] {
    let widened = |[min, max]: [f64; 2], [low, high]: [f64; 2]| {
        [if low < min { low } else { min }, if high > max { high } else { max }]
    };
    // Several at a time, so that no comparison waits for the last.
    let ((groups, rest), mut ranges) = (values.as_chunks::<8>(), [range; 8]);
    for group in groups {
        for (range, &value) in ranges.iter_mut().zip(group) {
            *range = widened(*range, [value; 2]);
        }
    }
    ranges.into_iter().chain(rest.iter().map(|&value| [value; 2])).fold(range, widened)
}

/// The indices of the keys from least to greatest, ties in their own order. It serves every ranking
/// by a number, since each further sort adds kilobytes to the wasm.
pub(crate) fn argsort(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) =
        values.into_iter().fold((0.0, 0.0), |(n, sum), value| (n + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// Student's interval for the mean of two values or more.
pub(crate) fn mean_interval(values: &[f64]) -> Option<[f64; 2]> {
    let (centre, count) = (mean(values.iter().copied())?, values.len() as f64);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (count > 1.0).then(|| {
        let quantile = distrs::StudentsT::ppf(1.0 - TAIL, count - 1.0);
        let reach = quantile * (squares / (count - 1.0) / count).sqrt();
        [centre - reach, centre + reach]
    })
}

/// Spearman's rank correlation. Tied values share the mean of their ranks.
pub(crate) fn spearman(a: &[f64], b: &[f64]) -> Measured<f64> {
    let centred_ranks = |values: &[f64]| {
        let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
        for tied in argsort(values).chunk_by(|&a, &b| values[a] == values[b]) {
            let rank = (2 * below + tied.len()) as f64 - values.len() as f64;
            tied.iter().for_each(|&place| ranks[place] = rank);
            below += tied.len();
        }
        ranks
    };
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scale = (dot(&a, &a) * dot(&b, &b)).sqrt();
    let constant = || Undefined::new("one of the two never varies, so it has no ranking");
    (scale > 0.0).then(|| dot(&a, &b) / scale).ok_or_else(constant)
}

/// One value or more, from least to greatest.
pub(crate) struct Sorted(Vec<f64>);

impl Sorted {
    /// `None` if there are no values.
    pub(crate) fn new(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        (!values.is_empty()).then(|| Self(argsort(&values).iter().map(|&i| values[i]).collect()))
    }

    pub(crate) fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        match [place.floor(), place.ceil()].map(|rank| self.0[rank as usize]) {
            [under, over] if under == over => under,
            [under, over] if under.is_infinite() => under + over,
            [under, over] => under + (over - under) * place.fract(),
        }
    }

    pub(crate) fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The sign test's interval for the median: whatever the values' distribution, the number of
    /// them under it is binomial. The whole range of fewer than six values is not sure enough.
    pub(crate) fn median_interval(&self) -> Option<[f64; 2]> {
        let count = self.0.len();
        // The chances are carried as logarithms, since 2⁻ⁿ is 0 in f64 from n = 1,075.
        let (mut log_chance, mut tail) = (-(count as f64), 0.0);
        let is_in_tail = |&under: &usize| {
            tail += libm::exp2(log_chance);
            log_chance += libm::log2((count - under) as f64 / (under + 1) as f64);
            tail <= TAIL
        };
        (0..count).take_while(is_in_tail).last().map(|outside| self.without_ends(outside))
    }

    /// The central 95 % of a bootstrap's draws.
    pub(crate) fn central_interval(&self) -> [f64; 2] {
        self.without_ends(((self.0.len() + 1) / 40).saturating_sub(1))
    }

    fn without_ends(&self, count: usize) -> [f64; 2] {
        [self.0[count], self.0[self.0.len() - 1 - count]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranks(count: u32) -> Sorted {
        Sorted::new((1..=count).rev().map(f64::from)).unwrap()
    }

    #[test]
    fn median_intervals_match_the_binomial_quantiles_at_any_count() {
        // The last three are from exact sums of whole binomial coefficients.
        for (count, low) in [
            (6, 1),
            (10, 2),
            (20, 6),
            (100, 40),
            (1000, 469),
            (1075, 505),
            (5000, 2431),
            (100_000, 49_690),
        ] {
            assert_eq!(ranks(count).median(), f64::from(count + 1) / 2.0);
            assert_eq!(ranks(count).median_interval(), Some([low, count + 1 - low].map(f64::from)));
        }
        assert_eq!(ranks(5).median_interval(), None);
        assert_eq!([0.25, 0.75].map(|share| ranks(4).quantile(share)), [1.75, 3.25]);
    }

    #[test]
    fn an_infinity_ranks_beyond_every_number() {
        const NEVER: f64 = f64::INFINITY;
        let sorted = Sorted::new([NEVER, 1.0, 2.0, 3.0, 4.0, NEVER]).unwrap();
        assert_eq!((sorted.median(), sorted.median_interval()), (3.5, Some([1.0, NEVER])));
        for end in [NEVER, -NEVER] {
            assert_eq!(Sorted::new([1.0, end]).unwrap().median(), end);
        }
    }

    #[test]
    fn the_mean_has_the_interval_of_students_own_data() {
        // The extra hours of sleep in his paper of 1908.
        let [low, high] =
            mean_interval(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]).unwrap();
        assert!((low - 0.7001).abs() < 5e-5 && (high - 2.4599).abs() < 5e-5);
        // With one degree of freedom, the quantile is tan(0.475 π).
        let high = mean_interval(&[-1.0, 1.0]).unwrap()[1];
        assert!((high - (0.475 * std::f64::consts::PI).tan()).abs() < 1e-6);
    }

    #[test]
    fn spearman_goes_by_rank() {
        assert_eq!(spearman(&[3.0, 1.0, 2.0], &[900.0, -5.0, 0.0]), Ok(1.0));
        // SciPy gives this for the same ties.
        assert!(
            (spearman(&[1.0, 2.0, 3.0, 4.0, 5.0], &[5.0, 6.0, 7.0, 8.0, 7.0]).unwrap()
                - 0.820_782_681_668)
                .abs()
                < 1e-9
        );
        assert!(spearman(&[1.0, 2.0], &[3.0, 3.0]).is_err());
        // Ranks (1, 2, 3, 4) against (2, 3, 1, 4): 1 − 6 · 6 / 60.
        assert!(
            (spearman(&[4.0, 1.0, 3.0, 2.0], &[9.0, 5.0, 4.0, 6.0]).unwrap() - 0.4).abs() < 1e-12
        );
    }
}
