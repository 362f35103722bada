//! The n-gram experiment.

use super::{Context, Experiment, Model, Outcome, Scores, Sheet};
use crate::{
    Result,
    baseline::ngram::{self, ALPHAS, Counts},
    corpus::Corpus,
    io::Archive,
    memory,
    settings::{NgramSettings, Smoothing},
    wording::grouped,
};

/// Counts a text's n-grams, and measures how well they predict.
#[derive(Debug)]
pub struct Ngram;

/// What an n-gram model made of a text.
#[derive(Debug)]
pub struct Findings {
    /// How well it predicts.
    pub scores: Scores,
    /// How many different n-grams the training text has.
    pub grams: usize,
    /// The α that add-α smoothing used.
    pub alpha: Option<f64>,
    /// The model itself.
    pub model: Model,
}

impl Experiment for Ngram {
    type Settings = NgramSettings;
    type Input = Corpus;
    type Outcome = Findings;
    const ABOUT: &'static str = "Count a text's n-grams, and measure how well they predict";
    const SAVES: bool = true;

    async fn run(
        settings: &NgramSettings,
        corpus: &Corpus,
        context: Context<'_>,
    ) -> Result<Findings> {
        let (text, order) = (corpus.splits(settings.text.budget()), settings.order as usize);
        let control = context.control;
        let counts = Counts::of_text(text.train, order, control).await?;
        let bytes = ngram::Ngram::peak_bytes(&counts, order);
        memory::check(bytes, &format!("a model of order {order}"), "lower order or train-chars")?;

        control.progress("building the model", 0.0);
        let adds_alpha = settings.smoothing == Smoothing::AddAlpha;
        let strength = if adds_alpha { settings.alpha } else { settings.discount };
        let mut model = ngram::Ngram::new(counts, order, settings.smoothing, strength);
        let valid;
        if strength == 0.0 {
            let tried = ALPHAS.into_iter().zip(model.bpc(text.valid, ALPHAS, control).await?);
            (model.strength, valid) =
                tried.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are five");
        } else {
            [valid] = model.bpc(text.valid, [strength], control).await?;
        }
        let mut test = None;
        if text.test.len() >= order {
            test = Some(model.bpc(text.test, [model.strength], control).await?[0]);
        }
        Ok(Findings {
            scores: Scores::new("", Ok((valid, test)), None),
            grams: model.grams(),
            alpha: adds_alpha.then_some(model.strength),
            model: Model::ngram(model),
        })
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        self.scores.show("", sheet);
        sheet.fact("parameters", self.grams);
        sheet.line("Counted", format!("{} different n-grams", grouped(self.grams)));
        if let Some(alpha) = self.alpha {
            sheet.fact("alpha", alpha);
            sheet.line("α", alpha.to_string());
        }
    }

    fn save(&self, archive: &mut Archive) {
        self.model.add_to(archive);
    }
}
