//! Values and errors, across the border with JavaScript.

use phiscope::{
    Error,
    settings::{Link, Settings},
};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

/// The name of the error that an `AbortSignal` throws.
const ABORTED: &str = "AbortError";

/// An error on its way to JavaScript, or from there.
pub struct Thrown(pub Error);

pub type Result<T> = std::result::Result<T, Thrown>;

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        if error == Error::Cancelled {
            thrown.set_name(ABORTED);
        } else if error.is_bad_input() {
            thrown.set_name("InputError");
        }
        thrown.into()
    }
}

/// What a promise was rejected with, as one of our errors.
pub fn caught(thrown: JsValue) -> Error {
    let thrown = js_sys::Error::unchecked_from_js(thrown);
    if thrown.name() == ABORTED { Error::Cancelled } else { Error::Failed(thrown.message().into()) }
}

/// The same object that `JSON.parse` would make of the value's JSON.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("it is plain data")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error::Failed(error.to_string()).into())
}

/// For another worker, which shares no memory with this one.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("it is plain data")
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("every worker runs the same build")
}

pub fn from_link<S: Settings>(link: &str) -> Result<S> {
    Ok(S::try_from_link(&Link::parse(link))?)
}
