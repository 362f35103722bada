//! The Reservoir view's experiment, and the fitted reservoir behind its pictures. Two modules
//! hold it: a later one whole, and the first without the code of the GPU and the slow readouts.

mod host;

use std::{cell::RefCell, rc::Rc};

use phiscope::{
    corpus::Corpus,
    experiment::{
        Context, Host,
        reservoir::{self, Findings, SlowReadouts},
    },
};
use phiscope_wasm_common::{JsHost, Paced, Purpose, Result, from_link, to_js, wired};
use phiscope_wasm_text::Text;
use wasm_bindgen::prelude::*;

/// Keeps the run that is on show.
#[wasm_bindgen]
pub struct ReservoirLab {
    host: fn(JsHost) -> Box<dyn Host>,
    slow: Option<SlowReadouts>,
    shown: RefCell<Option<Rc<Shown>>>,
}

struct Shown {
    findings: Findings,
    corpus: Corpus,
}

#[wasm_bindgen]
impl ReservoirLab {
    /// Whether it has the code of every readout that a link asks for.
    #[wasm_bindgen(js_name = hasReadouts)]
    pub fn has_readouts(&self, link: &str) -> Result<bool> {
        Ok(self.slow.is_some() || !SlowReadouts::are_wanted(&from_link(link)?))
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
        let (last, host) = (last.as_ref().map(|last| &last.findings), (self.host)(host.clone()));
        let context = Context::new(&control, &*host);
        let completed =
            reservoir::explore(&from_link(&link)?, &input, context, quality, self.slow, last)
                .await?;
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
    pub fn whole() -> Self {
        Self {
            host: |host| Box::new(host),
            slow: Some(SlowReadouts::LINKED),
            shown: RefCell::default(),
        }
    }

    /// A module that calls only this holds none of that code.
    pub fn small() -> Self {
        Self {
            host: |host| Box::new(host::WithoutGpu(host)),
            slow: None,
            shown: RefCell::default(),
        }
    }

    fn look(&self, view: impl Fn(&Shown) -> JsValue) -> JsValue {
        self.shown.borrow().as_deref().map_or(JsValue::NULL, view)
    }
}
