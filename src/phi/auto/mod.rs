//! Auto-Φ: the share of a sliding window's covariance that its top eigen-directions leave out.
//!
//! `Φ̂ = ‖R‖ / (‖Σ‖ + 1e-9)` in Frobenius norms, R being Σ less its `rank` largest directions. It is
//! a statistic of one covariance matrix: high when the state wanders in many directions. It is
//! from the RIIU's paper, arXiv 2506.13825.

mod secular;
mod side_by_side;
mod spectrum;
mod window;

use std::collections::VecDeque;

use faer::{Col, ColRef, Mat};
use ndarray::{Array1, AsArray};

use crate::math::statistics::argsort;
pub(crate) use side_by_side::{Readings, SideBySide};
use spectrum::{Change, Spectrum};
pub use window::of_window;

/// Keeps the quotient finite for a window that does not vary.
const EPSILON: f64 = 1e-9;
/// An R this small beside Σ is rounding. It counts as 0, since its direction would be noise.
const NEGLIGIBLE: f64 = 1e-12;
/// Rounding builds up in the running spectrum, so after this many rows it is made afresh,
const ROWS_BETWEEN_REFRESHES: usize = 128;
/// and also when it has shrunk this many times, for its errors keep the size they had.
const MAX_SHRINKAGE: f64 = 16.0;

/// Auto-Φ of a window, and how it changes with the newest row.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// From 0 to 1.
    pub phi: f64,
    /// Its slope in each value of the newest row.
    pub gradient: Array1<f64>,
    /// The covariance's eigenvalues, largest first.
    pub eigenvalues: Array1<f64>,
}

/// A sliding window of states.
///
/// ```
/// use phiscope::phi::auto::AutoPhi;
///
/// // Four corners of a rectangle: variances of 4 and 1, of which rank 1 leaves the second.
/// let mut window = AutoPhi::new(2, 4, 1);
/// for row in [[2.0, 1.0], [2.0, -1.0], [-2.0, 1.0]] {
///     window.push(&row);
/// }
/// assert!((window.probe(&[-2.0, -1.0]).phi - 1.0 / 17f64.sqrt()).abs() < 1e-9);
/// ```
#[derive(Debug, Clone)]
pub struct AutoPhi {
    length: usize,
    rank: usize,
    /// The rows that the next one will join, oldest first: at most `length − 1`.
    rows: VecDeque<Col<f64>>,
    mean: Col<f64>,
    /// Of the rows' scatter about their mean.
    spectrum: Spectrum,
    /// Since the last refresh: the rows pushed, and the largest eigenvalue seen.
    pushed: usize,
    peak: f64,
}

impl AutoPhi {
    /// An empty window for at most `length` rows of `width` values.
    ///
    /// # Panics
    /// If `length` is under 2.
    pub fn new(width: usize, length: usize, rank: usize) -> Self {
        assert!(length >= 2, "a covariance needs a window of at least 2 rows");
        let (rows, mean, spectrum) = (VecDeque::new(), Col::zeros(width), Spectrum::zero(width));
        Self { length, rank, rows, mean, spectrum, pushed: 0, peak: 0.0 }
    }

