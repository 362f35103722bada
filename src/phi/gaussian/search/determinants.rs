//! The closed-form measures as sums of log-determinants, which can be built up a variable at a time.
//!
//! What a covariance M loses across a cut is `ln|M_S| + ln|M_S̄| − ln|M|`, and by Jacobi's identity
//! that is `ln|M_S| + ln|(M⁻¹)_S|`: a function of one side S alone.

use faer::{Mat, MatRef};

use super::queyranne::{Growing, SetFunction};
use crate::{
    Measured,
    phi::{
        Dynamics,
        gaussian::{fit::factor, lagged::select},
    },
    settings::PhiMeasure,
};

/// Twice a measure, in nats.
pub(super) struct Determinants {
    variables: usize,
    terms: Vec<Term>,
}

/// A sign times the log-determinant of a matrix's rows and columns for a set of variables.
struct Term {
    sign: f64,
    /// Variable v has the `width` rows from v · width on.
    matrix: Mat<f64>,
    width: usize,
}

impl Determinants {
    /// `None` for an iterative measure.
    pub(super) fn new(dynamics: &Dynamics, measure: PhiMeasure) -> Measured<Option<Self>> {
        let (lagged, variables) = (&dynamics.lagged, dynamics.variables());
        let less = match measure {
            PhiMeasure::MutualInformation => vec![],
            PhiMeasure::StochasticInteraction => vec![lagged.past()],
            PhiMeasure::WholeMinusSum => vec![lagged.past(), lagged.present()],
            PhiMeasure::MismatchedDecoding | PhiMeasure::Geometric => return Ok(None),
        };
        let mut terms = Vec::new();
        for (sign, matrix) in
            less.into_iter().map(|less| (-1.0, less)).chain([(1.0, lagged.joint())])
        {
            let width = matrix.nrows() / variables;
            let by_variable = (0..matrix.nrows()).map(|row| row / width + row % width * variables);
            let matrix = select(matrix, &Vec::from_iter(by_variable));
            let both = [factor(matrix.as_ref())?.inverse(), matrix];
            terms.extend(both.map(|matrix| Term { sign, width, matrix }));
        }
        Ok(Some(Self { variables, terms }))
    }

    /// By the bits of the side that the last variable is not on.
    pub(super) fn of_every_cut(&self) -> Vec<f64> {
        let mut values = vec![0.0; 1 << (self.variables - 1)];
        for term in &self.terms {
            let size = (self.variables - 1) * term.width;
            let mut stack = Triangle::of(term.matrix.submatrix(0, 0, size, size)).entries;
            stack.resize(stack.len() * self.variables, 0.0);
            term.add_subsets(&mut stack, self.variables - 1, 0, 0.0, &mut values);
        }
        values
    }
}

impl Term {
    /// Adds the term of each set that is `chosen` and some of the first `free` variables. `stack`
    /// begins with those variables' covariance given the chosen ones. Half of all sets have one free
    /// variable at most, so a set costs a few multiplications on average.
    fn add_subsets(
        &self,
        stack: &mut [f64],
        free: usize,
        chosen: usize,
        sum: f64,
        values: &mut [f64],
    ) {
        let (given, rest) = stack.split_at_mut(row_start(free * self.width));
        for variable in 0..free {
            let (before, size) = (variable * self.width, (variable + 1) * self.width);
            rest[..row_start(size)].copy_from_slice(&given[..row_start(size)]);
            let determinant: f64 = (before..size).rev().map(|row| eliminate(rest, row)).product();
            let (chosen, sum) = (chosen | 1 << variable, sum + libm::log(determinant));
            values[chosen] += self.sign * sum;
            self.add_subsets(rest, variable, chosen, sum, values);
        }
    }

    fn rows_of(&self, group: &[usize]) -> Vec<usize> {
        group.iter().flat_map(|v| v * self.width..(v + 1) * self.width).collect()
    }
}

impl SetFunction for Determinants {
    fn start<'a>(&'a self, groups: &'a [Vec<usize>]) -> impl Growing + 'a {
        Vec::from_iter(self.terms.iter().map(|term| Conditioned::new(term, groups)))
    }
}

/// A Cholesky factorization that is under way, in the order in which groups are taken.
struct Conditioned<'a> {
    term: &'a Term,
    /// Each group that is yet to be taken: its rows, and its covariance given those that are.
    groups: Vec<Option<(Vec<usize>, Triangle)>>,
    factor: Mat<f64>,
    taken: usize,
}

impl<'a> Conditioned<'a> {
    fn new(term: &'a Term, groups: &[Vec<usize>]) -> Self {
        let own = |rows: Vec<usize>| {
            let covariance = Triangle::of(select(term.matrix.as_ref(), &rows).as_ref());
            Some((rows, covariance))
        };
        let groups = groups.iter().map(|group| own(term.rows_of(group))).collect();
        Self {
            term,
            groups,
            factor: Mat::zeros(term.matrix.nrows(), term.matrix.nrows()),
            taken: 0,
        }
    }

    fn take(&mut self, group: usize) {
        for row in self.groups[group].take().map_or(Vec::new(), |(rows, _)| rows) {
            let known = self.factor.subcols(0, self.taken);
            let mut column = self.term.matrix.col(row) - known * known.row(row).transpose();
            column /= column[row].sqrt();
            for (rows, covariance) in self.groups.iter_mut().flatten() {
                let pairs = (0..rows.len()).flat_map(|a| (0..=a).map(move |b| (a, b)));
                for (entry, (a, b)) in covariance.entries.iter_mut().zip(pairs) {
                    *entry -= column[rows[a]] * column[rows[b]];
                }
            }
            self.factor.col_mut(self.taken).copy_from(column);
            self.taken += 1;
        }
    }
}

impl Growing for Vec<Conditioned<'_>> {
    fn gain(&self, group: usize) -> f64 {
        let gain = |state: &Conditioned| {
            Some(state.term.sign * state.groups[group].as_ref()?.1.clone().log_determinant())
        };
        self.iter().filter_map(gain).sum()
    }

    fn take(&mut self, group: usize) {
        self.iter_mut().for_each(|state| state.take(group));
    }
}

/// A symmetric matrix's lower triangle, row by row, so that its first rows are a matrix too.
#[derive(Clone)]
struct Triangle {
    size: usize,
    entries: Vec<f64>,
}

impl Triangle {
    fn of(matrix: MatRef<f64>) -> Self {
        let entries = (0..matrix.nrows()).flat_map(|a| (0..=a).map(move |b| matrix[(a, b)]));
        Self { size: matrix.nrows(), entries: entries.collect() }
    }

    fn log_determinant(mut self) -> f64 {
        (0..self.size).rev().map(|row| libm::log(eliminate(&mut self.entries, row))).sum()
    }
}

fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// Makes a triangle's rows before `row` their covariance given that one, and returns its variance.
fn eliminate(entries: &mut [f64], row: usize) -> f64 {
    let (before, rest) = entries.split_at_mut(row_start(row));
    let (links, pivot) = (&rest[..row], rest[row]);
    for (a, link) in links.iter().enumerate() {
        let share = link / pivot;
        let pairs = before[row_start(a)..][..=a].iter_mut().zip(links);
        pairs.for_each(|(entry, link)| *entry -= share * link);
    }
    pivot
}
