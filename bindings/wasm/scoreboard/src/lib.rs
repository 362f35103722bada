//! The Scoreboard view's wasm: it trains entries one at a time, and keeps their models.

use std::cell::RefCell;

use phiscope::{
    Error,
    corpus::Corpus,
    experiment::{
        Completed, Context, Model,
        scoreboard::{Findings, Standing, entries},
    },
    settings::{ScoreboardSettings, WritingSettings},
};
use phiscope_wasm_common::{JsHost, Paced, Result, from_js, from_link, to_js};
use phiscope_wasm_text::Text;
use wasm_bindgen::prelude::*;

/// The models that one worker has trained, each under its entry's id.
#[wasm_bindgen]
#[derive(Default)]
pub struct ScoreboardLab {
    models: RefCell<Vec<(String, Model)>>,
}

#[wasm_bindgen]
impl ScoreboardLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Trains one of the entries of a scoreboard's link, and forgets the models that it has no entry for.
    #[wasm_bindgen(unchecked_return_type = "Standing")]
    pub async fn train(
        &self,
        link: String,
        id: String,
        text: Text,
        host: JsHost,
    ) -> Result<JsValue> {
        let (settings, corpus, control) =
            (from_link(&link)?, Corpus::from(text), Paced::new(&host));
        let entries = entries(&settings);
        let entry = entries.iter().find(|entry| entry.id == id);
        let entry = entry.ok_or(Error::Failed(format!("the scoreboard has no entry {id}")))?;
        let (standing, model) =
            entry.train(&settings, &corpus, Context::new(&control, &host)).await?;
        let mut models = self.models.borrow_mut();
        models.retain(|(kept, _)| *kept != id && entries.iter().any(|entry| entry.id == *kept));
        models.extend(model.map(|model| (id, model)));
        Ok(to_js(&standing))
    }

    /// Null if that entry has no model here.
    #[wasm_bindgen(unchecked_return_type = "Writing | null")]
    pub fn write(&self, id: &str, prompt: &str, temperature: f64, seed: u32) -> Result<JsValue> {
        let settings = WritingSettings { temperature, seed, ..Default::default() };
        let models = self.models.borrow();
        let model = models.iter().find(|(kept, _)| kept == id);
        Ok(to_js(&model.map(|(_, model)| model.write(prompt, &settings)).transpose()?))
    }
}

/// The report of a scoreboard's link, from its entries' standings in their order.
#[wasm_bindgen(js_name = scoreboardReport, unchecked_return_type = "Report")]
pub fn scoreboard_report(
    link: &str,
    text: Text,
    #[wasm_bindgen(unchecked_param_type = "Standing[]")] standings: JsValue,
    seconds: f64,
) -> Result<JsValue> {
    let (settings, corpus): (ScoreboardSettings, Corpus) = (from_link(link)?, text.into());
    let standings =
        entries(&settings).into_iter().zip(from_js::<Vec<Standing>>(standings)?).collect();
    Ok(to_js(&Completed::new(&settings, &corpus, Findings { standings }, seconds).report))
}
