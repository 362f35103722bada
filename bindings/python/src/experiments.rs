//! Any experiment of the registry.

use std::{collections::HashMap, sync::LazyLock};

use futures::executor::block_on;
use phiscope::{
    Control, Result, cli,
    experiment::{Completed, Context, Runnable, Threads},
    io::disk::Files,
};
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    inputs::{Given, Inputs},
    series::{Packed, by_columns, pack},
    waiting::{Watching, wait_for},
};

static EXPERIMENTS: LazyLock<Vec<Runnable>> = LazyLock::new(cli::experiments);

/// Every experiment and its settings, as JSON.
#[pyfunction]
pub fn describe() -> String {
    let describe = |experiment: &Runnable| {
        let mut json = json!(experiment.description);
        for (place, row) in experiment.description.rows.iter().enumerate() {
            json["rows"][place]["allowed"] = row.allowed().into();
        }
        json["argument"] = experiment.argument.into();
        json["needs_argument"] = experiment.needs_argument.into();
        json["for_several"] = experiment.for_several.into();
        json["saves"] = experiment.saves.into();
        json["predicts"] = experiment.predicts.into();
        json
    };
    json!(Vec::from_iter(EXPERIMENTS.iter().map(describe))).to_string()
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    experiment: String,
    presets: Vec<String>,
    settings: Vec<(String, String)>,
    inputs: HashMap<String, Given>,
    keeps_model: bool,
    keeps_predictions: bool,
}

/// What it found as JSON, the real numbers of its series and of its table's columns, and the model's
/// file if that was asked for.
type Found = (String, [Vec<Packed>; 2], Option<Vec<u8>>);

#[pyfunction]
pub fn run(py: Python, request: Request, watching: Watching) -> PyResult<Found> {
    wait_for(py, watching, request, |request, control| {
        let mut completed = complete(request, control)?;
        let mut table = by_columns(completed.outcome.table().unwrap_or_default());
        let packed = [pack(&mut completed.report.series), pack(&mut table)];
        let Completed { report, summary, outcome } = &*completed;
        let lines = Vec::from_iter(summary.iter().map(|line| [&line.label, &line.text]));
        let predictions = request.keeps_predictions.then(|| outcome.predictions());
        let found = (report, report.link().to_string(), lines, table, predictions);
        let model = request.keeps_model.then(|| completed.archive()).flatten();
        let json = serde_json::to_string(&found).expect("it is plain data");
        Ok((json, packed, model.map(|archive| archive.to_bytes())))
    })
}

fn complete(request: &Request, control: &dyn Control) -> Result<Box<Completed>> {
    let experiment = EXPERIMENTS.iter().find(|own| own.description.name == request.experiment);
    let experiment = experiment.expect("the package knows only the names that it was told");
    let presets = Vec::from_iter(request.presets.iter().map(String::as_str));
    let link = experiment.resolve(&[], &presets, &request.settings)?;
    if request.keeps_model {
        experiment.check_saving(&link)?;
    }
    if request.keeps_predictions {
        experiment.check_predicting(&link)?;
    }
    let inputs = Inputs { given: &request.inputs, files: Files::default() };
    cli::check_budget(&presets, &link, &inputs, control)?;

    block_on(experiment.run_on_file(&link, &inputs, Context::new(control, &Threads::default())))
}