    /// What [`Self::push`] would return, with the window left as it is.
    pub fn probe<'a>(&self, row: impl AsArray<'a, f64>) -> Reading {
        let change = self.change(column(row).as_ref());
        change.map_or_else(|| self.unreadable(), |change| self.read(&change))
    }

    /// Slides the window on, and reads it with `row` as its newest. A row beyond the range of an
    /// `f32` is not taken, and reads as NaN.
    ///
    /// # Panics
    /// If the row is not as wide as the window.
    pub fn push<'a>(&mut self, row: impl AsArray<'a, f64>) -> Reading {
        let row = column(row);
        let Some(change) = self.change(row.as_ref()) else { return self.unreadable() };
        let reading = self.read(&change);
        self.spectrum.apply(change);
        self.mean += (&row - &self.mean) / (self.rows.len() + 1) as f64;
        self.rows.push_back(row);
        self.peak = self.peak.max(self.spectrum.max());
        self.pushed += 1;

        if self.rows.len() == self.length {
            self.drop_oldest();
        }
        let has_shrunk = self.spectrum.max() * MAX_SHRINKAGE < self.peak;
        if has_shrunk || self.pushed == ROWS_BETWEEN_REFRESHES {
            self.refresh();
        }
        reading
    }

    /// The share of a new row's outer product that it adds to the scatter.
    fn weight(&self) -> f64 {
        self.rows.len() as f64 / (self.rows.len() + 1) as f64
    }

    fn change(&self, row: ColRef<f64>) -> Option<Change> {
        let in_range = row.iter().all(|&value| (value as f32).is_finite());
        let deviation = row - &self.mean;
        in_range.then(|| self.spectrum.change(self.weight(), deviation.as_ref()))
    }

    fn read(&self, change: &Change) -> Reading {
        let count = (self.rows.len() + 1) as f64;
        let order = argsort(&Vec::from_iter(change.values.iter().map(|value| -value)));
        let mut eigenvalues: Vec<f64> = order.iter().map(|&i| change.values[i] / count).collect();
        // n centred rows span at most n − 1 directions.
        eigenvalues.iter_mut().skip(self.rows.len()).for_each(|value| *value = 0.0);

        let (phi, slopes) = of_eigenvalues(&eigenvalues, self.rank);
        // ∂Φ̂/∂Σ has Σ's eigenvectors, and these slopes for eigenvalues.
        let mut gains = vec![0.0; order.len()];
        for (index, slope) in order.into_iter().zip(slopes) {
            gains[index] = slope * 2.0 * self.weight() / count;
        }
        let gradient = self.spectrum.filtered(change, &gains).iter().copied().collect();
        Reading { phi, gradient, eigenvalues: eigenvalues.into() }
    }

    fn unreadable(&self) -> Reading {
        let blank = Array1::from(vec![f64::NAN; self.mean.nrows()]);
        Reading { phi: f64::NAN, gradient: blank.clone(), eigenvalues: blank }
    }

    fn drop_oldest(&mut self) {
        let deviation = self.rows.pop_front().expect("the window is full") - &self.mean;
        self.mean -= &deviation / self.rows.len() as f64;
        self.spectrum.apply(self.spectrum.change(-self.weight().recip(), deviation.as_ref()));
    }

    fn refresh(&mut self) {
        let (width, count) = (self.mean.nrows(), self.rows.len());
        self.mean = self.rows.iter().fold(Col::zeros(width), |sum, row| sum + row) / count as f64;
        let centred = Mat::from_fn(width, count, |i, row| self.rows[row][i] - self.mean[i]);
        self.spectrum = Spectrum::of_scatter(centred.as_ref());
        (self.pushed, self.peak) = (0, self.spectrum.max());
    }
}

/// Auto-Φ of a covariance with these eigenvalues, largest first, and its slope in each of them.
pub(crate) fn of_eigenvalues(eigenvalues: &[f64], rank: usize) -> (f64, Vec<f64>) {
    let norm = |skipped| eigenvalues.iter().skip(skipped).map(|v| v * v).sum::<f64>().sqrt();
    let (whole, residual) = (norm(0), norm(rank));
    if residual <= NEGLIGIBLE * whole {
        return (0.0, vec![0.0; eigenvalues.len()]);
    }
    let phi = residual / (whole + EPSILON);
    let (rise, fall) = (phi / (residual * residual), phi / (whole * (whole + EPSILON)));
    let slope = |(index, value)| value * if index < rank { -fall } else { rise - fall };
    (phi, eigenvalues.iter().enumerate().map(slope).collect())
}

fn column<'a>(row: impl AsArray<'a, f64>) -> Col<f64> {
    let row = row.into();
    Col::from_fn(row.len(), |place| row[place])
}
