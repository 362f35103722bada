//! The scoreboard: every kind of model on one text, at matched sizes.
//!
//! Each entry is an experiment of its own, so the page can give them to several workers. An entry's
//! report has the scoreboard's settings and figures that begin with its id, so reports merge by name.

use serde::Serialize;

use super::{
    Host, Model, Report, Trained, ngram,
    reservoir::{self, Quality},
    transformer,
};
use crate::{
    Result,
    baseline::transformer::Shape,
    corpus::{Corpus, SYMBOLS},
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

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    Ngram,
    Ridge,
    Logistic,
    Transformer,
    Retrieval,
}

/// One model on the scoreboard.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Entry {
    pub id: String,
    pub label: String,
    pub family: Family,
    /// Of the reservoir that it is, or is matched to.
    pub units: Option<u32>,
    /// The trainable ones. An n-gram model only counts, and retrieval stores the text's states.
    pub parameters: Option<usize>,
    /// The same model as an experiment of its own.
    pub link: String,
    #[serde(skip)]
    recipe: Recipe,
}

#[derive(Debug, Clone)]
enum Recipe {
    Ngram(NgramSettings),
    Reservoir(ReservoirSettings),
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

/// Trains every entry in turn, and shows `finished` each one's report.
pub async fn run(
    host: &dyn Host,
    settings: &ScoreboardSettings,
    corpus: &Corpus,
    finished: impl Fn(&Entry, &Report),
) -> Result<Report> {
    settings.validate()?;
    let mut whole = Report::new(settings).on_text(corpus, &settings.text);
    for entry in entries(settings) {
        let part = entry.train(host, settings, corpus).await?.report;
        finished(&entry, &part);
        whole.seconds += part.seconds;
        whole.absorb("", part);
    }
    Ok(whole)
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
            recipe: Recipe::Reservoir(own),
        }
    }

    /// It has no size to be matched at, so it stands with the n-grams.
    fn retrieval(board: &ScoreboardSettings) -> Self {
        let own = reservoir_settings(board, Measure::Retrieval, board.units);
        Self {
            id: "retrieval".into(),
            label: "Retrieval (our design)".into(),
            family: Family::Retrieval,
            units: None,
            parameters: None,
            link: own.link().to_string(),
            recipe: Recipe::Reservoir(own),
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

    /// `board` is the settings that the entry was made from.
    pub async fn train(
        &self,
        host: &dyn Host,
        board: &ScoreboardSettings,
        corpus: &Corpus,
    ) -> Result<Trained> {
        let (Trained { report: own, model }, prefix) = match &self.recipe {
            Recipe::Ngram(settings) => (ngram::run(settings, corpus)?, ""),
            Recipe::Transformer(settings) => {
                let training = transformer::begin(settings, corpus)?;
                (transformer::train(host, training, corpus, |_| ()).await?, "")
            }
            Recipe::Reservoir(settings) => {
                let outcome =
                    reservoir::run(host, settings, corpus, Quality::Settled, None).await?;
                let predictor = outcome.findings.predictor(settings.measure[0]);
                let model = predictor.map(|predictor| match outcome.findings.retrieval {
                    Some(Ok(found)) => Model::Retrieval(predictor, found.retriever),
                    _ => Model::Reservoir(predictor),
                });
                let prefix = match self.family {
                    Family::Ridge => "ridge_",
                    Family::Retrieval => "retrieval_",
                    _ => "logistic_",
                };
                (Trained { report: outcome.report, model }, prefix)
            }
        };

        let mut report = Report::new(board).on_text(corpus, &board.text);
        let renamed = |name| (format!("{}_{name}", self.id), format!("{prefix}{name}"));
        for (name, own_name) in ["valid_bpc", "test_bpc", "status"].map(renamed) {
            own.metrics.get(&own_name).inspect(|value| report.metric(&name, value));
        }
        for (name, own_name) in ["step", "train_bpc", "valid_bpc"].map(renamed) {
            own.series.get(&own_name).inspect(|values| report.series(&name, values));
        }
        self.parameters.inspect(|count| report.metric(&renamed("parameters").0, count));
        report.seconds = own.seconds;
        // A reservoir's other notes would say again what the n-grams' say of the text.
        let is_reservoir = matches!(self.recipe, Recipe::Reservoir(_));
        report.notes = own.notes;
        report.notes.retain(|note| !is_reservoir || note.topic == "logistic");
        Ok(Trained { report, model })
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
