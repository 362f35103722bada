//! A table's columns, for the user to check and change.

use phiscope::{settings::PhiSettings, table::Survey};
use phiscope_wasm_common::{JsControl, Paced, Result, from_link, to_js};
use wasm_bindgen::prelude::*;

/// Every column of a file with its role under a link's settings, even if its rows are refused.
#[wasm_bindgen(js_name = surveyColumns, unchecked_return_type = "Survey")]
pub async fn survey_columns(link: String, file: Vec<u8>, control: JsControl) -> Result<JsValue> {
    let settings: PhiSettings = from_link(&link)?;
    Ok(to_js(&Survey::new(&file, &settings.table.reading, &Paced::new(&control)).await?))
}
