//! A text that a worker holds. It is a crate of its own, since whatever a crate exports is linked
//! into every module that uses the crate, and this brings the sample text with it.

use js_sys::Uint8Array;
use phiscope::corpus::Corpus;
use phiscope_wasm_common::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = Corpus)]
pub struct Text(Corpus);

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
        Ok(Self(corpus))
    }

    /// Refuses a text past the limit. Call it before reading one.
    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(name: &str, bytes: f64) -> Result<()> {
        Ok(Corpus::check_size(name, bytes as u64)?)
    }

    /// Another handle on the same text.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn hash(&self) -> String {
        self.0.hash().into()
    }
}

impl From<Text> for Corpus {
    fn from(text: Text) -> Self {
        text.0
    }
}
