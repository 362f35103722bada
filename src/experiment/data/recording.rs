//! A series' values as they are cleaned, filtered and measured.

use std::ops::Range;

use faer::Mat;

use crate::{
    Result, memory,
    phi::gaussian::sample::Sample,
    table::{Series, Stretch},
    wording::listed,
};

/// Rows are copied from the series so many at a time.
const BATCH: usize = 256;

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
        let (mut values, mut batch) = (Mat::zeros(rows, n), vec![0.0; BATCH * n]);
        for first in (0..rows).step_by(BATCH) {
            let batch = &mut batch[..n * BATCH.min(rows - first)];
            series.row(first, batch);
            for variable in 0..n {
                let pairs =
                    values.col_as_slice_mut(variable)[first..].iter_mut().zip(batch.chunks(n));
                pairs.for_each(|(value, row)| *value = row[variable]);
            }
        }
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
        let columns = self.values.col_iter_mut();
        columns.map(|column| column.try_as_col_major_mut().expect("it is").as_slice_mut())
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
            let values = conditions.iter().flatten().flat_map(|rows| &column[rows.clone()]);
            let [min, max] = values.fold([f64::MAX, f64::MIN], |[a, b], &x| [a.min(x), b.max(x)]);
            let scale = if max > min { (max - min).recip() } else { 0.0 };
            for runs in &conditions {
                let mean = mean_over(column, runs);
                for rows in runs {
                    column[rows.clone()].iter_mut().for_each(|x| *x = (*x - mean) * scale);
                }
            }
            [min, max]
        };
        let ranges = self.columns_mut().map(centre).collect();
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
        Mat::from_fn(self.values.nrows(), columns.len(), |row, at| self.values[(row, columns[at])])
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
        let mut named = Vec::from_iter(columns.iter().take(4).map(describe));
        if columns.len() > named.len() {
            named.push(format!("{} more", columns.len() - named.len()));
        }
        listed(&named)
    }
}

/// It is 0 over no rows.
pub(super) fn mean_over(column: &[f64], runs: &[Range<usize>]) -> f64 {
    let sum: f64 = runs.iter().flat_map(|rows| &column[rows.clone()]).sum();
    sum / runs.iter().map(Range::len).sum::<usize>().max(1) as f64
}
