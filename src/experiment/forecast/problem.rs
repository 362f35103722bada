//! A series made ready for forecasting: standardized, and split in time into three parts.

use std::{ops::Range, sync::Arc};

use super::{Forecaster, columns::Columns, simulated::usual_columns};
use crate::{
    Error, Result,
    experiment::reservoir::Quality,
    math::statistics::Sorted,
    readout::regression::{Features, Regression, Target},
    reservoir::{Segmentation, Signal, Tape},
    settings::ForecastSettings,
    table::Series,
    wording::{grouped, quoted},
};

const MIN_ROWS: usize = 100;
/// The fewest forecasts that a part may have.
const MIN_FORECASTS: usize = 10;
/// Where the validation part and the test part begin, in twentieths.
const SPLITS: [usize; 2] = [14, 17];
/// An estimate reads at most so many rows of each part.
const ESTIMATE_ROWS: [usize; 3] = [2000, 400, 1600];

/// A forecast belongs to the part that has the row which it is about. So no forecast of the training
/// or the validation part reads a row of the test part.
#[derive(Debug, Clone)]
pub(super) struct Problem {
    pub series: Arc<Series>,
    pub columns: Columns,
    /// Each column's place in the series. Those of targets that it lacks are missing.
    pub places: Vec<usize>,
    pub signal: Signal,
    /// The largest size of any standardized value.
    pub extreme: f64,
    pub horizon: usize,
    pub train: Range<usize>,
    pub valid: Range<usize>,
    pub test: Range<usize>,
}

impl Problem {
    pub(super) fn new(
        settings: &ForecastSettings,
        series: &Arc<Series>,
        quality: Quality,
    ) -> Result<Self> {
        let (rows, horizon) = (series.rows(), settings.horizon as usize);
        if rows < MIN_ROWS {
            return Err(Error::Input(format!(
                "it is too short: it has {rows} rows, and a forecast needs {MIN_ROWS}"
            )));
        }
        let [first, second] = SPLITS.map(|share| (rows as u64 * share as u64 / 20) as usize);
        let usual = usual_columns(settings.simulation().filter(|_| series.hash.is_empty()));
        let lists = [(&settings.inputs, usual[0]), (&settings.target, usual[1])]
            .map(|(given, usual)| if given.is_empty() { usual } else { given });
        let (columns, places) = Columns::new(series, lists, 0..first)?;
        if let Some(&read) =
            columns.targets.iter().find(|&&target| horizon == 0 && target < columns.inputs)
        {
            let name = quoted(&columns.names[read]);
            return Err(Error::Input(format!(
                "horizon must be 1 or more, since the target {name} is among the inputs"
            )));
        }

        let training_trials = series.stretches.iter().filter(|trial| trial.rows.start < first);
        let usual_length = Sorted::new(training_trials.map(|trial| trial.rows.len() as f64))
            .map_or(0.0, |lengths| lengths.median());
        let washout = (Segmentation::warm_up_for(settings.leak) / 2).min(usual_length as usize / 5);
        let mut problem = Self::of(series, columns, places, horizon, washout);
        let parts = [0..first, first..second, second..rows];
        for (name, part) in ["training", "validation", "test"].into_iter().zip(&parts) {
            let found = problem.tape().count(problem.read_for(part));
            if found < MIN_FORECASTS {
                let [rows, length] = [rows, usual_length as usize].map(grouped);
                let trials = if series.stretches.len() > 1 {
                    format!(", in trials of about {length},")
                } else {
                    String::new()
                };
                return Err(Error::Input(format!(
                    "it is too short for a horizon of {horizon}: its {rows} rows{trials} leave the {name} part \
                     {found} forecasts, and {MIN_FORECASTS} are needed"
                )));
            }
        }
        [problem.train, problem.valid, problem.test] = [0, 1, 2].map(|part| {
            let whole = parts[part].clone();
            let shortened = whole.start..whole.end.min(whole.start + ESTIMATE_ROWS[part]);
            let will_do =
                problem.tape().count(problem.read_for(&shortened)) > ESTIMATE_ROWS[part] / 2;
            if quality == Quality::Estimate && will_do { shortened } else { whole }
        });
        Ok(problem)
    }

    /// For a saved model, all of a series is the test part.
    pub(super) fn of_model(model: &Forecaster, series: &Arc<Series>) -> Result<Self> {
        let places = model.columns.places_in(series)?;
        let problem = Self::of(series, model.columns.clone(), places, model.horizon, model.washout);
        if Tape::from(&problem.signal).count(problem.test.clone()) == 0 {
            let longest = series.stretches.iter().map(|trial| trial.rows.len()).max().unwrap_or(0);
            return Err(Error::Input(format!(
                "it is too short: the model reads {} rows before its first forecast, and it has {longest} in a row",
                model.washout + 1
            )));
        }
        Ok(problem)
    }

    fn of(
        series: &Arc<Series>,
        columns: Columns,
        places: Vec<usize>,
        horizon: usize,
        washout: usize,
    ) -> Self {
        let trials = series.stretches.iter().map(|trial| trial.rows.clone()).collect();
        let signal = Signal {
            values: columns.standardized(series, &places),
            width: columns.names.len(),
            trials,
            washout,
        };
        let extreme =
            signal.values.iter().fold(0.0_f32, |most, value| most.max(value.abs())).into();
        Self {
            series: series.clone(),
            columns,
            places,
            signal,
            extreme,
            horizon,
            train: 0..0,
            valid: 0..0,
            test: 0..series.rows(),
        }
    }

    /// The signal, for rows whose targets are known.
    pub(super) fn tape(&self) -> Tape<'_> {
        Tape::Signal { signal: &self.signal, ahead: self.horizon }
    }

    /// The rows after which a part's rows are forecast.
    pub(super) fn read_for(&self, part: &Range<usize>) -> Range<usize> {
        part.start.saturating_sub(self.horizon)..part.end.saturating_sub(self.horizon)
    }

    pub(super) fn regression(&self, features: Features, offset: usize) -> Regression {
        let targets =
            self.columns.targets.iter().map(|&column| Target { column, offset: offset as isize });
        Regression { features, targets: targets.collect() }
    }

    pub(super) fn has_truth(&self) -> bool {
        self.places.len() == self.columns.names.len()
    }

    /// The targets at a row, standardized.
    pub(super) fn truth(&self, row: usize) -> impl Iterator<Item = f64> {
        self.columns.targets.iter().map(move |&column| self.signal.row(row)[column].into())
    }

    /// The least and the greatest standardized value of any input in some rows.
    pub(super) fn input_range(&self, rows: Range<usize>) -> [f32; 2] {
        let values = rows.flat_map(|row| &self.signal.row(row)[..self.columns.inputs]);
        values.fold([0.0; 2], |[low, high], &value| [value.min(low), value.max(high)])
    }
}
