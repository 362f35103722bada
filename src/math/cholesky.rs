//! A covariance as L Lᵀ, and what that makes easy.

use faer::{
    Mat, MatRef, Par, Side,
    linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place},
};

#[derive(Debug, Clone)]
pub(crate) struct Cholesky(Mat<f64>);

impl Cholesky {
    /// `None` unless the matrix is positive definite. Only its lower triangle is read.
    pub(crate) fn new(matrix: MatRef<f64>) -> Option<Self> {
        Some(Self(matrix.llt(Side::Lower).ok()?.L().to_owned()))
    }

    /// L.
    pub(crate) fn lower(&self) -> MatRef<'_, f64> {
        self.0.as_ref()
    }

    /// Each variable's variance, given those before it.
    pub(crate) fn pivots(&self) -> impl Iterator<Item = f64> + '_ {
        self.0.diagonal().column_vector().iter().map(|root| root * root)
    }

    pub(crate) fn log_determinant(&self) -> f64 {
        self.pivots().map(libm::log).sum()
    }

    /// L⁻¹ times the columns.
    pub(crate) fn whiten(&self, columns: MatRef<f64>) -> Mat<f64> {
        let mut columns = columns.to_owned();
        solve_lower_triangular_in_place(self.lower(), columns.as_mut(), Par::Seq);
        columns
    }

    /// L⁻¹.
    pub(crate) fn whitener(&self) -> Mat<f64> {
        self.whiten(Mat::identity(self.0.nrows(), self.0.nrows()).as_ref())
    }

    /// The matrix's inverse times the columns.
    pub(crate) fn solve(&self, columns: MatRef<f64>) -> Mat<f64> {
        let mut columns = self.whiten(columns);
        solve_upper_triangular_in_place(self.0.transpose(), columns.as_mut(), Par::Seq);
        columns
    }

    pub(crate) fn inverse(&self) -> Mat<f64> {
        self.solve(Mat::identity(self.0.nrows(), self.0.nrows()).as_ref())
    }
}
