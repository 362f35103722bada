//! All that one run found of a reservoir on a signal.

use ndarray::Axis;
use serde::Serialize;

use super::{
    Baselines, Capacity, Forecaster, FreeRun, Predictions,
    predictions::{actual, nrmse},
    problem::Problem,
};
use crate::{
    Measured,
    experiment::{
        Outcome, Sheet,
        reservoir::{Inside, Network, Placement, Wiring},
    },
    figure::{Figure, Note, Unit},
    io::Archive,
    readout::regression::Agreement,
    wording::{grouped, listed},
};

/// An error within this share of a simple forecast's is no gain on it.
const TIE: f64 = 0.02;
const DRAWN_COLUMNS: usize = 3;
const DRAWN_ROWS: usize = 300;
/// A test part that passes the training part's range by more than this share of it is another matter.
const OUT_OF_RANGE: f32 = 0.25;

/// What was measured of a reservoir on a signal. A measurement that was not asked for is `None`.
#[derive(Debug, Clone)]
pub struct Findings {
    /// The forecast's error on the test part.
    pub test_nrmse: Option<Figure>,
    /// Its error on the validation part, and the ridge penalty that was used.
    pub validation: Option<(Figure, f64)>,
    /// The forecasts themselves.
    pub predictions: Option<Predictions>,
    /// The errors of simpler forecasts.
    pub baselines: Option<Baselines>,
    /// How long it runs on its own forecasts.
    pub free_run: Option<FreeRun>,
    /// Its memory.
    pub capacity: Option<Capacity>,
    /// Its integration, its Φ proxy and its stability.
    pub inside: Inside,
    /// The reservoir with its readout.
    pub model: Option<Forecaster>,
    pub(super) problem: Problem,
    pub(super) network: Network,
    pub(super) placement: Placement,
}

/// Some forecasts beside the truth, in the series's own units.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Drawing {
    /// Of the first few targets.
    pub names: Vec<String>,
    /// Each one's values, step by step.
    pub truth: Vec<Vec<f64>>,
    /// Likewise.
    pub forecasts: Vec<Vec<f64>>,
    /// If the forecasts are a free run, the steps for which it is valid.
    pub valid_steps: Option<usize>,
}

impl Findings {
    /// A typical free run, or else the first forecasts of the test part.
    pub fn drawing(&self) -> Option<Drawing> {
        let typical = self.free_run.as_ref().and_then(|run| run.typical.as_ref());
        let (shown, problem) =
            (typical.map(|run| &run.0).or(self.predictions.as_ref())?, &self.problem);
        let known = shown
            .rows
            .iter()
            .take_while(|&&row| row < problem.series.rows() && problem.has_truth());
        let truth = Vec::from_iter(
            known
                .take(if typical.is_some() { usize::MAX } else { DRAWN_ROWS })
                .map(|&row| actual(problem, row)),
        );
        let targets = &problem.columns.targets[..problem.columns.targets.len().min(DRAWN_COLUMNS)];
        Some(Drawing {
            names: targets.iter().map(|&column| problem.columns.names[column].clone()).collect(),
            forecasts: shown
                .values
                .axis_iter(Axis(1))
                .take(targets.len())
                .map(|column| column.iter().take(truth.len()).copied().collect())
                .collect(),
            truth: (0..targets.len())
                .map(|target| truth.iter().map(|row| row[target]).collect())
                .collect(),
            valid_steps: typical.map(|run| run.1),
        })
    }

    /// The recurrent weights, and the cut between them.
    pub fn wiring(&self) -> Wiring {
        Wiring::new(&self.network, &self.inside)
    }
}

/// The forecast's headline, with what a reader should know of it.
pub(super) fn test_figure(
    errors: Measured<Vec<Agreement>>,
    problem: &Problem,
    baselines: Option<&Baselines>,
) -> Figure {
    let figure = Figure::new(
        "Forecast error (NRMSE)",
        Unit::Ratio,
        errors.and_then(|errors| nrmse(&errors, problem)),
    );
    let rivals = baselines.into_iter().flat_map(|found| {
        [("repeating the last value", &found.persistence), ("a linear model", &found.linear)]
    });
    let is_better = |rival: &Figure| {
        rival
            .number()
            .zip(figure.number())
            .is_some_and(|(theirs, ours)| theirs * (1.0 - TIE) <= ours)
    };
    let better = Vec::from_iter(
        rivals.filter(|(_, rival)| is_better(rival)).map(|(name, _)| name.to_owned()),
    );
    let beaten = (!better.is_empty()).then(|| {
        format!("The reservoir forecasts this hardly better than {}, if at all.", listed(&better))
    });

    let ([low, high], [test_low, test_high]) =
        (problem.input_range(problem.train.clone()), problem.input_range(problem.test.clone()));
    let strays = !problem.train.is_empty()
        && (low - test_low).max(test_high - high) > OUT_OF_RANGE * (high - low);
    let strayed = strays.then(|| {
        "The test part goes well outside the range of the training part, as it does with a trend or an \
         outlier. A reservoir cannot extrapolate: forecast the changes from row to row instead."
            .into()
    });
    figure
        .clone()
        .with_caveats(beaten.into_iter().chain(strayed).map(|text| Note::new("forecast", text)))
        .headline()
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        self.placement.describe(sheet);
        if let Some(error) = &self.test_nrmse {
            sheet.show("test_nrmse", error);
            sheet.status("test_status", error);
        }
        self.baselines.iter().for_each(|baselines| baselines.describe(sheet));
        self.free_run.iter().for_each(|run| run.describe(sheet));
        self.capacity.iter().for_each(|capacity| capacity.describe(sheet));
        self.inside.describe_integration(sheet);
        self.inside.describe_stability(&self.network, sheet);
        if let Some((error, penalty)) = &self.validation {
            sheet.record("valid_nrmse", error);
            sheet.fact("ridge_lambda", *penalty);
            sheet.line(
                "Ridge penalty λ",
                format!("{penalty:e}, with a validation NRMSE of {error}"),
            );
        }

        let Problem { columns, train, valid, test, horizon, .. } = &self.problem;
        let targets =
            Vec::from_iter(columns.targets.iter().map(|&column| columns.names[column].clone()));
        let inputs = &columns.names[..columns.inputs];
        let briefly = |names: &[String]| {
            if names.len() > 6 { format!("{} columns", names.len()) } else { listed(names) }
        };
        let ahead = if *horizon == 1 { "1 row".into() } else { format!("{horizon} rows") };
        sheet
            .line("Task", format!("{} from {}, {ahead} ahead", briefly(&targets), briefly(inputs)));
        sheet.fact("inputs", inputs);
        sheet.fact("targets", targets);
        let lengths = [train, valid, test].map(ExactSizeIterator::len);
        ["train_rows", "valid_rows", "test_rows"]
            .into_iter()
            .zip(lengths)
            .for_each(|(name, rows)| sheet.fact(name, rows));
        sheet.line(
            "Signal",
            format!("{} training / validation / test rows", lengths.map(grouped).join(" / ")),
        );
    }

    fn save(&self, archive: &mut Archive) {
        self.model.iter().for_each(|model| model.add_to(archive));
    }

    fn predictions(&self) -> Option<String> {
        self.predictions.as_ref().map(|predictions| predictions.to_csv(&self.problem))
    }
}
