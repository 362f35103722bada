//! Sums of products over a stream of samples: the Gram matrix of the features, and their products
//! with the targets. Everything that is fitted by least squares starts from these.

mod double;
mod fixed;

use faer::Mat;
use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::simd::{LANES, Lanes};
use crate::corpus::SYMBOLS;
pub use fixed::FIXED_SCALE;

/// How samples are multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Precision {
    /// Values in [−1, 1] are rounded to 12 bits, and their products summed exactly. A reservoir's
    /// channels round their inputs to 16 bits, which is lost in that.
    Fixed,
    /// Values are kept as they are, and their products summed in f64. Several times slower.
    Double,
}

/// Σ v·fᵀ, where f is a sample's features and v is its features followed by its targets. Each of
/// the sample's labels is a symbol, and gives 27 one-hot targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    features: usize,
    precision: Precision,
    /// Each reaches the diagonal or the last feature, and is padded to whole vectors.
    rows: Vec<Vec<f64>>,
}

impl Moments {
    pub fn zero(features: usize, labels: usize, precision: Precision) -> Self {
        let row = |index: usize| vec![0.0; features.min(index + 1).next_multiple_of(LANES)];
        Self { features, precision, rows: (0..features + labels * SYMBOLS).map(row).collect() }
    }

    pub fn features(&self) -> usize {
        self.features
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The sum of variable `a` times variable `b`. At least one of them is a feature.
    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.rows[a.max(b)][a.min(b)]
    }

    /// Features × features.
    pub fn gram(&self) -> Mat<f64> {
        Mat::from_fn(self.features, self.features, |a, b| self.get(a, b))
    }

    /// Features × targets.
    pub fn cross(&self) -> Mat<f64> {
        let targets = &self.rows[self.features..];
        Mat::from_fn(self.features, targets.len(), |a, b| targets[b][a])
    }

    /// For a back end that computes the sums itself.
    pub fn rows_mut(&mut self) -> &mut [Vec<f64>] {
        &mut self.rows
    }

    pub fn merge(&mut self, other: &Self) {
        for (row, other) in self.rows.iter_mut().zip(&other.rows) {
            row.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
        }
    }
}

/// Gathers samples into blocks, and folds each full block into its [`Moments`].
pub struct Accumulator {
    moments: Moments,
    block: Block,
    /// Each label's symbols, step by step through the block.
    labels: Vec<Vec<[u8; LANES]>>,
}

enum Block {
    Fixed(fixed::Block),
    Double(double::Block),
}

impl Accumulator {
    pub fn new(features: usize, labels: usize, precision: Precision) -> Self {
        Self::at_level(Level::new(), features, labels, precision)
    }

    fn at_level(level: Level, features: usize, labels: usize, precision: Precision) -> Self {
        let block = match precision {
            Precision::Fixed => Block::Fixed(fixed::Block::new(level, features)),
            Precision::Double => Block::Double(double::Block::new(features)),
        };
        let moments = Moments::zero(features, labels, precision);
        Self { moments, block, labels: vec![Vec::new(); labels] }
    }

    /// Adds a sample for each lane whose `mask` is 1, and none where it is 0.
    pub fn push(
        &mut self,
        features: &[Lanes],
        labels: impl IntoIterator<Item = [u8; LANES]>,
        mask: &Lanes,
    ) {
        self.labels.iter_mut().zip(labels).for_each(|(steps, symbols)| steps.push(symbols));
        let full = match &mut self.block {
            Block::Fixed(block) => block.push(features, mask),
            Block::Double(block) => block.push(features, mask),
        };
        if full {
            self.fold();
        }
    }

    pub fn finish(mut self) -> Moments {
        self.fold();
        self.moments
    }

    fn fold(&mut self) {
        let (gram, cross) = self.moments.rows.split_at_mut(self.moments.features);
        match &mut self.block {
            Block::Fixed(block) => block.fold_into(gram, cross, &self.labels),
            Block::Double(block) => block.fold_into(gram, cross, &self.labels),
        }
        self.labels.iter_mut().for_each(Vec::clear);
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::math::{random::Stream, simd::levels};

    /// Compares both precisions with plain sums, on values that fixed point holds exactly.
    fn check(features: usize, labels: usize, steps: usize, mut value: impl FnMut() -> f32) {
        let mut samples = vec![Lanes::zeros(features); steps];
        samples.iter_mut().flatten().for_each(|lanes| lanes.0.fill_with(&mut value));
        let mask = Lanes(from_fn(|lane| f32::from(lane != 5)));
        let symbol = |label: usize, step: usize, lane: usize| (label + step * lane + lane) % 27;
        let table = |columns: usize, entry: &dyn Fn(usize, usize, usize) -> f32| {
            let counted = |row: usize, j| mask.0[row % 16] * entry(row / 16, row % 16, j);
            Mat::from_fn(steps * 16, columns, |row, j| f64::from(counted(row, j)))
        };
        let x = table(features, &|step, lane, j| samples[step][j].0[lane]);
        let y = table(labels * 27, &|step, lane, j| (symbol(j / 27, step, lane) == j % 27).into());

        for precision in [Precision::Fixed, Precision::Double] {
            for level in levels() {
                let mut sums = Accumulator::at_level(level, features, labels, precision);
                for (step, sample) in samples.iter().enumerate() {
                    let symbols = (0..labels).map(|i| from_fn(|lane| symbol(i, step, lane) as u8));
                    sums.push(sample, symbols, &mask);
                }
                let moments = sums.finish();
                assert_eq!(moments.gram(), x.transpose() * &x);
                assert_eq!(moments.cross(), x.transpose() * &y);
            }
        }
    }

    #[test]
    fn sums_are_exact_at_ragged_sizes() {
        let mut stream = Stream::new(2, "test");
        for (features, labels, steps) in [(1, 0, 1), (5, 3, 7), (16, 1, 249), (139, 2, 125)] {
            check(features, labels, steps, || stream.below(4097) as f32 / 2048.0 - 1.0);
        }
    }

    #[test]
    fn saturated_values_do_not_overflow() {
        check(4, 1, 1000, || -1.0);
    }
}
