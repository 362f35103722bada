//! The covariance of a system's past and present, from which every Gaussian measure is made.

use faer::{Mat, MatRef};
use ndarray::{Array2, AsArray, Ix2};

use crate::{Error, Result};

/// A variance this small beside the mean square is what rounding leaves of a constant.
const CONSTANT: f64 = 1e-13;

/// The covariance of [x; y], where y is the present of n variables and x their past. The past holds
/// one moment or several, the latest first. Their number is the order.
#[derive(Debug, Clone)]
pub struct Lagged {
    joint: Mat<f64>,
    variables: usize,
}

impl Lagged {
    /// From the covariance of [x; y] at order 1, which has 2n rows and columns.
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
        Ok(Self { joint: Mat::from_fn(rows, rows, |a, b| joint[(a, b)]), variables: rows / 2 })
    }

    /// The covariance of [x; y].
    pub fn to_array(&self) -> Array2<f64> {
        Array2::from_shape_fn(self.joint.shape(), |place| self.joint[place])
    }

    /// From the covariances of x, of x with y, and of y.
    pub(crate) fn new(past: MatRef<f64>, across: MatRef<f64>, present: MatRef<f64>) -> Self {
        let (n, variables) = (past.nrows(), present.nrows());
        let joint = Mat::from_fn(n + variables, n + variables, |a, b| match (a < n, b < n) {
            (true, true) => past[(a, b)],
            (true, false) => across[(a, b - n)],
            (false, true) => across[(b, a - n)],
            (false, false) => present[(a - n, b - n)],
        });
        Self { joint, variables }
    }

    /// From the summed products of [x; y; 1].
    pub(crate) fn of_sums(
        variables: usize,
        order: usize,
        sum: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let one = (order + 1) * variables;
        let count = sum(one, one);
        let means = Vec::from_iter((0..one).map(|a| sum(a, one) / count));
        let joint = Mat::from_fn(one, one, |a, b| {
            let product = sum(a, b) / count;
            let centred = product - means[a] * means[b];
            if a == b && centred < CONSTANT * product { 0.0 } else { centred }
        });
        Self { joint, variables }
    }

    /// How many variables the system has.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// How many moments its past holds.
    pub fn order(&self) -> usize {
        self.joint.nrows() / self.variables - 1
    }

    pub(crate) fn joint(&self) -> MatRef<'_, f64> {
        self.joint.as_ref()
    }

    pub(crate) fn past(&self) -> MatRef<'_, f64> {
        self.joint.get(..self.past_size(), ..self.past_size())
    }

    /// A row for each variable's past at each moment, and a column for each one's present.
    pub(crate) fn across(&self) -> MatRef<'_, f64> {
        self.joint.get(..self.past_size(), self.past_size()..)
    }

    pub(crate) fn present(&self) -> MatRef<'_, f64> {
        self.joint.get(self.past_size().., self.past_size()..)
    }

    /// The same for some of the variables.
    pub(crate) fn of_part(&self, part: &[usize]) -> Self {
        let rows = over_moments(part, self.variables, self.order() + 1);
        Self { joint: select(self.joint(), &rows), variables: part.len() }
    }

    /// The rows of x that some variables have.
    pub(crate) fn past_of(&self, part: &[usize]) -> Vec<usize> {
        over_moments(part, self.variables, self.order())
    }

    /// Correlations in place of covariances. No measure depends on the variables' scales.
    pub(crate) fn standardized(&self) -> Self {
        let size = self.joint.nrows();
        let scales: Vec<f64> = (0..size).map(|a| self.joint[(a, a)].sqrt().recip()).collect();
        let joint = Mat::from_fn(size, size, |a, b| self.joint[(a, b)] * scales[a] * scales[b]);
        Self { joint, variables: self.variables }
    }

    fn past_size(&self) -> usize {
        self.joint.nrows() - self.variables
    }
}

/// The places of some variables in a vector that holds all `variables` at each of several moments.
pub(crate) fn over_moments(part: &[usize], variables: usize, moments: usize) -> Vec<usize> {
    (0..moments).flat_map(|moment| part.iter().map(move |v| moment * variables + v)).collect()
}

/// The rows and columns with these indices.
pub(crate) fn select(matrix: MatRef<f64>, indices: &[usize]) -> Mat<f64> {
    pick(matrix, indices, indices)
}

/// These rows of these columns.
pub(crate) fn pick(matrix: MatRef<f64>, rows: &[usize], columns: &[usize]) -> Mat<f64> {
    Mat::from_fn(rows.len(), columns.len(), |a, b| matrix[(rows[a], columns[b])])
}
