//! The Agent view's second act: practised agents, which are watched and examined.

use std::{cell::RefCell, rc::Rc};

use phiscope::{
    Error,
    experiment::{
        Completed, Input,
        adapt::{self, Findings, Pupil, Saved, Show},
    },
    settings::{AdaptSettings, Cell, PracticeSettings},
};
use phiscope_wasm_common::{JsControl, Paced, Result, from_link, to_js};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// Practice is slow, so this many agents are kept.
const MAX_KEPT: usize = 12;

/// All that an agent's practice depends on.
type Recipe = (Cell, PracticeSettings, u32);

#[wasm_bindgen]
#[derive(Default)]
pub struct AdaptLab {
    kept: RefCell<Vec<(Recipe, Pupil)>>,
    /// The agents of the last link that was opened, and their file.
    cast: RefCell<Rc<(Vec<Pupil>, Saved)>>,
    show: RefCell<Option<Show>>,
    examined: RefCell<Option<Findings>>,
}

#[wasm_bindgen]
impl AdaptLab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// What a result's `model-hash` would be. It refuses a file that holds no agent.
    pub fn hash(file: &[u8]) -> Result<String> {
        Ok(Saved::read(file)?.hash().into())
    }

    /// Takes a link's agents from their file, or else lets them practise, and begins their show.
    pub async fn open(
        &self,
        link: String,
        file: Option<Vec<u8>>,
        control: JsControl,
    ) -> Result<()> {
        let settings: AdaptSettings = from_link(&link)?;
        self.show.take();
        let saved = file.map(|file| Saved::read(&file)).transpose()?.unwrap_or_default();
        saved.check(&settings)?;
        let mut pupils =
            Vec::from_iter(saved.chosen(&settings)?.into_iter().cloned().map(Pupil::from));
        for &cell in settings.cell.cells().iter().filter(|_| settings.model.is_empty()) {
            pupils.push(self.practised(&settings, cell, &control).await?);
        }
        self.show
            .replace(Some(Show::new(&settings, pupils.iter().flat_map(|pupil| &pupil.agent))?));
        self.cast.replace((pupils, saved).into());
        Ok(())
    }

    /// Moves every agent once. There is no scene once the show is over.
    #[wasm_bindgen(unchecked_return_type = "Scene | null")]
    pub fn step(&self) -> Result<JsValue> {
        Ok(to_js(&self.show.borrow_mut().as_mut().map(Show::step).transpose()?.flatten()))
    }

    /// Does something to the agents now, and returns the `events` setting that replays it all.
    pub fn intervene(&self, mishap: &str) -> Result<String> {
        Ok(self.show.borrow_mut().as_mut().ok_or(Error::Cancelled)?.intervene(mishap)?)
    }

    /// The result of the agents that were opened last.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub async fn examine(&self, link: String, control: JsControl) -> Result<JsValue> {
        let (settings, cast, start) =
            (from_link(&link)?, self.cast.borrow().clone(), Instant::now());
        let earlier = self.examined.borrow().clone();
        let findings =
            adapt::examine(&settings, cast.0.clone(), earlier.as_ref(), &Paced::new(&control))
                .await?;
        self.examined.replace(Some(findings.clone()));
        Ok(to_js(
            &Completed::new(&settings, &cast.1, findings, start.elapsed().as_secs_f64()).report,
        ))
    }
}

impl AdaptLab {
    async fn practised(
        &self,
        settings: &AdaptSettings,
        cell: Cell,
        control: &JsControl,
    ) -> Result<Pupil> {
        let recipe = (cell, settings.practice.clone(), settings.seed);
        if let Some((_, pupil)) = self.kept.borrow().iter().find(|(own, _)| *own == recipe) {
            return Ok(pupil.clone());
        }
        let pupil = adapt::practise(settings, cell, &Paced::new(control)).await?;
        let mut kept = self.kept.borrow_mut();
        kept.truncate(MAX_KEPT - 1);
        kept.insert(0, (recipe, pupil.clone()));
        Ok(pupil)
    }
}
