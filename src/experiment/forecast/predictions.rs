//! A readout's forecasts of the test part, row by row, and their error.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, Axis, concatenate};
use serde_json::{Value, json};

use super::problem::Problem;
use crate::{
    Measured, Result, Undefined,
    experiment::{csv, reservoir::Runner},
    math::statistics::argsort,
    readout::{
        regression::{Agreement, Errors, Features, Readout},
        task::Job,
    },
    wording::quoted,
};

/// A variance this small, in standardized units, is the rounding of a constant.
const MIN_VARIANCE: f64 = 1e-12;

/// Forecasts of the test part, and of the rows that would follow it.
#[derive(Debug, Clone)]
pub struct Predictions {
    /// The row that each is about, from 0 and in order. The last may lie past the series's end.
    pub rows: Vec<usize>,
    /// A column for each target, in the series's own units.
    pub values: Array2<f64>,
}

impl Predictions {
    pub(super) async fn new(
        runner: &Runner<'_>,
        problem: &Problem,
        features: Features,
        readout: &Arc<Readout>,
    ) -> Result<Self> {
        let (horizon, trials, targets) =
            (problem.horizon, &problem.signal.trials, &problem.columns.targets);
        // The last rows are read too, whose targets are not known.
        let job = Job::Errors {
            regression: problem.regression(features, 0),
            readout: readout.clone(),
            keeps: true,
        };
        let read = problem.read_for(&problem.test).start..problem.test.end;
        let Errors { positions, values, .. } = runner.sum(&problem.signal, read, job).await?;

        let trial_of =
            |row: usize| trials.partition_point(|trial| trial.end <= row).min(trials.len() - 1);
        let mut order = argsort(&Vec::from_iter(positions.iter().map(|&position| position as f64)));
        order.retain(|&place| trial_of(positions[place]) == trial_of(positions[place] + horizon));
        let value = |(row, target): (usize, usize)| {
            problem.columns.restored(targets[target], values[order[row] * targets.len() + target])
        };
        Ok(Self {
            rows: order.iter().map(|&place| positions[place] + horizon).collect(),
            values: Array2::from_shape_fn((order.len(), targets.len()), value),
        })
    }

    /// Ends with `later` in place of its own forecasts of those rows.
    pub(super) fn replace_from(&mut self, later: Self) {
        self.rows.retain(|row| *row < later.rows[0]);
        let kept = self.values.slice_axis(Axis(0), (..self.rows.len()).into());
        self.values =
            concatenate(Axis(0), &[kept, later.values.view()]).expect("both have every target");
        self.rows.extend(later.rows);
    }

    /// The forecasts of the same rows that nothing will change.
    pub(super) fn persistence(&self, problem: &Problem) -> Self {
        let mut values = self.values.clone();
        for (&row, mut own) in self.rows.iter().zip(values.rows_mut()) {
            let last = (row - problem.horizon).min(problem.series.rows() - 1);
            own.assign(&ArrayView1::from(&actual(problem, last)));
        }
        Self { rows: self.rows.clone(), values }
    }

    /// How each target's forecasts compare with the test part, in standardized units.
    pub(super) fn errors(&self, problem: &Problem) -> Measured<Vec<Agreement>> {
        let (columns, known) =
            (&problem.columns, self.rows.partition_point(|&row| row < problem.test.end));
        if known == 0 || !problem.has_truth() {
            return Err(Undefined::new(
                "the signal does not have the rows or the columns that are forecast",
            ));
        }
        let mut errors = vec![Agreement::default(); columns.targets.len()];
        for (&row, forecasts) in self.rows[..known].iter().zip(self.values.rows()) {
            for (target, truth) in actual(problem, row).into_iter().enumerate() {
                let column = columns.targets[target];
                let [forecast, truth] = [forecasts[target], truth]
                    .map(|value| (value - columns.means[column]) / columns.deviations[column]);
                errors[target].add(forecast, truth);
            }
        }
        Ok(errors)
    }

    /// Rows count from 1. Each target has a column of what it was, and one of its forecasts.
    pub(super) fn to_csv(&self, problem: &Problem) -> String {
        let names = problem.columns.targets.iter().map(|&column| &problem.columns.names[column]);
        let header = ["row".into()]
            .into_iter()
            .chain(names.flat_map(|name| [name.clone(), format!("{name} forecast")]));
        let line = |(&row, forecasts): (&usize, ArrayView1<f64>)| {
            let truth = if row < problem.series.rows() && problem.has_truth() {
                actual(problem, row)
            } else {
                Vec::new()
            };
            let pairs = forecasts
                .iter()
                .enumerate()
                .flat_map(|(target, forecast)| [json!(truth.get(target)), json!(forecast)]);
            Vec::from_iter([json!(row + 1)].into_iter().chain(pairs))
        };
        csv::write(
            [header.map(Value::from).collect()]
                .into_iter()
                .chain(self.rows.iter().zip(self.values.rows()).map(line)),
        )
    }
}

/// The targets at a row, as the series has them.
pub(super) fn actual(problem: &Problem, row: usize) -> Vec<f64> {
    problem
        .columns
        .targets
        .iter()
        .map(|&column| problem.series.value(row, problem.places[column]))
        .collect()
}

/// The RMS error over the target's standard deviation. Several targets' are averaged as squares.
pub(super) fn nrmse(errors: &[Agreement], problem: &Problem) -> Measured<f64> {
    let mut sum = 0.0;
    for (errors, &column) in errors.iter().zip(&problem.columns.targets) {
        if errors.target_variance() < MIN_VARIANCE * (1.0 + errors.target_mean_square()) {
            let name = quoted(&problem.columns.names[column]);
            return Err(Undefined::new(format!(
                "the target {name} is constant in this part, so there is no spread to compare an error with"
            )));
        }
        sum += errors.mean_square() / errors.target_variance();
    }
    Ok((sum / errors.len() as f64).sqrt())
}
