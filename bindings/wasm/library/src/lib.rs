//! The npm library's wasm: any experiment of the registry, on the calling thread.

use phiscope::{
    experiment::{Context, Runnable, find},
    io::InMemory,
    settings::Link,
};
use phiscope_wasm_common::{JsHost, Paced, Result, to_js};
use wasm_bindgen::prelude::*;

/// `input` is the contents of the text or the table that the link names.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub async fn run(link: String, input: Option<Vec<u8>>, host: JsHost) -> Result<JsValue> {
    let (link, sources, control) =
        (Link::parse(&link), InMemory(input.as_deref()), Paced::new(&host));
    let experiment: Runnable = find(&link.command)?;
    Ok(to_js(&experiment.run(&link, &sources, Context::new(&control, &host)).await?.report))
}
