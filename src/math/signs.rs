//! The permutation test of paired differences, and the interval that goes with it.
//!
//! If two conditions do not differ, each subject's difference is as likely to have the other sign.
//! Changing the signs of a subset raises the total exactly when that subset's mean is negative. So
//! the subsets' means give the test, and their quantiles give every shift that it would not reject
//! (Hartigan's typical values).

use super::{
    random::Stream,
    statistics::{Sorted, mean},
};

/// Every subset is tried up to this many differences, and beyond that as many as those have.
const EXHAUSTIVE: usize = 16;

/// The means of subsets of some differences.
pub(crate) struct SignFlips(Vec<f64>);

impl SignFlips {
    /// With fewer differences, not even signs that are all alike reach p ≤ 0.05.
    pub(crate) const MIN_COUNT: usize = 6;

    pub(crate) fn new(differences: &[f64], stream: &mut Stream) -> Self {
        let count = differences.len();
        let subset = |number: usize| {
            let is_in = |&place: &usize| match count <= EXHAUSTIVE {
                true => number >> place & 1 == 1,
                false => stream.sign() > 0.0,
            };
            // An empty subset changes nothing, and so ties with the data.
            mean((0..count).filter(is_in).map(|place| differences[place])).unwrap_or(0.0)
        };
        Self((1..1 << count.min(EXHAUSTIVE)).map(subset).collect())
    }

    /// The chance of a mean as far in the direction of `sign` as the differences' own.
    pub(crate) fn one_sided(&self, sign: f64) -> f64 {
        let as_far = self.0.iter().filter(|&&mean| sign * mean <= 0.0).count();
        (as_far + 1) as f64 / (self.0.len() + 1) as f64
    }

    /// The same in either direction.
    pub(crate) fn p_value(&self) -> f64 {
        (2.0 * self.one_sided(1.0).min(self.one_sided(-1.0))).min(1.0)
    }

    /// The 95 % interval of the mean. It leaves out 0 just when the p-value is at most 0.05.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        let is_enough = self.0.len() + 1 >= 1 << Self::MIN_COUNT;
        Sorted::new(self.0.iter().copied()).filter(|_| is_enough).map(|own| own.central_interval())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flips(differences: &[f64]) -> SignFlips {
        SignFlips::new(differences, &mut Stream::new(0, "test"))
    }

    #[test]
    fn it_gives_fishers_count_for_darwins_plants() {
        let eighths = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48].map(f64::from);
        assert_eq!(flips(&eighths).one_sided(1.0), 863.0 / 32_768.0);
        assert_eq!(flips(&eighths).p_value(), 1726.0 / 32_768.0);
    }

    #[test]
    fn the_interval_holds_the_shifts_that_the_test_lets_pass() {
        let mut stream = Stream::new(1, "test");
        for count in [6, 9, 20] {
            let differences = Vec::from_iter((0..count).map(|_| stream.normal()));
            let [low, high] = flips(&differences).interval().unwrap();
            let is_rejected = |shift: f64| {
                flips(&Vec::from_iter(differences.iter().map(|own| own - shift))).p_value() <= 0.05
            };
            let around = [low - 1e-9, low + 1e-9, high - 1e-9, high + 1e-9];
            assert_eq!(around.map(is_rejected), [true, false, false, true]);
        }
        assert_eq!(flips(&[1.0; 5]).interval(), None);
        assert_eq!(flips(&[0.0; 20]).p_value(), 1.0);
    }
}
