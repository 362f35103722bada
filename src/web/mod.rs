//! The page's way in: a thin shell over [`experiment`](crate::experiment), for wasm only.
//!
//! Settings cross as links, and results as plain objects whose TypeScript types tsify writes.
//! It is built twice, the second time with `--cfg later`, so that the first download stays small.

#[cfg(not(later))]
mod first;
#[cfg(later)]
mod later;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{
    Error, Result,
    settings::{Link, Settings},
};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// The same object that `JSON.parse` would make of the value's JSON.
fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("it is plain data")
}

/// The settings of a link that the page has already resolved.
fn from_link<S: Settings>(link: &str) -> Result<S> {
    let (settings, problems) = S::from_link(&Link::parse(link));
    problems.into_iter().next().map_or(Ok(settings), |problem| Err(Error::Input(problem)))
}

/// The name of the error that an `AbortSignal` throws.
const ABORTED: &str = "AbortError";

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        if error == Error::Cancelled {
            thrown.set_name(ABORTED);
        }
        thrown.into()
    }
}

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let thrown = js_sys::Error::unchecked_from_js(thrown);
        if thrown.name() == ABORTED {
            Self::Cancelled
        } else {
            Self::Failed(thrown.message().into())
        }
    }
}
