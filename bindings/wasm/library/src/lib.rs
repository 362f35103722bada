//! The npm library's wasm: any experiment of the registry, on the calling thread.

use std::any::type_name;

use js_sys::Uint8Array;
use phiscope::{
    experiment::{Context, Description, Experiment, Registered, Runnable, find, registry},
    io::InMemory,
    settings::Link,
};
use phiscope_wasm_common::{JsHost, Paced, Result, to_js};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// What `js/generate.ts` needs to write an experiment's function.
struct Entry(Description, Value);

impl Registered for Entry {
    fn of<E: Experiment>() -> Self {
        let description = Description::of::<E>();
        let json = json!({
            "description": description,
            "settings": type_name::<E::Settings>().rsplit("::").next(),
            "needs": E::ARGUMENT.filter(|_| E::NEEDS_ARGUMENT),
            "takesSeveral": E::FOR_SEVERAL == Some(description.name),
        });
        Self(description, json)
    }

    fn description(&self) -> &Description {
        &self.0
    }
}

/// Every experiment, as JSON.
#[wasm_bindgen]
pub fn describe() -> String {
    Value::from_iter(registry().into_iter().map(|Entry(_, json)| json)).to_string()
}

/// `contents` are those of the files that the link names, in the order of `names`.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub async fn run(
    link: String,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    host: JsHost,
) -> Result<JsValue> {
    let contents = Vec::from_iter(contents.iter().map(Uint8Array::to_vec));
    let files =
        Vec::from_iter(names.iter().zip(&contents).map(|(name, bytes)| (&**name, &**bytes)));
    let (link, sources, control) = (Link::parse(&link), InMemory(&files), Paced::new(&host));
    let experiment: Runnable = find(&link.command)?;
    Ok(to_js(&experiment.run(&link, &sources, Context::new(&control, &host)).await?.report))
}
