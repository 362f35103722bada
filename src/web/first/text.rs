//! A corpus held by a worker.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::{Result, corpus::Corpus};

#[wasm_bindgen(js_name = Corpus)]
pub struct Text(pub(super) Rc<Corpus>);

#[wasm_bindgen(js_class = Corpus)]
impl Text {
    /// No files are the sample, three are its splits in order, and one is a whole text.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, files: Vec<Uint8Array>) -> Result<Self> {
        let corpus = match &files.iter().map(Uint8Array::to_vec).collect::<Vec<_>>()[..] {
            [] => Corpus::sample(),
            [train, valid, test] => Corpus::from_splits(name, [train, valid, test])?,
            [whole, ..] => Corpus::from_text(name, whole)?,
        };
        Ok(Self(corpus.into()))
    }

    /// Refuses a text past the limit. Call it before reading one.
    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(name: &str, bytes: f64) -> Result<()> {
        Corpus::check_size(name, bytes as u64)
    }

    /// Another handle on the same text.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn hash(&self) -> String {
        self.0.hash().into()
    }
}
