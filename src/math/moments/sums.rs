//! The summed products themselves.

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::math::simd::LANES;

/// How samples are multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Precision {
    /// Values in [−1, 1] are rounded to 12 bits, and their products summed exactly.
    Fixed,
    /// Values are kept as they are, and their products summed in f64. Several times slower.
    Double,
}

/// Σ v·fᵀ, where f is a sample's features and v is its features followed by its targets. Each of
/// the sample's labels gives a one-hot target for each class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moments {
    features: usize,
    precision: Precision,
    /// Each reaches the diagonal or the last feature, and is padded to whole vectors.
    rows: Vec<Vec<f64>>,
}

impl Moments {
    pub(crate) fn zero(features: usize, targets: usize, precision: Precision) -> Self {
        let row = |index: usize| vec![0.0; features.min(index + 1).next_multiple_of(LANES)];
        Self { features, precision, rows: (0..features + targets).map(row).collect() }
    }

    pub(crate) fn features(&self) -> usize {
        self.features
    }

    pub(crate) fn precision(&self) -> Precision {
        self.precision
    }

    /// The sum of variable `a` times variable `b`. At least one of them is a feature.
    pub(crate) fn get(&self, a: usize, b: usize) -> f64 {
        self.rows[a.max(b)][a.min(b)]
    }

    /// Features × features.
    pub(crate) fn gram(&self) -> Mat<f64> {
        Mat::from_fn(self.features, self.features, |a, b| self.get(a, b))
    }

    /// Features × targets.
    pub(crate) fn cross(&self) -> Mat<f64> {
        let targets = &self.rows[self.features..];
        Mat::from_fn(self.features, targets.len(), |a, b| targets[b][a])
    }

    /// For whatever computes the sums.
    pub(crate) fn rows_mut(&mut self) -> &mut [Vec<f64>] {
        &mut self.rows
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (row, other) in self.rows.iter_mut().zip(&other.rows) {
            row.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
        }
    }
}
