//! Medians over seeds. They go by rank alone, so "never" can take part as infinity.

use serde::Serialize;

use crate::math::order::argsort;

/// A median and its 95 % confidence interval. What is infinite is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Median {
    pub value: Option<f64>,
    /// Both `None` for fewer than six values, whose whole range is not that sure.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Median {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let sorted = sorted(values);
        let finite = |value: &f64| value.is_finite().then_some(*value);
        let outside = left_out_of_interval(sorted.len());
        Self {
            value: quantile(&sorted, 0.5).as_ref().and_then(finite),
            low: outside.and_then(|count| finite(&sorted[count])),
            high: outside.and_then(|count| finite(&sorted[sorted.len() - 1 - count])),
        }
    }
}

/// The lower quartile, the median and the upper quartile.
pub fn quartiles(values: impl Iterator<Item = f64>) -> Option<[f64; 3]> {
    let sorted = sorted(values);
    Some([quantile(&sorted, 0.25)?, quantile(&sorted, 0.5)?, quantile(&sorted, 0.75)?])
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values: Vec<f64> = values.collect();
    argsort(&values).iter().map(|&index| values[index]).collect()
}

fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (under, over) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(if under == over { under } else { under + (over - under) * place.fract() })
}

/// How many values at each end lie outside the interval. The number of values under the true
/// median is binomial, whatever their distribution.
fn left_out_of_interval(count: usize) -> Option<usize> {
    let (mut chance, mut tail) = (libm::exp2(-(count as f64)), 0.0);
    (0..count)
        .take_while(|&under| {
            tail += chance;
            chance *= (count - under) as f64 / (under + 1) as f64;
            tail <= 0.025
        })
        .last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_ranks(count: u32) -> Median {
        Median::of((1..=count).rev().map(f64::from))
    }

    #[test]
    fn intervals_match_the_sign_test_tables() {
        for (count, low, high) in
            [(6, 1, 6), (10, 2, 9), (20, 6, 15), (100, 40, 61), (1000, 469, 532)]
        {
            let value = Some(f64::from(count + 1) / 2.0);
            assert_eq!(
                of_ranks(count),
                Median { value, low: Some(low.into()), high: Some(high.into()) }
            );
        }
        assert_eq!(of_ranks(5), Median { value: Some(3.0), low: None, high: None });
        assert_eq!(of_ranks(0), Median::default());
        assert_eq!(quartiles([4.0, 1.0, 3.0, 2.0].into_iter()), Some([1.75, 2.5, 3.25]));
    }

    #[test]
    fn never_ranks_last_and_is_no_number() {
        const NEVER: f64 = f64::INFINITY;
        let median = Median::of([NEVER, 1.0, 2.0, 3.0, 4.0, NEVER].into_iter());
        assert_eq!(median, Median { value: Some(3.5), low: Some(1.0), high: None });
        assert_eq!(Median::of([1.0, NEVER].into_iter()).value, None);
    }
}
