//! The models that meet on a scoreboard, each as the settings of its own experiment.

use serde::Serialize;

use crate::{
    baseline::transformer::Shape,
    corpus::SYMBOLS,
    experiment::reservoir::{megabytes_to_store, storable_characters},
    settings::{
        BackendChoice, LogisticSettings, Measure, NgramSettings, ReservoirSettings,
        ScoreboardSettings, Settings, Smoothing, TransformerSettings,
    },
};

/// The papers' ladder, then a well-smoothed model that they leave out.
const FENCES: [(Smoothing, u32); 6] = [
    (Smoothing::AddAlpha, 1),
    (Smoothing::AddAlpha, 2),
    (Smoothing::AddAlpha, 3),
    (Smoothing::AddAlpha, 4),
    (Smoothing::AddAlpha, 5),
    (Smoothing::KneserNey, 7),
];
/// A transformer's curve has at least this many points.
const VALIDATIONS: u32 = 12;
/// In the page, three logistic fits may run at once.
const PAGE_MEGABYTES: u32 = 500;

/// A kind of model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// Counts of letters.
    Ngram,
    /// A reservoir with a ridge readout.
    Ridge,
    /// A reservoir with a trained readout.
    Logistic,
    /// A transformer of the size of such a readout.
    Transformer,
    /// A reservoir that looks up stored states.
    Retrieval,
}

impl Family {
    pub(super) fn learns_by_steps(self) -> bool {
        matches!(self, Self::Logistic | Self::Transformer)
    }
}

/// One model on the scoreboard.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Entry {
    /// What the names of its metrics begin with.
    pub id: String,
    /// As a person reads it.
    pub label: String,
    /// Its kind.
    pub family: Family,
    /// Of the reservoir that it is, or is matched to.
    pub units: Option<u32>,
    /// The trainable ones. An n-gram model only counts, and retrieval stores the text's states.
    pub parameters: Option<usize>,
    /// The same model as an experiment of its own.
    pub link: String,
    #[serde(skip)]
    pub(super) recipe: Recipe,
}

#[derive(Debug, Clone)]
pub(super) enum Recipe {
    Ngram(NgramSettings),
    Reservoir(ReservoirSettings, Measure),
    Transformer(TransformerSettings),
}

/// The n-grams and retrieval, then the three families at each size from the smallest up.
pub fn entries(settings: &ScoreboardSettings) -> Vec<Entry> {
    let fences = FENCES.map(|(smoothing, order)| Entry::ngram(settings, smoothing, order));
    let sized = [4, 2, 1].map(|divisor| settings.units / divisor).map(|units| {
        [
            Entry::reservoir(settings, Measure::Ridge, units),
            Entry::reservoir(settings, Measure::Logistic, units),
            Entry::transformer(settings, units),
        ]
    });
    [&fences[..], &[Entry::retrieval(settings)], sized.as_flattened()].concat()
}

impl Entry {
    fn ngram(board: &ScoreboardSettings, smoothing: Smoothing, order: u32) -> Self {
        let own =
            NgramSettings { order, smoothing, text: board.text.clone(), ..Default::default() };
        let (id, label) = match smoothing {
            Smoothing::AddAlpha => (format!("add_alpha_{order}"), format!("{order}-gram")),
            Smoothing::KneserNey => {
                (format!("kneser_ney_{order}"), format!("Kneser-Ney {order}-gram"))
            }
        };
        let (link, recipe) = (own.link().to_string(), Recipe::Ngram(own));
        Self { id, label, family: Family::Ngram, units: None, parameters: None, link, recipe }
    }

    fn reservoir(board: &ScoreboardSettings, readout: Measure, units: u32) -> Self {
        let mut own = reservoir_settings(board, readout, units);
        let (family, name, title) = if readout == Measure::Logistic {
            let LogisticSettings { whitening, batch, epochs, memory, .. } = &mut own.logistic;
            (*whitening, *batch, *epochs) = (board.whitening, board.readout_batch, board.epochs);
            if cfg!(target_family = "wasm") {
                *memory = PAGE_MEGABYTES;
            }
            (Family::Logistic, "logistic", "Logistic")
        } else {
            (Family::Ridge, "ridge", "Ridge")
        };
        Self {
            id: format!("{name}_{units}"),
            label: format!("{title} readout, {units} units"),
            family,
            units: Some(units),
            parameters: Some(SYMBOLS * (units as usize + 1)),
            link: own.link().to_string(),
            recipe: Recipe::Reservoir(own, readout),
        }
    }

    /// It has no size to be matched at, so it stands with the n-grams.
    fn retrieval(board: &ScoreboardSettings) -> Self {
        let mut own = reservoir_settings(board, Measure::Retrieval, board.units);
        // The scoreboard has no setting for memory, so its text decides, as far as is allowed.
        let (text, memory) = (&mut own.text, &mut own.logistic.memory);
        text.train_chars =
            text.train_chars.min(storable_characters(LogisticSettings::MAX_MEGABYTES));
        *memory = megabytes_to_store(text.train_chars as usize).max(*memory);
        Self {
            id: "retrieval".into(),
            label: "Retrieval (our design)".into(),
            family: Family::Retrieval,
            units: None,
            parameters: None,
            link: own.link().to_string(),
            recipe: Recipe::Reservoir(own, Measure::Retrieval),
        }
    }

    fn transformer(board: &ScoreboardSettings, units: u32) -> Self {
        let ScoreboardSettings { steps, context, batch, learning_rate, seed, .. } = *board;
        let mut own = TransformerSettings {
            match_units: units,
            context,
            steps,
            batch,
            learning_rate,
            seed,
            text: board.text.clone(),
            ..Default::default()
        };
        own.validate_every = own.validate_every.min(steps.div_ceil(VALIDATIONS));
        let shape = Shape::of(&own);
        Self {
            id: format!("transformer_{units}"),
            label: format!("Transformer, width {}", shape.width),
            family: Family::Transformer,
            units: Some(units),
            parameters: Some(shape.parameters()),
            link: own.link().to_string(),
            recipe: Recipe::Transformer(own),
        }
    }
}

fn reservoir_settings(
    board: &ScoreboardSettings,
    readout: Measure,
    units: u32,
) -> ReservoirSettings {
    ReservoirSettings {
        units,
        seed: board.seed,
        measure: vec![readout],
        backend: BackendChoice::Cpu,
        text: board.text.clone(),
        ..Default::default()
    }
}
