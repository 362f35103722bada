//! Reservoir plus retrieval, as one of a reservoir's measurements and as a model.

use std::sync::Arc;

use super::{Predictor, Ridge, runner::Runner};
use crate::{
    Error, Result,
    corpus::{SYMBOLS, Splits},
    error::measured,
    experiment::Scores,
    math::{dense::Dense, simd::Lanes},
    readout::{
        prediction::probabilities,
        retrieval::{Evidence, Index, KEY_WIDTH, Key, Mixer, States, key_map},
        task::Job,
    },
    wording::grouped,
};

/// The mixer's weights are chosen on about this many validation characters.
const TUNING_CHARACTERS: usize = 40_000;
/// Characters that are looked up at a time, which bounds their memory.
const STRETCH: usize = 1 << 19;
/// A key is held twice while the index is built, and a growing list has room to spare.
const BYTES_A_CHARACTER: usize = 3 * size_of::<Key>();

/// Prediction of the next character from what followed the nearest stored states.
#[derive(Debug, Clone)]
pub struct Retrieval {
    /// How well it predicts.
    pub scores: Scores,
    /// Unless the ridge readout under it could not be fitted.
    pub(super) retriever: Option<Arc<Retriever>>,
}

#[derive(Debug)]
pub(crate) struct Retriever {
    /// From [h; 1] to a key and the ridge readout's scores.
    pub map: Arc<Dense>,
    temperature: f64,
    index: Index,
    mixer: Mixer,
}

/// What the states of a training text take.
pub(crate) fn megabytes_to_store(characters: usize) -> u32 {
    (characters as u64 * BYTES_A_CHARACTER as u64).div_ceil(1_000_000) as u32
}

/// The longest training text whose states fit.
pub(crate) fn storable_characters(megabytes: u32) -> u32 {
    (u64::from(megabytes) * 1_000_000 / BYTES_A_CHARACTER as u64).try_into().unwrap_or(u32::MAX)
}

/// Refuses a text whose states would not fit the `memory` setting.
pub(super) fn check_budget(characters: usize, megabytes: u32) -> Result<()> {
    let needed = megabytes_to_store(characters);
    if needed <= megabytes {
        return Ok(());
    }
    let [characters, needed, allowed] =
        [characters, needed as usize, megabytes as usize].map(grouped);
    Err(Error::Input(format!(
        "retrieval from {characters} training characters needs {needed} MB, and memory is {allowed}: \
         raise memory, or lower train-chars"
    )))
}

impl Retrieval {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        text: Splits<'_>,
        ridge: &Ridge,
        seed: u32,
    ) -> Result<Self> {
        let mut retriever = None;
        let score = async {
            let built = Retriever::new(runner, text, &ridge.predictor.clone()?, seed).await?;
            let built = retriever.insert(Arc::new(built));
            runner.score(text, async |text| built.bpc(runner, text).await).await
        };
        let bpc = measured(score.await)?;
        Ok(Self { scores: Scores::new("Retrieval", bpc, None), retriever })
    }
}

impl Retriever {
    async fn new(
        runner: &Runner<'_>,
        text: Splits<'_>,
        ridge: &Predictor,
        seed: u32,
    ) -> Result<Self> {
        let (units, temperature, control) =
            (runner.weights.units(), ridge.temperature, runner.context.control);
        let job = Job::States { map: key_map(seed, units, None).into(), temperature };
        let stored = runner.sum(text.train, 0..text.train.len() - 1, job).await?;
        let index = Index::new(stored, control).await?;

        let map = Arc::new(key_map(seed, units, Some(&ridge.readout)));
        let job = Job::States { map: map.clone(), temperature };
        let asked: States =
            runner.sum(text.valid, 0..STRETCH.min(text.valid.len() - 1), job).await?;
        let stride = asked.keys.len().div_ceil(TUNING_CHARACTERS);
        let evidence =
            |place, shells: &_| Evidence::new(shells, asked.next[place], asked.chances[place]);
        let sample = index.search(&asked.keys, stride, control, evidence).await?;
        control.progress("weighing the neighbours", 0.0);
        Ok(Self { map, temperature, index, mixer: Mixer::fit(&sample) })
    }

    /// Bits per character of all but the first of two symbols or more.
    pub(crate) async fn bpc(&self, runner: &Runner<'_>, text: &[u8]) -> Result<f64> {
        let (scored, mut bits) = (text.len() - 1, 0.0);
        for start in (0..scored).step_by(STRETCH) {
            let job = Job::States { map: self.map.clone(), temperature: self.temperature };
            let asked: States = runner.sum(text, start..scored.min(start + STRETCH), job).await?;
            let surprise = |place: usize, shells: &_| {
                let evidence = Evidence::new(shells, asked.next[place], asked.chances[place]);
                -libm::log2(self.mixer.probability(&evidence))
            };
            let surprises = self.index.search(&asked.keys, 1, runner.context.control, surprise);
            bits += surprises.await?.iter().sum::<f64>();
        }
        Ok((bits / scored as f64).max(0.0))
    }

    /// Of the next symbol, from the map's output in the first lane.
    pub(crate) fn probabilities(&self, mapped: &[Lanes]) -> Vec<f64> {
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
