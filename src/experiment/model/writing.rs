//! A model goes on with a prompt.

use fearless_simd::{Level, dispatch};
use serde::Serialize;

use super::trained::{Kind, Model, check_finite};
use crate::{
    Result,
    baseline::ngram::History,
    corpus::{Cleaned, SYMBOLS, spell},
    experiment::reservoir::Predictor,
    math::{
        dense::Dense,
        random::Stream,
        simd::{LANES, Lanes},
        statistics::mean,
    },
    readout::prediction::probabilities,
    reservoir::{Weights, cpu::State},
    settings::{Settings, WritingSettings},
};

/// Read by a reservoir before a prompt: its readout was never shown the states just after h = 0.
const LEAD_IN: &str = "these words only settle the state before the text begins";

/// What a model makes of a prompt.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Writing {
    /// The prompt in the 27 symbols.
    pub prompt: String,
    /// For each of its characters, −log₂ of the probability that the model gave it.
    pub surprise_bits: Vec<f64>,
    /// Their mean, if there are any.
    pub prompt_bpc: Option<f64>,
    /// What the model wrote after it.
    pub continuation: String,
}

impl Model {
    /// Reads a prompt as the start of a word, and goes on with it.
    pub fn write(&self, prompt: &str, settings: &WritingSettings) -> Result<Writing> {
        settings.validate()?;
        let mut cleaned = Cleaned::new(prompt.trim_start());
        if prompt.ends_with(|last: char| last.is_whitespace() || last.is_ascii_punctuation()) {
            cleaned.end_word();
        }
        let mut read = self.reader();
        let mut next = read(0);
        let mut surprise_bits = Vec::with_capacity(cleaned.symbols.len());
        for &symbol in &cleaned.symbols {
            surprise_bits
                .push(0.0 - libm::log2(next[usize::from(symbol)].clamp(f64::MIN_POSITIVE, 1.0)));
            next = read(symbol);
        }

        let mut stream = Stream::new(settings.seed, "writing");
        let mut written = Vec::with_capacity(settings.length as usize);
        for _ in 0..settings.length {
            let symbol = draw(&next, settings.temperature, stream.unit());
            written.push(symbol);
            next = read(symbol);
        }
        let prompt_bpc = mean(surprise_bits.iter().copied());
        check_finite(prompt_bpc.unwrap_or(0.0) + next.iter().sum::<f64>())?;
        Ok(Writing {
            prompt: spell(&cleaned.symbols),
            prompt_bpc,
            surprise_bits,
            continuation: spell(&written),
        })
    }

    /// A function that takes one symbol after another, and gives the probabilities of the next.
    fn reader(&self) -> Box<dyn FnMut(u8) -> Vec<f64> + '_> {
        match &self.0 {
            Kind::Ngram(model) => {
                let mut history = History::default();
                Box::new(move |symbol| {
                    model.read(&mut history, symbol);
                    (0..SYMBOLS as u8).map(|next| model.probability(&history, next)).collect()
                })
            }
            Kind::Transformer(model) => {
                let mut text = Vec::new();
                Box::new(move |symbol| {
                    text.push(symbol);
                    probabilities(&model.logits_after(&text), 1.0)
                })
            }
            Kind::Reservoir(Predictor { weights, readout, temperature, .. }) => {
                let mut read = mapped_reader(weights, readout);
                Box::new(move |symbol| {
                    let scores = Vec::from_iter(read(symbol).iter().map(|lanes| lanes.0[0]));
                    probabilities(&scores, *temperature)
                })
            }
            Kind::Retrieval(Predictor { weights, .. }, retriever) => {
                let mut read = mapped_reader(weights, &retriever.map);
                Box::new(move |symbol| retriever.probabilities(&read(symbol)))
            }
        }
    }
}

/// A function that takes one symbol after another, and gives `map` of the reservoir's state.
fn mapped_reader<'a>(weights: &'a Weights, map: &'a Dense) -> impl FnMut(u8) -> Vec<Lanes> + 'a {
    let mut state = State::new(weights);
    Cleaned::new(LEAD_IN).symbols.iter().for_each(|&symbol| state.read([symbol; LANES]));
    move |symbol| {
        state.read([symbol; LANES]);
        let mut mapped = Lanes::zeros(map.rows());
        dispatch!(Level::new(), simd => map.apply(simd, state.features(), &mut mapped));
        mapped
    }
}

/// The symbol at `place`, from 0 to 1, among the probabilities raised to the power 1/temperature.
fn draw(probabilities: &[f64], temperature: f64, place: f64) -> u8 {
    let top = probabilities.iter().copied().fold(0.0, f64::max);
    let odds = probabilities.iter().map(|share| libm::pow(share / top, temperature.recip()));
    let mut left = place * odds.clone().sum::<f64>();
    let passed = odds.take(SYMBOLS - 1).take_while(|odds| {
        left -= odds;
        left >= 0.0
    });
    passed.count() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temperature_sharpens_the_draw() {
        let mut shares = [0.0; SYMBOLS];
        (shares[1], shares[20]) = (0.25, 0.75);
        let drawn =
            |temperature, places: [f64; 2]| places.map(|place| draw(&shares, temperature, place));
        assert_eq!(drawn(1.0, [0.24, 0.26]), [1, 20]);
        assert_eq!(drawn(0.5, [0.09, 0.11]), [1, 20]);
        assert_eq!(drawn(0.0, [0.0, 0.999]), [20, 20]);
    }
}
