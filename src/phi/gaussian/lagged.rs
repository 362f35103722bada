//! The covariance of a system's past and present, from which every Gaussian measure is made.

use faer::{Mat, MatRef};
use ndarray::{Array2, AsArray, Ix2};

use crate::{Error, Result};

/// A variance this small beside the mean square is what rounding leaves of a constant.
const CONSTANT: f64 = 1e-13;

/// The covariance of [x; y], where y is the same n variables as x some steps later.
#[derive(Debug, Clone)]
pub struct Lagged(Mat<f64>);

impl Lagged {
    /// From the covariance of [x; y], which has 2n rows and columns.
    pub fn from_array<'a>(joint: impl AsArray<'a, f64, Ix2>) -> Result<Self> {
        let joint = joint.into();
        let (rows, columns) = joint.dim();
        if rows != columns || rows % 2 == 1 || rows == 0 {
            return Err(Error::Input(format!(
                "the covariance of n variables' past and present has 2n rows and columns, not \
                 {rows} by {columns}"
            )));
        }
        let is_symmetric = |((a, b), value): ((usize, usize), &f64)| {
            (value - joint[(b, a)]).abs() <= 1e-6 * (joint[(a, a)] * joint[(b, b)]).sqrt()
        };
        if !joint.indexed_iter().all(is_symmetric) {
            let needs = "a covariance must be finite and symmetric, with no negative variance";
            return Err(Error::Input(needs.into()));
        }
        Ok(Self(Mat::from_fn(rows, rows, |a, b| joint[(a, b)])))
    }

    /// The covariance of [x; y].
    pub fn to_array(&self) -> Array2<f64> {
        Array2::from_shape_fn(self.0.shape(), |place| self.0[place])
    }

    /// From the covariances of x, of x with y, and of y.
    pub(crate) fn new(past: MatRef<f64>, across: MatRef<f64>, present: MatRef<f64>) -> Self {
        let n = past.nrows();
        Self(Mat::from_fn(2 * n, 2 * n, |a, b| match (a < n, b < n) {
            (true, true) => past[(a, b)],
            (true, false) => across[(a, b - n)],
            (false, true) => across[(b, a - n)],
            (false, false) => present[(a - n, b - n)],
        }))
    }

    /// From the summed products of [x; y; 1].
    pub(crate) fn of_sums(variables: usize, sum: impl Fn(usize, usize) -> f64) -> Self {
        let one = 2 * variables;
        let mean = |a, b| sum(a, b) / sum(one, one);
        Self(Mat::from_fn(one, one, |a, b| {
            let centred = mean(a, b) - mean(a, one) * mean(b, one);
            if a == b && centred < CONSTANT * mean(a, a) { 0.0 } else { centred }
        }))
    }

    /// How many variables the system has.
    pub fn variables(&self) -> usize {
        self.0.nrows() / 2
    }

    pub(crate) fn joint(&self) -> MatRef<'_, f64> {
        self.0.as_ref()
    }

    pub(crate) fn past(&self) -> MatRef<'_, f64> {
        self.quarter(0, 0)
    }

    /// A row for each variable's past, and a column for each one's present.
    pub(crate) fn across(&self) -> MatRef<'_, f64> {
        self.quarter(0, 1)
    }

    pub(crate) fn present(&self) -> MatRef<'_, f64> {
        self.quarter(1, 1)
    }

    /// The same for some of the variables.
    pub(crate) fn of_part(&self, part: &[usize]) -> Self {
        let later = part.iter().map(|variable| variable + self.variables());
        let rows: Vec<usize> = part.iter().copied().chain(later).collect();
        Self(select(self.joint(), &rows))
    }

    /// Correlations in place of covariances. No measure depends on the variables' scales.
    pub(crate) fn standardized(&self) -> Self {
        let size = self.0.nrows();
        let scales: Vec<f64> = (0..size).map(|a| self.0[(a, a)].sqrt().recip()).collect();
        Self(Mat::from_fn(size, size, |a, b| self.0[(a, b)] * scales[a] * scales[b]))
    }

    fn quarter(&self, row: usize, column: usize) -> MatRef<'_, f64> {
        let n = self.variables();
        self.0.submatrix(row * n, column * n, n, n)
    }
}

/// The rows and columns with these indices.
pub(crate) fn select(matrix: MatRef<f64>, indices: &[usize]) -> Mat<f64> {
    Mat::from_fn(indices.len(), indices.len(), |a, b| matrix[(indices[a], indices[b])])
}
