//! Two forecasts that need no reservoir, which a reservoir must beat to be of use.

use super::{
    fit::{Candidate, fit, penalties},
    predictions::{Predictions, nrmse},
    problem::Problem,
};
use crate::{
    Result, Undefined,
    error::measured,
    experiment::{Sheet, reservoir::Runner},
    figure::{Figure, Unit},
    readout::regression::Features,
};

/// The linear model looks as far back as gives it so many numbers, and over at least so many rows.
const MAX_FEATURES: usize = 128;
const MIN_WINDOW: usize = 4;

/// The errors of two simple forecasts on the test part.
#[derive(Debug, Clone)]
pub struct Baselines {
    /// Of the forecast that each target stays as it last was.
    pub persistence: Figure,
    /// Of ridge regression on the latest rows of the same inputs.
    pub linear: Figure,
    /// How many rows that was, as chosen on the validation part.
    pub window: Option<usize>,
}

impl Baselines {
    /// `rows` are forecasts of the rows that are to be judged.
    pub(super) fn persistence(problem: &Problem, rows: &Predictions) -> Figure {
        let error = match problem.horizon {
            0 => Err(Undefined::new("at a horizon of 0 it would be given the answer")),
            _ if !problem.has_truth() => {
                Err(Undefined::new("the signal does not have the columns that are forecast"))
            }
            _ => {
                rows.persistence(problem).errors(problem).and_then(|errors| nrmse(&errors, problem))
            }
        };
        Figure::new("NRMSE of repeating the last value", Unit::Ratio, error)
    }

    /// The linear model's error, and its window.
    pub(super) async fn linear(
        runner: &Runner<'_>,
        problem: &Problem,
    ) -> Result<(Figure, Option<usize>)> {
        let inputs = problem.columns.inputs;
        let longest = 1 << (MAX_FEATURES / inputs).max(MIN_WINDOW).ilog2();
        let windows = std::iter::successors(Some(longest), |window: &usize| {
            Some(window / 2).filter(|&half| half > 0)
        });
        let candidates = windows.flat_map(|window| {
            penalties(2)
                .map(move |penalty| Candidate { first: (longest - window) * inputs, penalty })
        });
        let found = async {
            if problem.train.is_empty() {
                Err(Undefined::new("with a saved model, there is no training part to fit it on"))?;
            }
            let fitted =
                fit(runner, problem, Features::Window(longest), candidates.collect()).await?;
            let errors =
                Predictions::new(runner, problem, Features::Window(longest), &fitted.readout)
                    .await?
                    .errors(problem)?;
            Ok((nrmse(&errors, problem)?, longest - fitted.chosen.first / inputs))
        };
        let found = measured(found.await)?;
        let window = found.as_ref().ok().map(|found| found.1);
        Ok((
            Figure::new("NRMSE of a linear model", Unit::Ratio, found.map(|found| found.0)),
            window,
        ))
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.record("persistence_nrmse", &self.persistence);
        sheet.line("  repeating the last value", self.persistence.to_string());
        sheet.record("linear_nrmse", &self.linear);
        let window =
            self.window.map_or(String::new(), |rows| format!(" (from the last {rows} rows)"));
        sheet.line("  a linear model", format!("{}{window}", self.linear));
        self.window.iter().for_each(|&rows| sheet.fact("linear_window", rows));
    }
}
