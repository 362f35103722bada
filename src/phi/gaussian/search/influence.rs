//! A graph of how much the variables act on each other. Nothing crosses a cut of it exactly where
//! geometric Φ is 0, so it tells a search which cuts are worth measuring.

use faer::{Mat, Side};

use super::queyranne::{Growing, SetFunction, Sides};
use crate::{
    Measured,
    math::statistics::argsort,
    phi::{Dynamics, gaussian::fit::singular},
};

/// For each pair of variables, their conditional Granger causality in both directions.
pub(super) struct Influence(Mat<f64>);

impl Influence {
    pub(super) fn new(dynamics: &Dynamics) -> Self {
        let (fit, variables) = (&dynamics.whole, dynamics.variables());
        let precision = fit.past.inverse();
        let noise = Vec::from_iter(fit.noise.lower().row_iter().map(|row| row.squared_norm_l2()));
        let causality = |to: usize, from: usize| {
            libm::log1p(fit.weights[(to, from)].powi(2) / (precision[(from, from)] * noise[to]))
        };
        let both = |a, b| if a == b { 0.0 } else { causality(a, b) + causality(b, a) };
        Self(Mat::from_fn(variables, variables, both))
    }

    pub(super) fn across(&self, sides: &Sides) -> f64 {
        let on = |side: bool| (0..sides.len()).filter(move |&variable| sides[variable] == side);
        on(true).flat_map(|a| on(false).map(move |b| self.0[(a, b)])).sum()
    }

    /// A cut of each size, by the order of the Fiedler vector. Queyranne's are mostly lopsided.
    pub(super) fn balanced_cuts(&self) -> Measured<Vec<Sides>> {
        let size = self.0.nrows();
        let entry = |a, b| if a == b { self.0.col(a).sum() } else { -self.0[(a, b)] };
        let laplacian = Mat::from_fn(size, size, entry);
        let eigen = laplacian.self_adjoint_eigen(Side::Lower).map_err(|_| singular())?;
        let order = argsort(&Vec::from_iter(eigen.U().col(1).iter().copied()));
        let cut = |count: usize| (0..size).map(|v| order[..count].contains(&v)).collect();
        Ok((1..size).map(cut).collect())
    }
}

impl SetFunction for Influence {
    fn start<'a>(&'a self, groups: &'a [Vec<usize>]) -> impl Growing + 'a {
        Ties { graph: &self.0, groups, to_taken: vec![0.0; self.0.nrows()] }
    }
}

struct Ties<'a> {
    graph: &'a Mat<f64>,
    groups: &'a [Vec<usize>],
    /// Each variable's weight to all that are taken.
    to_taken: Vec<f64>,
}

impl Growing for Ties<'_> {
    /// Less the group's own cut, which the algorithm would take away again.
    fn gain(&self, group: usize) -> f64 {
        -2.0 * self.groups[group].iter().map(|&variable| self.to_taken[variable]).sum::<f64>()
    }

    fn take(&mut self, group: usize) {
        for &variable in &self.groups[group] {
            let pairs = self.to_taken.iter_mut().zip(self.graph.col_as_slice(variable));
            pairs.for_each(|(sum, weight)| *sum += weight);
        }
    }
}
