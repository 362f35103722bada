//! Trains the entries, and sets their figures side by side.

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::entry::{Entry, Recipe, entries};
use crate::{
    Control, Result,
    corpus::Corpus,
    experiment::{
        Context, Experiment, Model, Outcome, Scores, Sheet,
        definition::check,
        ngram::Ngram,
        reservoir::{Drive, Reservoir},
        scores::record_points,
        transformer::Transformer,
    },
    figure::Note,
    nn::Point,
    settings::{ReservoirSettings, ScoreboardSettings},
    wording::grouped,
};

/// Compares n-grams, reservoirs and transformers of matched size.
#[derive(Debug)]
pub struct Scoreboard;

/// How every entry did.
#[derive(Debug, Clone)]
pub struct Findings {
    /// In the order of [`entries`].
    pub standings: Vec<(Entry, Standing)>,
}

/// How one entry did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Standing {
    /// How well it predicts.
    pub scores: Scores,
    /// Its learning curve, if it learns by steps.
    pub curve: Vec<Point>,
    /// How long it took.
    pub seconds: f64,
}

impl Experiment for Scoreboard {
    type Settings = ScoreboardSettings;
    type Input = Corpus;
    type Outcome = Findings;
    const ABOUT: &'static str = "Compare n-grams, reservoirs and transformers of matched size";

    /// An entry that would be refused must not stop the run half-way.
    fn check(settings: &ScoreboardSettings, corpus: &Corpus, context: Context) -> Result<()> {
        entries(settings).iter().try_for_each(|entry| entry.check(corpus, context))
    }

    async fn run(
        settings: &ScoreboardSettings,
        corpus: &Corpus,
        context: Context<'_>,
    ) -> Result<Findings> {
        let (entries, mut standings) = (entries(settings), Vec::new());
        for (number, entry) in (1..).zip(&entries) {
            let turn = Turn {
                whole: context.control,
                name: format!("model {number} of {}", entries.len()),
            };
            let (standing, _) =
                entry.train(settings, corpus, Context::new(&turn, context.host)).await?;
            context.control.tell(&format!("{}: {}", entry.label, standing.in_words(entry)));
            standings.push((entry.clone(), standing));
        }
        Ok(Findings { standings })
    }
}

impl Entry {
    fn check(&self, corpus: &Corpus, context: Context) -> Result<()> {
        let checked = match &self.recipe {
            Recipe::Ngram(own) => check::<Ngram>(own, corpus, context),
            Recipe::Reservoir(own, _) => check::<Reservoir>(own, &corpus.clone().into(), context),
            Recipe::Transformer(own) => check::<Transformer>(own, corpus, context),
        };
        checked.map_err(|error| error.within(format_args!("for the entry {:?}, ", self.label)))
    }

    /// Gives its model too, unless it diverged. `board` is the settings that it was made from.
    pub async fn train(
        &self,
        board: &ScoreboardSettings,
        corpus: &Corpus,
        context: Context<'_>,
    ) -> Result<(Standing, Option<Model>)> {
        let start = Instant::now();
        self.check(corpus, context)?;
        let (scores, curve, model) = match &self.recipe {
            Recipe::Ngram(own) => {
                let found = Ngram::run(own, corpus, context).await?;
                (found.scores, Vec::new(), Some(found.model))
            }
            Recipe::Transformer(own) => {
                let found = Transformer::run(own, corpus, context).await?;
                (found.scores, found.learning.points, found.model)
            }
            Recipe::Reservoir(own, readout) => {
                let found = Reservoir::run(own, &corpus.clone().into(), context).await?;
                let mut scores = found.scores(*readout).expect("it was asked for").clone();
                scores.valid.caveats.extend(found.inside.drive.as_ref().and_then(Drive::caveat));
                scores.valid.caveats.extend(shortened(own, board, corpus));
                let model = found.model(*readout);
                (scores, found.logistic.map_or(Vec::new(), |fit| fit.learning.points), model)
            }
        };
        Ok((Standing { scores, curve, seconds: start.elapsed().as_secs_f64() }, model))
    }
}

/// Says so if an entry had less of the text than the others.
fn shortened(own: &ReservoirSettings, board: &ScoreboardSettings, corpus: &Corpus) -> Option<Note> {
    let [own, others] =
        [&own.text, &board.text].map(|text| corpus.splits(text.budget()).train.len());
    let text = format!(
        "It was trained on the first {} characters only, since no more fit in memory here.",
        grouped(own)
    );
    (own < others).then(|| Note::new("text", text))
}

impl Standing {
    fn in_words(&self, entry: &Entry) -> String {
        let Scores { valid, test } = &self.scores;
        let Some(bpc) = valid.number() else { return valid.to_string() };
        let test =
            test.as_ref().and_then(|test| test.number()).map(|test| format!(", {test:.4} on test"));
        let size = entry.parameters.map(|count| format!(", {} parameters", grouped(count)));
        format!("{bpc:.4} bpc{}{}", test.unwrap_or_default(), size.unwrap_or_default())
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        for (entry, standing) in &self.standings {
            sheet.line(&entry.label, standing.in_words(entry));
            sheet.section(&format!("{}_", entry.id), &entry.label, |sheet| {
                standing.scores.record("", sheet);
                entry.parameters.iter().for_each(|&count| sheet.fact("parameters", count));
                if entry.family.learns_by_steps() {
                    record_points(&standing.curve, "", sheet);
                }
            });
        }
    }
}

/// One entry's control. It says whose stage each is, and keeps the entry's own log to itself.
struct Turn<'a> {
    whole: &'a dyn Control,
    name: String,
}

impl Control for Turn<'_> {
    fn check(&self) -> Result<()> {
        self.whole.check()
    }

    fn pause(&self) -> futures::future::LocalBoxFuture<'_, Result<()>> {
        self.whole.pause()
    }

    fn progress(&self, stage: &str, share: f64) {
        self.whole.progress(&format!("{}, {stage}", self.name), share);
    }
}
