//! The Your-data view's experiment, and the series that it has read.

use serde::Serialize;
use sha2::{Digest, Sha256};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{from_link, to_js};
use crate::{
    Error, Result,
    experiment::{
        Report,
        data::{self, Outcome, Picture},
    },
    settings::{PhiSettings, TableSettings},
    table::{self, Series},
};

#[derive(Serialize, Tsify)]
struct Measurement {
    report: Report,
    picture: Picture,
}

/// Keeps the last series, so that a change of measure or lag reads no file again.
#[wasm_bindgen]
#[derive(Default)]
pub struct DataLab {
    kept: Option<(TableSettings, Series)>,
}

#[wasm_bindgen]
impl DataLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses a file past the limit. Call it before reading one.
    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(bytes: f64) -> Result<()> {
        Series::check_size(bytes as u64)
    }

    /// What a result's `data-hash` would be.
    pub fn hash(file: &[u8]) -> String {
        hex::encode(Sha256::digest(file))
    }

    /// The columns' names, from the start of a file.
    pub fn columns(link: &str, start: &[u8]) -> Result<Vec<String>> {
        table::column_names(start, &from_link::<PhiSettings>(link)?.table)
    }

    /// Whether the kept series is the one that a link asks for.
    pub fn holds(&self, link: &str) -> Result<bool> {
        let wanted = from_link::<PhiSettings>(link)?.table;
        Ok(self.kept.as_ref().is_some_and(|(read_by, _)| *read_by == wanted))
    }

    /// With no file, it simulates the pair.
    pub fn read(&mut self, link: &str, file: Option<Vec<u8>>) -> Result<()> {
        let settings = from_link::<PhiSettings>(link)?.table;
        self.kept = None;
        let series = match file {
            Some(file) => Series::read(&file[..], &settings),
            None => data::pair(&settings),
        }?;
        self.kept = Some((settings, series));
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Measurement")]
    pub fn measure(&self, link: &str) -> Result<JsValue> {
        let (_, series) = self.kept.as_ref().ok_or(Error::Failed("no data were read".into()))?;
        let Outcome { report, picture } = data::measure(&from_link(link)?, series)?;
        Ok(to_js(&Measurement { report, picture }))
    }
}
