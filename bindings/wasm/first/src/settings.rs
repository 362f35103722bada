//! The settings tables, from which the page makes its controls and checks its links.

use phiscope::{
    experiment::{self, Description, scoreboard::entries},
    math::random,
    settings::Link,
};
use phiscope_wasm_common::{Result, from_link, to_js};
use wasm_bindgen::prelude::*;

/// One experiment's settings table.
#[wasm_bindgen]
pub struct SettingsTable(Description);

#[wasm_bindgen]
impl SettingsTable {
    #[wasm_bindgen(constructor)]
    pub fn new(command: &str) -> Result<Self> {
        Ok(Self(experiment::find(command)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Description")]
    pub fn describe(&self) -> JsValue {
        to_js(&self.0)
    }

    #[wasm_bindgen(unchecked_return_type = "Resolved")]
    pub fn resolve(&self, link: &str) -> JsValue {
        to_js(&self.0.read(&Link::parse(link)))
    }
}

/// The models that a scoreboard's link asks for.
#[wasm_bindgen(js_name = scoreboardEntries, unchecked_return_type = "Entry[]")]
pub fn scoreboard_entries(link: &str) -> Result<JsValue> {
    Ok(to_js(&entries(&from_link(link)?)))
}

#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Result<u32> {
    Ok(random::fresh_seed()?)
}
