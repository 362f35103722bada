//! The Reservoir view's experiment, and the fitted reservoir behind its pictures.

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen::prelude::*;

use super::{from_link, host::JsHost, text::Text, to_js};
use crate::{
    Result,
    corpus::Corpus,
    experiment::reservoir::{self, Findings, Quality},
};

/// Keeps the run that is on show.
#[wasm_bindgen]
#[derive(Default)]
pub struct ReservoirLab {
    shown: RefCell<Option<Rc<Shown>>>,
}

struct Shown {
    findings: Findings,
    corpus: Rc<Corpus>,
}

#[wasm_bindgen]
impl ReservoirLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a link. A point of a curve is a settled run that does not go on show.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub async fn run(
        &self,
        link: String,
        text: Text,
        #[wasm_bindgen(unchecked_param_type = "'estimate' | 'settled' | 'curve'")] purpose: String,
        host: JsHost,
    ) -> Result<JsValue> {
        let quality = if purpose == "estimate" { Quality::Estimate } else { Quality::Settled };
        let (corpus, last) = (text.0, self.shown.borrow().clone());
        let last = last.as_ref().map(|last| &last.findings);
        let outcome = reservoir::run(&host, &from_link(&link)?, &corpus, quality, last).await?;
        if purpose != "curve" {
            self.shown.replace(Some(Shown { findings: outcome.findings, corpus }.into()));
        }
        Ok(to_js(&outcome.report))
    }

    #[wasm_bindgen(unchecked_return_type = "Trace | null")]
    pub fn trace(&self) -> JsValue {
        self.look(|findings, valid| to_js(&findings.trace(valid)))
    }

    #[wasm_bindgen(unchecked_return_type = "Wiring | null")]
    pub fn wiring(&self) -> JsValue {
        self.look(|findings, _| to_js(&findings.wiring()))
    }

    #[wasm_bindgen(unchecked_return_type = "Reading | null")]
    pub fn read(&self, typed: &str) -> JsValue {
        self.look(|findings, valid| to_js(&findings.read(valid, typed)))
    }
}

impl ReservoirLab {
    fn look(&self, view: impl Fn(&Findings, &[u8]) -> JsValue) -> JsValue {
        self.shown.borrow().as_ref().map_or(JsValue::NULL, |shown| {
            view(&shown.findings, shown.corpus.splits([usize::MAX; 3]).valid)
        })
    }
}
