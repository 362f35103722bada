//! The summed products of a system's transitions, from which its covariance is estimated.

use faer::{
    Accum, Mat, MatMut, Par,
    linalg::matmul::triangular::{BlockStructure, matmul},
};
use serde::{Deserialize, Serialize};

use super::lagged::Lagged;

/// Σ v·vᵀ, where v is [x; y; 1] for each transition from x to y.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TransitionSums {
    variables: usize,
    /// How many moments x holds.
    order: usize,
    /// The lower triangle, row by row.
    sums: Vec<f64>,
}

impl TransitionSums {
    /// `sum` is asked only for the lower triangle.
    pub(super) fn from_fn(
        variables: usize,
        order: usize,
        sum: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let size = (order + 1) * variables + 1;
        let mut sums = Vec::with_capacity(size * (size + 1) / 2);
        (0..size).for_each(|row| sums.extend((0..=row).map(|column| sum(row, column))));
        Self { variables, order, sums }
    }

    /// Of one part or more.
    pub(crate) fn total<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut total = parts.next().expect("there is a part").clone();
        parts.for_each(|part| total.merge(part));
        total
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, other)| *sum += other);
    }

    pub(crate) fn get(&self, a: usize, b: usize) -> f64 {
        let (row, column) = (a.max(b), a.min(b));
        self.sums[row * (row + 1) / 2 + column]
    }

    pub(crate) fn count(&self) -> f64 {
        self.get(self.one(), self.one())
    }

    pub(crate) fn lagged(&self) -> Lagged {
        Lagged::of_sums(self.variables, self.order, |a, b| self.get(a, b))
    }

    pub(crate) fn to_matrix(&self) -> Mat<f64> {
        Mat::from_fn(self.one() + 1, self.one() + 1, |a, b| self.get(a, b))
    }

    /// The place of the 1 in v.
    pub(super) fn one(&self) -> usize {
        (self.order + 1) * self.variables
    }
}

/// Gathers transitions into batches, so that they are summed by matrix products.
pub(crate) struct Transitions {
    sums: Mat<f64>,
    /// A row [x, y, 1] for each transition.
    batch: Mat<f64>,
    filled: usize,
}

impl Transitions {
    /// The most transitions that can be added at once.
    pub(crate) const BATCH: usize = 256;

    pub(crate) fn new(variables: usize) -> Self {
        let size = 2 * variables + 1;
        Self { sums: Mat::zeros(size, size), batch: Mat::ones(Self::BATCH, size), filled: 0 }
    }

    /// Adds `count` transitions, and gives the rows in which to write their pasts and presents.
    pub(crate) fn add(&mut self, count: usize) -> [MatMut<'_, f64>; 2] {
        if self.filled + count > Self::BATCH {
            self.fold();
        }
        let (first, variables) = (self.filled, self.batch.ncols() / 2);
        self.filled += count;
        self.batch.submatrix_mut(first, 0, count, 2 * variables).split_at_col_mut(variables).into()
    }

    pub(crate) fn finish(mut self) -> TransitionSums {
        self.fold();
        TransitionSums::from_fn(self.sums.nrows() / 2, 1, |row, column| self.sums[(row, column)])
    }

    fn fold(&mut self) {
        let rows = self.batch.subrows(0, std::mem::take(&mut self.filled));
        let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        matmul(
            &mut self.sums,
            lower,
            Accum::Add,
            rows.transpose(),
            whole,
            rows,
            whole,
            1.0,
            Par::Seq,
        );
    }
}
