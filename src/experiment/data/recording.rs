//! A series' values as they are cleaned, filtered and measured.

use std::ops::Range;

use faer::{ColRef, Mat};

use crate::{
    Result,
    math::{parallel::in_parallel, statistics::extremes},
    memory,
    phi::gaussian::sample::Sample,
    table::{Series, Stretch},
    wording::some_of,
};

/// A message names at most so many.
const NAMED_COLUMNS: usize = 4;

pub(super) struct Recording<'a> {
    pub series: &'a Series,
    /// A row for each moment, and a column for each variable that is measured.
    pub values: Mat<f64>,
    /// Each column's place among the series' variables, or among the components if there are any.
    pub variables: Vec<usize>,
    /// The principal components that have taken the variables' place.
    pub components: Vec<Component>,
    /// The series' trials, or whatever else lies between its breaks.
    pub trials: Vec<Stretch>,
    /// For each row, whether it is used. One that is not is a break, and holds zeros once centred.
    pub kept: Vec<bool>,
}

pub(super) struct Component {
    pub name: String,
    /// The part of a given cut whose variables it mixes.
    pub part: usize,
}

impl<'a> Recording<'a> {
    pub(super) fn new(series: &'a Series) -> Result<Self> {
        let (rows, n) = (series.rows(), series.names.len());
        memory::check(
            8.0 * rows as f64 * n as f64,
            "measuring this table",
            "choose fewer columns",
        )?;
        let values = by_columns(rows, n, |variable, column| series.column(variable, column));
        let (variables, trials) = ((0..n).collect(), series.stretches.clone());
        Ok(Self {
            series,
            values,
            variables,
            components: Vec::new(),
            trials,
            kept: vec![true; rows],
        })
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.values.ncols()).map(|column| self.values.col_as_slice(column))
    }

    pub(super) fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        columns_mut(&mut self.values)
    }

    /// The trials, parted wherever a row is not used.
    pub(super) fn stretches(&self) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for trial in &self.trials {
            let mut start = trial.rows.start;
            for run in self.kept[trial.rows.clone()].split(|&is_kept| !is_kept) {
                let stretch = Stretch { rows: start..start + run.len(), ..trial.clone() };
                stretches.extend((!run.is_empty()).then_some(stretch));
                start += run.len() + 1;
            }
        }
        stretches
    }

    /// The rows that are used, for each condition.
    pub(super) fn by_condition(&self) -> Vec<Vec<Range<usize>>> {
        let mut conditions = vec![Vec::new(); self.series.conditions.len().max(1)];
        self.stretches().into_iter().for_each(|own| conditions[own.condition].push(own.rows));
        conditions
    }

    pub(super) fn sample(&self, lag: usize, order: usize) -> Sample<'_> {
        let stretches = self.stretches().into_iter().map(|stretch| stretch.rows);
        Sample::new(self.values.as_ref(), stretches, lag, order)
    }

    /// Centres each condition, so that a difference of level is not read as memory. Each column's
    /// range becomes 1, so that no product overflows or vanishes. It gives the former ranges.
    pub(super) fn centre(&mut self) -> Vec<[f64; 2]> {
        let conditions = self.by_condition();
        let centre = |column: &mut [f64]| {
            let widen = |range, rows: &Range<usize>| extremes(range, &column[rows.clone()]);
            let [min, max] = conditions.iter().flatten().fold([f64::MAX, f64::MIN], widen);
            let scale = if max > min { (max - min).recip() } else { 0.0 };
            for runs in &conditions {
                let mean = mean_over(column, runs);
                for rows in runs {
                    column[rows.clone()].iter_mut().for_each(|x| *x = (*x - mean) * scale);
                }
            }
            [min, max]
        };
        let ranges = in_parallel(self.columns_mut(), centre);
        self.blank_unused();
        ranges
    }

    pub(super) fn blank_unused(&mut self) {
        for row in (0..self.kept.len()).filter(|&row| !self.kept[row]) {
            self.values.row_mut(row).fill(0.0);
        }
    }

    pub(super) fn keep_columns(&mut self, columns: &[usize]) {
        self.values = self.of_columns(columns);
        self.variables = columns.iter().map(|&column| self.variables[column]).collect();
    }

    pub(super) fn of_columns(&self, columns: &[usize]) -> Mat<f64> {
        let copy =
            |at: usize, own: &mut [f64]| own.copy_from_slice(self.values.col_as_slice(columns[at]));
        by_columns(self.values.nrows(), columns.len(), copy)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let name = |&variable: &usize| {
            self.components
                .get(variable)
                .map_or_else(|| &self.series.names[variable], |own| &own.name)
        };
        self.variables.iter().map(name).cloned().collect()
    }

    /// Some of its columns, as a message names them.
    pub(super) fn describe(&self, columns: &[usize]) -> String {
        let roles = &self.series.roles;
        let describe = |&column: &usize| match self.components.get(self.variables[column]) {
            Some(component) => component.name.clone(),
            None => roles.describe(roles.variables[self.variables[column]]),
        };
        some_of(columns.iter().map(describe), NAMED_COLUMNS)
    }
}

/// A matrix whose columns `fill` writes, side by side.
fn by_columns(rows: usize, columns: usize, fill: impl Fn(usize, &mut [f64]) + Sync) -> Mat<f64> {
    let mut values = Mat::zeros(rows, columns);
    in_parallel(columns_mut(&mut values).enumerate(), |(place, column)| fill(place, column));
    values
}

fn columns_mut(values: &mut Mat<f64>) -> impl Iterator<Item = &mut [f64]> {
    values.col_iter_mut().map(|column| column.try_as_col_major_mut().expect("it is").as_slice_mut())
}

/// It is 0 over no rows.
pub(super) fn mean_over(column: &[f64], runs: &[Range<usize>]) -> f64 {
    let sum: f64 = runs.iter().map(|rows| ColRef::from_slice(&column[rows.clone()]).sum()).sum();
    sum / runs.iter().map(Range::len).sum::<usize>().max(1) as f64
}

/// The time between a series' rows, if it is known. Unless `given` is 0, it stands in for the series' own.
pub(super) fn step_of(series: &Series, given: f64) -> Option<f64> {
    Some(given).filter(|&step| step > 0.0).or(series.step)
}
