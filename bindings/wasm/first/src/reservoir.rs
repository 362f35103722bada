//! The Reservoir view's experiment, without what few runs need.

use phiscope::experiment::reservoir::Reservoir;
use phiscope_wasm_common::{JsControl, Result};
use phiscope_wasm_reservoir::ReservoirLab;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = reservoirLab)]
pub fn reservoir_lab() -> ReservoirLab {
    ReservoirLab::small()
}

/// The other end of a pool's `spawn`.
#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(bytes: Vec<u8>, control: JsControl) -> Result<Vec<u8>> {
    phiscope_wasm_common::run_task(&bytes, &control).await
}

/// How many usable characters one text must have for the reservoir's Φ to be measured on it.
#[wasm_bindgen(js_name = minCharacters)]
pub fn min_characters() -> usize {
    Reservoir::MIN_CHARACTERS
}
