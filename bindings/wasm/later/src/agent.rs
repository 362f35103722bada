//! The Agent view's experiment: a race that is watched, and further seeds that are only counted.

use std::time::Duration;

use phiscope::{
    Error,
    agent::Run,
    experiment::{
        Completed, Report,
        agent::{self, Claim, Findings, Race, Tally},
    },
    settings::{Actuator, AgentSettings},
};
use phiscope_wasm_common::{JsControl, Paced, Result, from_bytes, from_link, to_bytes, to_js};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// All that the view shows of some runs, finished or not.
#[derive(Serialize, Tsify)]
struct Summary {
    tallies: Vec<Tally>,
    claims: Vec<Claim>,
    report: Report,
}

fn summary(settings: &AgentSettings, runs: Vec<Run>, spent: Duration) -> JsValue {
    let findings = Findings::new(settings, runs);
    let Completed { report, outcome, .. } =
        Completed::new(settings, &(), findings, spent.as_secs_f64());
    to_js(&Summary { tallies: outcome.tallies, claims: outcome.claims, report })
}

/// A link's agents on its first seed, trained a few steps at a time.
#[wasm_bindgen]
pub struct AgentRace {
    race: Race,
    /// Spent on training alone, not on waiting for the viewer.
    spent: Duration,
}

#[wasm_bindgen]
impl AgentRace {
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str) -> Result<Self> {
        Ok(Self { race: Race::new(&from_link(link)?)?, spent: Duration::ZERO })
    }

    /// Takes this many steps, or fewer if the time is up first.
    #[wasm_bindgen(unchecked_return_type = "Frame")]
    pub fn advance(&mut self, steps: u32, milliseconds: u32) -> JsValue {
        let start = Instant::now();
        for _ in 0..steps {
            self.race.step();
            if self.race.now().is_none() || start.elapsed().as_millis() >= milliseconds.into() {
                break;
            }
        }
        self.spent += start.elapsed();
        to_js(&self.race.frame())
    }

    /// Breaks or repairs an actuator now, and returns the `events` setting that replays it all.
    pub fn intervene(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Actuator")] actuator: &str,
        breaks: bool,
    ) -> Result<String> {
        let unknown = || Error::Input(format!("{actuator:?} is not an actuator"));
        self.race.intervene(Actuator::named(actuator).ok_or_else(unknown)?, breaks)?;
        Ok(self.race.settings().events.clone())
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> JsValue {
        summary(self.race.settings(), self.race.runs(), self.spent)
    }
}

/// Gathers the runs of all a link's cells and seeds, which other workers train.
#[wasm_bindgen]
pub struct AgentSeeds {
    settings: AgentSettings,
    /// By job, so that the order in which they end changes nothing.
    runs: Vec<Option<Run>>,
    start: Instant,
}

#[wasm_bindgen]
impl AgentSeeds {
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str) -> Result<Self> {
        let settings = from_link(link)?;
        Ok(Self { runs: vec![None; agent::jobs(&settings).len()], settings, start: Instant::now() })
    }

    pub fn jobs(&self) -> usize {
        self.runs.len()
    }

    /// Trains one job to its end. The bytes are for `add`.
    pub async fn train(link: String, job: usize, control: JsControl) -> Result<Vec<u8>> {
        let settings = from_link(&link)?;
        let (cell, seed) = agent::jobs(&settings)[job];
        Ok(to_bytes(&agent::train(&settings, cell, seed, &Paced::new(&control)).await?))
    }

    /// Sums up the jobs so far.
    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn add(&mut self, job: usize, run: &[u8]) -> JsValue {
        self.runs[job] = Some(from_bytes(run));
        summary(&self.settings, self.runs.iter().flatten().cloned().collect(), self.start.elapsed())
    }
}
