//! The Scoreboard view's entries, and the models that one worker has trained.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::{from_link, host::JsHost, text::Text, to_js};
use crate::{
    Result,
    experiment::{Model, Trained, scoreboard::entries},
    settings::WritingSettings,
};

#[wasm_bindgen(js_name = scoreboardEntries, unchecked_return_type = "Entry[]")]
pub fn scoreboard_entries(link: &str) -> Result<JsValue> {
    Ok(to_js(&entries(&from_link(link)?)))
}

/// Keeps the newest model for each place on the scoreboard.
#[wasm_bindgen]
#[derive(Default)]
pub struct ScoreboardLab {
    models: RefCell<Vec<(usize, Model)>>,
}

#[wasm_bindgen]
impl ScoreboardLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Trains the entry at `place` among those of a scoreboard's link.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub async fn train(
        &self,
        link: String,
        place: usize,
        text: Text,
        host: JsHost,
    ) -> Result<JsValue> {
        let settings = from_link(&link)?;
        let Trained { report, model } =
            entries(&settings)[place].train(&host, &settings, &text.0).await?;
        let mut models = self.models.borrow_mut();
        models.retain(|(kept, _)| *kept != place);
        models.extend(model.map(|model| (place, model)));
        Ok(to_js(&report))
    }

    /// Null if that entry's training gave no model.
    #[wasm_bindgen(unchecked_return_type = "Writing | null")]
    pub fn write(&self, place: usize, prompt: &str, temperature: f64, seed: u32) -> JsValue {
        let settings = WritingSettings { temperature, seed, ..Default::default() };
        let models = self.models.borrow();
        let model = models.iter().find(|(kept, _)| *kept == place);
        to_js(&model.map(|(_, model)| model.write(prompt, &settings)))
    }
}
