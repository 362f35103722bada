//! The settings tables, from which the page makes its controls and checks its links.

use serde::Serialize;
use serde_json::{Map, Value};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::to_js;
use crate::{
    Error, Result,
    settings::{self, Link, Preset, Setting, Settings},
};

#[derive(Serialize, Tsify)]
struct Description {
    rows: Vec<Setting>,
    presets: Vec<Preset>,
}

/// A link as it was understood.
#[derive(Serialize, Tsify)]
struct Resolved {
    /// With every setting named.
    link: String,
    #[tsify(type = "Record<string, number | string | string[]>")]
    values: Map<String, Value>,
    /// A message for each part that had to be left out.
    problems: Vec<String>,
}

/// One experiment's settings table.
#[wasm_bindgen]
pub struct SettingsTable {
    description: Description,
    resolve: fn(&Link) -> Resolved,
}

#[wasm_bindgen]
impl SettingsTable {
    #[wasm_bindgen(constructor)]
    pub fn new(command: &str) -> Result<Self> {
        match command {
            "reservoir" => Ok(Self::of::<settings::ReservoirSettings>()),
            "phi" => Ok(Self::of::<settings::PhiSettings>()),
            "agent" => Ok(Self::of::<settings::AgentSettings>()),
            "scoreboard" => Ok(Self::of::<settings::ScoreboardSettings>()),
            _ => Err(Error::Input(format!("{command:?} is not an experiment"))),
        }
    }

    #[wasm_bindgen(unchecked_return_type = "Description")]
    pub fn describe(&self) -> JsValue {
        to_js(&self.description)
    }

    #[wasm_bindgen(unchecked_return_type = "Resolved")]
    pub fn resolve(&self, link: &str) -> JsValue {
        to_js(&(self.resolve)(&Link::parse(link)))
    }
}

impl SettingsTable {
    fn of<S: Settings>() -> Self {
        let resolve = |link: &Link| {
            let (settings, problems) = S::from_link(link);
            Resolved { link: settings.link().to_string(), values: settings.values(), problems }
        };
        Self {
            description: Description { rows: S::table(), presets: S::PRESETS.to_vec() },
            resolve,
        }
    }
}
