//! The eigendecomposition of a scatter matrix, kept up to date as rows come and go.
//!
//! Adding or removing a row changes the matrix by one outer product. Following that change costs a
//! tenth of decomposing the matrix afresh.

use faer::{Accum, Col, ColRef, Mat, MatRef, Par, Side, linalg::matmul::matmul};

use super::secular;
use crate::math::statistics::argsort;

/// Beside the matrix's norm, a coupling this weak is rounding and is dropped.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// `A = vectors · diag(values) · vectorsᵀ`, with the values in no order.
#[derive(Debug, Clone)]
pub(super) struct Spectrum {
    values: Vec<f64>,
    vectors: Mat<f64>,
}

/// How a spectrum changes when `weight · ddᵀ` is added: rotations of pairs of eigenvectors, then a
/// mixing of some of them.
#[derive(Debug)]
pub(super) struct Change {
    /// The new eigenvalues.
    pub values: Vec<f64>,
    rotations: Vec<Rotation>,
    /// d along each eigenvector, after the rotations.
    along: Col<f64>,
    mixed: Vec<usize>,
    mixing: Mat<f64>,
}

#[derive(Debug, Clone, Copy)]
struct Rotation {
    pair: [usize; 2],
    cos: f64,
    sin: f64,
}

impl Rotation {
    fn turn(self, [a, b]: [f64; 2]) -> [f64; 2] {
        [self.cos * a - self.sin * b, self.sin * a + self.cos * b]
    }
}

impl Spectrum {
    /// The spectrum of a matrix of zeros.
    pub(super) fn zero(size: usize) -> Self {
        Self { values: vec![0.0; size], vectors: Mat::identity(size, size) }
    }

    /// The spectrum of `columns · columnsᵀ`, from scratch. The entries must be finite.
    pub(super) fn of_scatter(columns: MatRef<f64>) -> Self {
        let scatter = columns * columns.transpose();
        let eigen = scatter.self_adjoint_eigen(Side::Lower).expect("finite matrices converge");
        let values = eigen.S().column_vector().iter().copied().collect();
        let mut spectrum = Self { values, vectors: eigen.U().to_owned() };
        spectrum.clear_rounding();
        spectrum
    }

    pub(super) fn max(&self) -> f64 {
        self.values.iter().fold(0.0, |max, &value| value.max(max))
    }

    /// Works out what adding `weight · ddᵀ` would do, without doing it.
    pub(super) fn change(&self, weight: f64, d: ColRef<f64>) -> Change {
        let (values, along) = (self.values.clone(), self.vectors.transpose() * d);
        let mut change =
            Change { values, rotations: vec![], along, mixed: vec![], mixing: Mat::new() };
        let length = d.norm_l2();
        let scale = self.max().max(weight.abs() * length * length);
        // Taking away is adding to the negated matrix.
        let signed_scale = scale.copysign(weight);
        change.deflate(signed_scale, weight.abs() * length);

        let root_weight = (weight.abs() / scale).sqrt();
        let (poles, z): (Vec<_>, Vec<_>) = (change.mixed.iter())
            .map(|&index| (change.values[index] / signed_scale, change.along[index] * root_weight))
            .unzip();
        let roots;
        (roots, change.mixing) = secular::solve(&poles, &z);
        for (&index, root) in change.mixed.iter().zip(roots) {
            change.values[index] = root * signed_scale;
        }
        change
    }

    /// `Σ gains_i · u_i u_iᵀ d`, over the eigenvectors u that the change would leave.
    pub(super) fn filtered(&self, change: &Change, gains: &[f64]) -> Col<f64> {
        let Change { along, mixed, mixing, .. } = change;
        let mut inner = mixing.transpose() * Col::from_fn(mixed.len(), |i| along[mixed[i]]);
        inner.iter_mut().zip(mixed).for_each(|(value, &index)| *value *= gains[index]);

        let mut result = Col::from_fn(gains.len(), |index| gains[index] * along[index]);
        (mixing * inner).iter().zip(mixed).for_each(|(&value, &index)| result[index] = value);
        for &rotation in change.rotations.iter().rev() {
            let ([a, b], back) = (rotation.pair, Rotation { sin: -rotation.sin, ..rotation });
            [result[a], result[b]] = back.turn([result[a], result[b]]);
        }
        &self.vectors * result
    }

    pub(super) fn apply(&mut self, Change { values, rotations, mixed, mixing, .. }: Change) {
        for rotation in rotations {
            let (first, second) = self.vectors.two_cols_mut(rotation.pair[0], rotation.pair[1]);
            faer::zip!(first, second)
                .for_each(|faer::unzip!(a, b)| [*a, *b] = rotation.turn([*a, *b]));
        }
        let mut before = Mat::zeros(values.len(), mixed.len());
        for (column, &index) in mixed.iter().enumerate() {
            before.col_as_slice_mut(column).copy_from_slice(self.vectors.col_as_slice(index));
        }
        let mut after = Mat::zeros(values.len(), mixed.len());
        matmul(&mut after, Accum::Replace, &before, &mixing, 1.0, Par::Seq);
        for (column, &index) in mixed.iter().enumerate() {
            self.vectors.col_as_slice_mut(index).copy_from_slice(after.col_as_slice(column));
        }
        self.values = values;
        self.clear_rounding();
    }

    /// Makes the null space exactly that, so that it takes no part in the mixing. A window shorter
    /// than the state is wide then costs what its length asks, not its width.
    fn clear_rounding(&mut self) {
        let floor = 2.0 * ROUNDING * self.max();
        self.values.iter_mut().filter(|value| **value < floor).for_each(|value| *value = 0.0);
    }
}

impl Change {
    /// Picks the eigenvectors that mix, in the order of their values over `scale`. One that d does
    /// not touch stays as it is, and of two with the same value one is turned away from d.
    fn deflate(&mut self, scale: f64, coupling: f64) {
        let Self { values, rotations, along, mixed, .. } = self;
        let tolerance = ROUNDING * scale.abs();
        let mut touched =
            argsort(&Vec::from_iter(values.iter().map(|value| scale.signum() * value)));
        touched.retain(|&index| coupling * along[index].abs() > tolerance);
        for index in touched {
            if let Some(&last) = mixed.last() {
                let (a, b, gap) = (along[last], along[index], values[index] - values[last]);
                let square = a * a + b * b;
                if (gap * a * b).abs() <= tolerance * square {
                    let length = square.sqrt();
                    let (cos, sin) = (b / length, a / length);
                    rotations.push(Rotation { pair: [last, index], cos, sin });
                    (along[last], along[index]) = (0.0, length);
                    values[last] += gap * sin * sin;
                    values[index] -= gap * sin * sin;
                    mixed.pop();
                }
            }
            mixed.push(index);
        }
    }
}
