//! The Reservoir view's wasm for a signal. It also holds what a text's view needs only on request, to
//! keep that out of the first wasm: the GPU's code, the slow readouts, the reader of the user's weights,
//! and the speed test.

use std::{cell::RefCell, rc::Rc};

use phiscope::{
    Error,
    experiment::{
        Context, Outcome, complete,
        forecast::{self, Findings, Source},
        speed::Speed,
    },
    io::Matrix,
    settings::{ForecastSettings, ReadingSettings},
    table::{self, Series},
};
use phiscope_wasm_common::{
    JsControl, JsHost, Paced, Purpose, Result, from_link, to_bytes, to_js, wired,
};
use phiscope_wasm_reservoir::ReservoirLab;
use wasm_bindgen::prelude::*;

/// Keeps the last series, and the run that is on show.
#[wasm_bindgen]
#[derive(Default)]
pub struct SignalLab {
    kept: RefCell<Option<(Origin, Source)>>,
    shown: RefCell<Option<Rc<Findings>>>,
}

/// The settings that a series depends on.
#[derive(PartialEq)]
enum Origin {
    Simulated { name: String, steps: u32, seed: u32 },
    File { hash: String, reading: Box<ReadingSettings> },
}

impl Origin {
    fn of(settings: &ForecastSettings) -> Self {
        let ForecastSettings { signal, signal_hash, steps, seed, reading, .. } = settings.clone();
        match settings.simulation() {
            Some(_) => Self::Simulated { name: signal, steps, seed },
            None => Self::File { hash: signal_hash, reading: reading.into() },
        }
    }
}

#[wasm_bindgen]
impl SignalLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the kept series is the one that a link asks for.
    pub fn holds(&self, link: &str) -> Result<bool> {
        let wanted = Origin::of(&from_link(link)?);
        Ok(self.kept.borrow().as_ref().is_some_and(|(origin, _)| *origin == wanted))
    }

    /// A built-in signal needs no file.
    pub async fn read(
        &self,
        link: String,
        file: Option<Vec<u8>>,
        control: JsControl,
    ) -> Result<()> {
        let settings: ForecastSettings = from_link(&link)?;
        self.kept.take();
        let series = match settings.simulation() {
            Some(simulation) => {
                forecast::simulate(simulation, settings.steps as usize, settings.seed)
            }
            None => {
                Series::read_under(
                    file.unwrap_or_default()[..].into(),
                    &settings.reading,
                    &Paced::new(&control),
                )
                .await
            }
        }?;
        self.kept.replace(Some((Origin::of(&settings), series.into())));
        Ok(())
    }

    /// Runs a link on the kept series.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub async fn run(
        &self,
        link: String,
        matrix: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_param_type = "Purpose")] purpose: String,
        host: JsHost,
    ) -> Result<JsValue> {
        let Purpose { quality, is_shown } = Purpose::named(&purpose);
        let source = self.kept.borrow().as_ref().map(|(_, source)| source.clone());
        let input = wired(source.ok_or(Error::Failed("no signal was read".into()))?, matrix);
        let (last, control) = (self.shown.borrow().clone(), Paced::new(&host));
        let completed = forecast::explore(
            &from_link(&link)?,
            &input,
            Context::new(&control, &host),
            quality,
            last.as_deref(),
        )
        .await?;
        if is_shown {
            self.shown.replace(Some(completed.outcome.into()));
        }
        Ok(to_js(&completed.report))
    }

    #[wasm_bindgen(unchecked_return_type = "Drawing | null")]
    pub fn drawing(&self) -> JsValue {
        to_js(&self.shown.borrow().as_ref().and_then(|shown| shown.drawing()))
    }

    #[wasm_bindgen(unchecked_return_type = "Wiring | null")]
    pub fn wiring(&self) -> JsValue {
        to_js(&self.shown.borrow().as_ref().map(|shown| shown.wiring()))
    }

    /// As CSV.
    pub fn predictions(&self) -> Option<String> {
        self.shown.borrow().as_ref()?.predictions()
    }
}

/// A text's lab that has the GPU and the slow readouts too.
#[wasm_bindgen(js_name = reservoirLab)]
pub fn reservoir_lab() -> ReservoirLab {
    ReservoirLab::whole()
}

/// Refuses a file past the limit. Call it before reading one.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(bytes: f64) -> Result<()> {
    Ok(Series::check_size(bytes as u64)?)
}

/// The hash by which a link knows a table or a file of weights.
#[wasm_bindgen]
pub fn hash(file: &[u8]) -> Result<String> {
    Ok(table::hash(file)?)
}

/// A file of weights, as either lab takes it.
#[wasm_bindgen(js_name = readMatrix)]
pub fn read_matrix(file: &[u8]) -> Result<Vec<u8>> {
    Ok(to_bytes(&Matrix::read(file)?))
}

/// Times the CPU beside the GPU.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub async fn speed(link: String, host: JsHost) -> Result<JsValue> {
    let (settings, control) = (from_link(&link)?, Paced::new(&host));
    Ok(to_js(&complete::<Speed>(&settings, &(), Context::new(&control, &host)).await?.report))
}

/// The other end of a pool's `spawn`.
#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(bytes: Vec<u8>, control: JsControl) -> Result<Vec<u8>> {
    phiscope_wasm_common::run_task(&bytes, &control).await
}
