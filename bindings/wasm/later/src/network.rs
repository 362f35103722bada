//! The Network view's experiment.

use phiscope::{
    experiment::{
        Completed, Context, Report, complete,
        iit::{Analysis, Iit, IitSettings, Substrate},
    },
    io::InMemory,
};
use phiscope_wasm_common::{JsControl, NoHost, Paced, Result, from_link, to_js};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
struct Unfolded {
    report: Report,
    /// None where the figures are a mean over states.
    analysis: Option<Analysis>,
}

/// `file` has the contents of the weights or the table that the link names, if it names any.
fn read(link: &str, file: &[u8]) -> Result<(IitSettings, Substrate)> {
    let settings: IitSettings = from_link(link)?;
    let substrate =
        Substrate::new(&settings, &InMemory(&[(&settings.weights, file), (&settings.tpm, file)]))?;
    Ok((settings, substrate))
}

#[wasm_bindgen(js_name = drawNetwork, unchecked_return_type = "Diagram")]
pub fn draw_network(link: &str, file: &[u8]) -> Result<JsValue> {
    let (settings, substrate) = read(link, file)?;
    Ok(to_js(&substrate.diagram(&settings)?))
}

#[wasm_bindgen(js_name = unfoldNetwork, unchecked_return_type = "Unfolded")]
pub async fn unfold_network(link: String, file: Vec<u8>, control: JsControl) -> Result<JsValue> {
    let ((settings, substrate), control) = (read(&link, &file)?, Paced::new(&control));
    let Completed { report, outcome, .. } =
        complete::<Iit>(&settings, &substrate, Context::new(&control, &NoHost)).await?;
    let analysis = <[Analysis; 1]>::try_from(outcome.analyses).ok().map(|[only]| only);
    Ok(to_js(&Unfolded { report, analysis }))
}
