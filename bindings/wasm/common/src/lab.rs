//! What the page's two reservoir labs share: the one for a text, and the one for a signal.

use std::sync::Arc;

use phiscope::experiment::{
    Task,
    reservoir::{Quality, Wired},
};
use wasm_bindgen::prelude::*;

use crate::{JsControl, Paced, Result, from_bytes, to_bytes};

#[wasm_bindgen(typescript_custom_section)]
const PURPOSE: &str = r#"
/** What a run is for. A curve's point is settled and a map's cell is an estimate, and neither goes on show. */
export type Purpose = "estimate" | "settled" | "curve" | "cell";"#;

/// What a run is for.
pub struct Purpose {
    pub quality: Quality,
    pub is_shown: bool,
}

impl Purpose {
    pub fn named(name: &str) -> Self {
        let quality =
            if matches!(name, "estimate" | "cell") { Quality::Estimate } else { Quality::Settled };
        Self { quality, is_shown: matches!(name, "estimate" | "settled") }
    }
}

/// `matrix` is what `readMatrix` made of the user's weights.
pub fn wired<I>(driver: I, matrix: Option<Vec<u8>>) -> Wired<I> {
    Wired { driver, matrix: matrix.map(|bytes| Arc::new(from_bytes(&bytes))) }
}

/// The other end of a pool's `spawn`.
pub async fn run_task(bytes: &[u8], control: &JsControl) -> Result<Vec<u8>> {
    Ok(to_bytes(&from_bytes::<Task>(bytes).run(&Paced::new(control)).await?))
}
