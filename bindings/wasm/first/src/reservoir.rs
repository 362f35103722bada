//! The Reservoir view's experiment, and the fitted reservoir behind its pictures.

use std::{cell::RefCell, rc::Rc};

use phiscope::{
    corpus::Corpus,
    experiment::{
        Context,
        reservoir::{self, Findings, Reservoir},
    },
};
use phiscope_wasm_common::{JsControl, JsHost, Paced, Purpose, Result, from_link, to_js, wired};
use phiscope_wasm_text::Text;
use wasm_bindgen::prelude::*;

/// Keeps the run that is on show.
#[wasm_bindgen]
#[derive(Default)]
pub struct ReservoirLab {
    shown: RefCell<Option<Rc<Shown>>>,
}

struct Shown {
    findings: Findings,
    corpus: Corpus,
}

#[wasm_bindgen]
impl ReservoirLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a link.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub async fn run(
        &self,
        link: String,
        text: Text,
        matrix: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_param_type = "Purpose")] purpose: String,
        host: JsHost,
    ) -> Result<JsValue> {
        let Purpose { quality, is_shown } = Purpose::named(&purpose);
        let (input, last, control) =
            (wired(Corpus::from(text), matrix), self.shown.borrow().clone(), Paced::new(&host));
        let (last, context) =
            (last.as_ref().map(|last| &last.findings), Context::new(&control, &host));
        let completed =
            reservoir::explore(&from_link(&link)?, &input, context, quality, last).await?;
        if is_shown {
            self.shown
                .replace(Some(Shown { findings: completed.outcome, corpus: input.driver }.into()));
        }
        Ok(to_js(&completed.report))
    }

    #[wasm_bindgen(unchecked_return_type = "Trace | null")]
    pub fn trace(&self) -> JsValue {
        self.look(|shown| to_js(&shown.findings.trace(&shown.corpus)))
    }

    #[wasm_bindgen(unchecked_return_type = "Wiring | null")]
    pub fn wiring(&self) -> JsValue {
        self.look(|shown| to_js(&shown.findings.wiring()))
    }

    #[wasm_bindgen(unchecked_return_type = "Reading | null")]
    pub fn read(&self, typed: &str) -> JsValue {
        self.look(|shown| to_js(&shown.findings.read(&shown.corpus, typed)))
    }
}

impl ReservoirLab {
    fn look(&self, view: impl Fn(&Shown) -> JsValue) -> JsValue {
        self.shown.borrow().as_deref().map_or(JsValue::NULL, view)
    }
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
