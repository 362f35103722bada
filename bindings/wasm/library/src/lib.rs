//! The npm library's wasm: any experiment of the registry, on the calling thread.

use js_sys::Uint8Array;
use phiscope::{
    experiment::{Context, Runnable, find},
    io::InMemory,
    settings::Link,
};
use phiscope_wasm_common::{JsHost, Paced, Result, to_js};
use wasm_bindgen::prelude::*;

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
