//! A graph of how much the variables act on each other. Nothing crosses a cut of it exactly where
//! geometric Φ is 0, so it tells a search which cuts are worth measuring.

use std::f64::consts::LN_2;

use faer::{Mat, Row, Side};

use super::queyranne::{Growing, SetFunction, Sides};
use crate::{
    Measured,
    math::{parallel::in_parallel, statistics::argsort},
    phi::{
        Dynamics,
        gaussian::{
            fit::{factor, singular},
            lagged::pick,
        },
    },
};

/// The conditional Granger causality of each column's variable on each row's, in bits less its bias:
/// what the one's past adds to the prediction of the other, given every other past.
pub(crate) fn directed_influence(dynamics: &Dynamics) -> Measured<Mat<f64>> {
    let (fit, all) = (&dynamics.whole, Vec::from_iter(0..dynamics.variables()));
    let noise = Vec::from_iter(fit.noise.lower().row_iter().map(|row| row.squared_norm_l2()));
    let bias = dynamics.chance() * dynamics.lagged.order() as f64;
    let inverses = dynamics.inverses();
    let of_one = |&from: &usize| {
        let past = dynamics.lagged.past_of(&[from]);
        let precision = factor(inverses.precision(&past).as_ref())?;
        let added = precision.whiten(pick(fit.weights.as_ref(), &all, &past).transpose());
        let on = |to: usize| {
            let explained: f64 = added.col_as_slice(to).iter().map(|value| value * value).sum();
            if to == from { 0.0 } else { libm::log1p(explained / noise[to]) / (2.0 * LN_2) - bias }
        };
        Ok(Vec::from_iter((0..all.len()).map(on)))
    };
    let columns = Measured::<Vec<_>>::from_iter(in_parallel(&all, of_one))?;
    Ok(Mat::from_fn(all.len(), all.len(), |to, from| columns[from][to]))
}

/// For each pair of variables, their influence in both directions.
pub(super) struct Influence(Mat<f64>);

impl Influence {
    pub(super) fn new(dynamics: &Dynamics) -> Measured<Self> {
        let directed = directed_influence(dynamics)?;
        Ok(Self(&directed + directed.transpose()))
    }

    /// The two variables that act on each other most.
    pub(super) fn strongest_pair(&self) -> Vec<usize> {
        let pairs = Vec::from_iter((0..self.0.nrows()).flat_map(|b| (0..b).map(move |a| (a, b))));
        let (a, b) = pairs[argsort(&Vec::from_iter(pairs.iter().map(|&pair| -self.0[pair])))[0]];
        vec![a, b]
    }

    pub(super) fn across(&self, sides: &Sides) -> f64 {
        let smaller = 2 * sides.iter().filter(|&&side| side).count() <= sides.len();
        let larger = Row::from_fn(sides.len(), |variable| f64::from(sides[variable] != smaller));
        let own = (0..sides.len()).filter(|&variable| sides[variable] == smaller);
        own.map(|variable| &larger * self.0.col(variable)).sum()
    }

    /// A cut of each size, by the order of the Fiedler vector. Queyranne's are mostly lopsided.
    pub(super) fn balanced_cuts(&self) -> Measured<Vec<Sides>> {
        let size = self.0.nrows();
        // Less its bias a weight may be negative, and a Laplacian's must not be.
        let weight = |a, b| self.0[(a, b)].max(1e-12);
        let degree = |a| (0..size).filter(|&b| b != a).map(|b| weight(a, b)).sum();
        let entry = |a, b| if a == b { degree(a) } else { -weight(a, b) };
        let laplacian = Mat::from_fn(size, size, entry);
        let eigen = laplacian.self_adjoint_eigen(Side::Lower).map_err(|_| singular())?;
        let order = argsort(&Vec::from_iter(eigen.U().col(1).iter().copied()));
        let mut sides = vec![false; size];
        let cut = |&variable: &usize| {
            sides[variable] = true;
            sides.clone()
        };
        Ok(order[..size - 1].iter().map(cut).collect())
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
