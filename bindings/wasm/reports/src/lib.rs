//! The wasm that shows a stored result, and writes a result as CSV.

use phiscope::{Error, experiment::Report, study::Stored};
use phiscope_wasm_common::Result;
use serde_json::Value;
use wasm_bindgen::prelude::*;

/// A sweep's result or one run's, as HTML. What it throws completes "… cannot be shown: ".
#[wasm_bindgen(js_name = renderResult)]
pub fn render_result(json: &str) -> Result<String> {
    Ok(Stored::parse(json.as_bytes())?.to_html())
}

/// A run's JSON as CSV, with the run under its field `pinned` if it has one.
#[wasm_bindgen(js_name = reportCsv)]
pub fn report_csv(json: &str) -> Result<String> {
    let mut json: Value =
        serde_json::from_str(json).map_err(|error| Error::Input(error.to_string()))?;
    let pinned = json.get_mut("pinned").map(Value::take).filter(|pinned| !pinned.is_null());
    Ok(Report::from_json(json)?.to_csv(pinned.map(Report::from_json).transpose()?.as_ref()))
}
