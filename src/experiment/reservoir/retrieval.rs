//! Reservoir plus retrieval, as one of a reservoir's measurements and as a model.

use std::sync::Arc;

use super::{Prediction, runner::Runner, task::Job};
use crate::{
    Error, Result,
    corpus::{SYMBOLS, Splits},
    error::grouped,
    math::{dense::Dense, simd::Lanes},
    readout::{
        prediction::probabilities,
        retrieval::{Evidence, Index, KEY_WIDTH, Key, Mixer, States, key_map},
    },
    settings::{Measure, ReservoirSettings},
};

/// The mixer's weights are chosen on about this many validation characters.
const TUNING_CHARACTERS: usize = 40_000;
/// Characters that are looked up at a time, which bounds their memory.
const STRETCH: usize = 1 << 19;
/// A key is held twice while the index is built, and a growing list has room to spare.
const BYTES_A_CHARACTER: usize = 3 * size_of::<Key>();

#[derive(Debug, Clone)]
pub struct Retrieval {
    pub retriever: Arc<Retriever>,
    pub valid_bpc: f64,
    pub test_bpc: Option<f64>,
}

#[derive(Debug)]
pub struct Retriever {
    /// From [h; 1] to a key and the ridge readout's scores.
    pub map: Arc<Dense>,
    temperature: f64,
    index: Index,
    mixer: Mixer,
}

/// Refuses, before any work, a text whose states would not fit.
pub(super) fn check_memory(settings: &ReservoirSettings, characters: usize) -> Result<()> {
    let needed = (characters as u64 * BYTES_A_CHARACTER as u64).div_ceil(1_000_000) as usize;
    if !settings.measure.contains(&Measure::Retrieval)
        || needed <= settings.logistic.memory as usize
    {
        return Ok(());
    }
    let [characters, needed, allowed] =
        [characters, needed, settings.logistic.memory as usize].map(grouped);
    Err(Error::Input(format!(
        "retrieval from {characters} training characters needs {needed} MB, and memory is {allowed}: \
         raise memory, or lower train-chars"
    )))
}

pub(super) async fn measure(
    runner: &Runner<'_>,
    text: Splits<'_>,
    ridge: &Prediction,
    seed: u32,
) -> Result<Retrieval> {
    let (units, temperature, pause) =
        (runner.weights.units(), ridge.temperature, &|| runner.host.pause());
    let job = Job::States { map: key_map(seed, units, None).into(), temperature };
    let stored = runner.sum(text.train, 0..text.train.len() - 1, job).await?;
    runner.host.progress("indexing the states", 0.0);
    let index = Index::new(stored, pause).await?;

    let map = Arc::new(key_map(seed, units, Some(&ridge.readout)));
    let job = Job::States { map: map.clone(), temperature };
    let asked: States = runner.sum(text.valid, 0..STRETCH.min(text.valid.len() - 1), job).await?;
    let stride = asked.keys.len().div_ceil(TUNING_CHARACTERS);
    let evidence =
        |place, shells: &_| Evidence::new(shells, asked.next[place], asked.chances[place]);
    let mixer = Mixer::fit(&index.search(&asked.keys, stride, pause, evidence).await?);
    drop(asked);

    let retriever = Arc::new(Retriever { map, temperature, index, mixer });
    let valid_bpc = retriever.bpc(runner, text.valid).await?;
    let test_bpc =
        if text.test.len() > 1 { Some(retriever.bpc(runner, text.test).await?) } else { None };
    Ok(Retrieval { retriever, valid_bpc, test_bpc })
}

impl Retriever {
    /// Bits per character of all but the first of two symbols or more.
    pub(super) async fn bpc(&self, runner: &Runner<'_>, text: &[u8]) -> Result<f64> {
        let (scored, mut bits) = (text.len() - 1, 0.0);
        for start in (0..scored).step_by(STRETCH) {
            let job = Job::States { map: self.map.clone(), temperature: self.temperature };
            let asked: States = runner.sum(text, start..scored.min(start + STRETCH), job).await?;
            runner.host.progress("looking up states", start as f64 / scored as f64);
            let surprise = |place: usize, shells: &_| {
                let evidence = Evidence::new(shells, asked.next[place], asked.chances[place]);
                -libm::log2(self.mixer.probability(&evidence))
            };
            let pause = &|| runner.host.pause();
            bits += self.index.search(&asked.keys, 1, pause, surprise).await?.iter().sum::<f64>();
        }
        Ok((bits / scored as f64).max(0.0))
    }

    /// Of the next symbol, from the map's output in the first lane.
    pub fn probabilities(&self, mapped: &[Lanes]) -> Vec<f64> {
        let scores: [f32; SYMBOLS] = std::array::from_fn(|row| mapped[KEY_WIDTH + row].0[0]);
        let shells = self.index.around(&std::array::from_fn(|row| mapped[row].0[0]));
        let priors = (0..).zip(probabilities(&scores, self.temperature));
        priors
            .map(|(symbol, prior)| {
                self.mixer.probability(&Evidence::new(&shells, symbol, prior as f32))
            })
            .collect()
    }
}
