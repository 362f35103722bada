//! Sums of products over a stream of samples: the Gram matrix of the features, and their products
//! with the targets. Everything that is fitted by least squares starts from these.

mod double;
mod fixed;

use faer::Mat;
use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::simd::Lanes;
pub use fixed::FIXED_SCALE;

/// Sums are stored in square tiles of this width.
pub const TILE: usize = 4;
pub type Tile = [[f64; TILE]; TILE];

/// How samples are multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Precision {
    /// Values in [−1, 1] are rounded to 12 bits, and their products summed exactly.
    Fixed,
    /// Values are kept as they are, and their products summed in f64. Several times slower.
    Double,
}

/// Σ v·fᵀ, where f is a sample's features and v is its features followed by its targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    features: usize,
    targets: usize,
    precision: Precision,
    /// Rows of tiles, each ending at the diagonal or at the last feature.
    tiles: Vec<Vec<Tile>>,
}

impl Moments {
    pub fn zero(features: usize, targets: usize, precision: Precision) -> Self {
        let row = |index: usize| vec![Tile::default(); features.div_ceil(TILE).min(index + 1)];
        let tiles = (0..(features + targets).div_ceil(TILE)).map(row).collect();
        Self { features, targets, precision, tiles }
    }

    pub fn features(&self) -> usize {
        self.features
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The sum of variable `a` times variable `b`. At least one of them is a feature.
    pub fn get(&self, a: usize, b: usize) -> f64 {
        let (row, column) = (a.max(b), a.min(b));
        self.tiles[row / TILE][column / TILE][row % TILE][column % TILE]
    }

    /// Features × features.
    pub fn gram(&self) -> Mat<f64> {
        Mat::from_fn(self.features, self.features, |a, b| self.get(a, b))
    }

    /// Features × targets.
    pub fn cross(&self) -> Mat<f64> {
        Mat::from_fn(self.features, self.targets, |a, b| self.get(a, self.features + b))
    }

    /// The rows of tiles, for a back end that computes the sums itself.
    pub fn tiles_mut(&mut self) -> &mut [Vec<Tile>] {
        &mut self.tiles
    }

    pub fn merge(&mut self, other: &Self) {
        for (row, other) in self.tiles.iter_mut().zip(&other.tiles) {
            let sums = row.as_flattened_mut().as_flattened_mut();
            for (sum, other) in sums.iter_mut().zip(other.as_flattened().as_flattened()) {
                *sum += other;
            }
        }
    }
}

/// Gathers samples into blocks, and folds each full block into its [`Moments`].
pub struct Accumulator {
    moments: Moments,
    block: Block,
}

enum Block {
    Fixed(fixed::Block),
    Double(double::Block),
}

impl Accumulator {
    pub fn new(features: usize, targets: usize, precision: Precision) -> Self {
        Self::at_level(Level::new(), features, targets, precision)
    }

    fn at_level(level: Level, features: usize, targets: usize, precision: Precision) -> Self {
        let block = match precision {
            Precision::Fixed => Block::Fixed(fixed::Block::new(level, features + targets)),
            Precision::Double => Block::Double(double::Block::new(features + targets)),
        };
        Self { moments: Moments::zero(features, targets, precision), block }
    }

    /// Adds a sample for each lane whose `mask` is 1, and none where it is 0. The parts, end to
    /// end, are the features and then the targets.
    pub fn push(&mut self, parts: &[&[Lanes]], mask: &Lanes) {
        let full = match &mut self.block {
            Block::Fixed(block) => block.push(parts, mask),
            Block::Double(block) => block.push(parts, mask),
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
        match &mut self.block {
            Block::Fixed(block) => block.fold_into(&mut self.moments.tiles),
            Block::Double(block) => block.fold_into(&mut self.moments.tiles),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{random::Stream, simd::levels};

    /// Compares both precisions with plain sums, on values that fixed point holds exactly.
    fn check(features: usize, targets: usize, steps: usize, mut value: impl FnMut() -> f32) {
        let mut samples = vec![Lanes::zeros(features + targets); steps];
        samples.iter_mut().flatten().for_each(|lanes| lanes.0.fill_with(&mut value));
        let mask = Lanes(std::array::from_fn(|lane| f32::from(lane != 5)));
        let plain = |a: usize, b: usize| -> f64 {
            let products = samples.iter().flat_map(|sample| {
                (0..16).map(move |l| f64::from(sample[a].0[l] * sample[b].0[l] * mask.0[l]))
            });
            products.sum()
        };
        for precision in [Precision::Fixed, Precision::Double] {
            for level in levels() {
                let mut sums = Accumulator::at_level(level, features, targets, precision);
                for sample in &samples {
                    sums.push(&[&sample[..1], &sample[1..]], &mask);
                }
                let moments = sums.finish();
                assert_eq!(moments.gram(), Mat::from_fn(features, features, plain));
                assert_eq!(
                    moments.cross(),
                    Mat::from_fn(features, targets, |a, b| plain(a, features + b))
                );
            }
        }
    }

    #[test]
    fn sums_are_exact_at_ragged_sizes() {
        let mut stream = Stream::new(2, "test");
        for (features, targets, steps) in [(1, 0, 1), (5, 3, 7), (8, 27, 241), (139, 2, 123)] {
            check(features, targets, steps, || stream.below(4097) as f32 / 2048.0 - 1.0);
        }
    }

    #[test]
    fn saturated_values_do_not_overflow() {
        check(4, 1, 1000, || -1.0);
    }
}
