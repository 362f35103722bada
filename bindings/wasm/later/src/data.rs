//! The Your-data view's experiment, and the series that it has read.

use std::{cell::RefCell, rc::Rc};

use phiscope::{
    Error,
    experiment::{
        Completed, Context, Report, complete,
        data::{self, Phi, Picture},
    },
    settings::{PhiSettings, TableSettings},
    table::{self, Series},
};
use phiscope_wasm_common::{JsControl, NoHost, Paced, Result, from_link, to_js};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
struct Measurement {
    report: Report,
    picture: Picture,
}

/// Keeps the last series, so that a change of measure, lag or seed reads no file again.
#[wasm_bindgen]
#[derive(Default)]
pub struct DataLab {
    kept: RefCell<Option<(TableSettings, Rc<Series>)>>,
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
        Ok(Series::check_size(bytes as u64)?)
    }

    /// What a result's `data-hash` would be.
    pub fn hash(file: &[u8]) -> Result<String> {
        Ok(table::hash(file)?)
    }

    /// The columns' names, from the start of a file.
    pub fn columns(link: &str, start: &[u8]) -> Result<Vec<String>> {
        Ok(table::column_names(start, &from_link::<PhiSettings>(link)?.table.reading)?)
    }

    /// Whether the kept series is the one that a link asks for.
    pub fn holds(&self, link: &str) -> Result<bool> {
        let wanted = reading(&from_link(link)?);
        Ok(self.kept.borrow().as_ref().is_some_and(|(read_by, _)| *read_by == wanted))
    }

    /// Simulated data need no file, and no hash of one.
    pub async fn read(
        &self,
        link: String,
        file: Option<Vec<u8>>,
        hash: Option<String>,
        control: JsControl,
    ) -> Result<()> {
        let settings: PhiSettings = from_link(&link)?;
        self.kept.take();
        let series = match file.zip(hash) {
            Some((file, hash)) => {
                let (reading, control) = (&settings.table.reading, Paced::new(&control));
                Series::read_hashed(file[..].into(), hash, reading, &control).await
            }
            None => data::simulated(&settings.table),
        }?;
        self.kept.replace(Some((reading(&settings), series.into())));
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Measurement")]
    pub async fn measure(&self, link: String, control: JsControl) -> Result<JsValue> {
        let (_, series) =
            self.kept.borrow().clone().ok_or(Error::Failed("no data were read".into()))?;
        let (settings, control) = (from_link(&link)?, Paced::new(&control));
        let Completed { report, outcome, .. } =
            complete::<Phi>(&settings, &series, Context::new(&control, &NoHost)).await?;
        Ok(to_js(&Measurement { report, picture: outcome.picture }))
    }
}

/// The settings that a series depends on. Only a simulated one depends on the seed.
fn reading(PhiSettings { table, .. }: &PhiSettings) -> TableSettings {
    TableSettings { seed: if table.is_simulated() { table.seed } else { 0 }, ..table.clone() }
}
