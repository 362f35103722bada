//! The summed products of a system's transitions, from which its covariance is estimated.

use faer::{
    Accum, Mat, MatMut, MatRef, Par,
    linalg::matmul::triangular::{BlockStructure, matmul},
};
use serde::{Deserialize, Serialize};

use super::lagged::{Lagged, over_moments};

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

    /// Of some parts, each taken so many times.
    pub(super) fn weighted_total(parts: &[Self], counts: &[f64]) -> Self {
        let mut sums = vec![0.0; parts[0].sums.len()];
        for (part, count) in parts.iter().zip(counts).filter(|(_, count)| **count > 0.0) {
            sums.iter_mut().zip(&part.sums).for_each(|(sum, own)| *sum += count * own);
        }
        Self { sums, ..parts[0] }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, other)| *sum += other);
    }

    /// The same for some of the variables.
    pub(super) fn of_part(&self, part: &[usize]) -> Self {
        let mut places = over_moments(part, self.variables, self.order + 1);
        places.push(self.one());
        Self::from_fn(part.len(), self.order, |a, b| self.get(places[a], places[b]))
    }

    #[inline]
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
        add_lower_products(self.sums.as_mut(), rows);
    }
}

/// Adds the lower triangle of `rowsᵀ · rows`.
pub(super) fn add_lower_products(sums: MatMut<f64>, rows: MatRef<f64>) {
    let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    matmul(sums, lower, Accum::Add, rows.transpose(), whole, rows, whole, 1.0, Par::Seq);
}
