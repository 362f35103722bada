//! The transformer experiment.

use super::{Context, Experiment, Learning, Model, Outcome, Scores, Sheet, model::checkpoint};
use crate::{
    Error, Result,
    baseline::transformer::{Shape, Training},
    corpus::{Corpus, SYMBOLS},
    figure::Note,
    io::Archive,
    memory,
    nn::Point,
    settings::TransformerSettings,
    wording::grouped,
};

/// A matched count that is further off than this share is pointed out.
const CLOSE_MATCH: f64 = 0.1;

/// Trains a small transformer, and measures how well it predicts.
#[derive(Debug)]
pub struct Transformer;

/// What a transformer made of a text.
#[derive(Debug)]
pub struct Findings {
    /// How well it predicts, at its best validation.
    pub scores: Scores,
    /// How it got there.
    pub learning: Learning,
    /// Of its residual stream: the one given, or the one that matches a readout.
    pub width: usize,
    /// How many it learns.
    pub parameters: usize,
    /// Those of the readout that it was matched to.
    pub readout_parameters: Option<usize>,
    /// The step of the checkpoint that it went on from, or 0.
    pub first_step: u32,
    /// The model itself, unless it diverged.
    pub model: Option<Model>,
}

impl Experiment for Transformer {
    type Settings = TransformerSettings;
    type Input = Corpus;
    type Outcome = Findings;
    const ABOUT: &'static str = "Train a small transformer, and measure how well it predicts";
    const SAVES: bool = true;
    const RESUMES: bool = true;

    fn check(settings: &TransformerSettings, corpus: &Corpus, context: Context) -> Result<()> {
        let found = corpus.splits(settings.text.budget()).train.len();
        if found <= settings.context as usize {
            return Err(Error::Input(format!(
                "context {} needs at least {} training characters, and there are {found}: use more \
                 text or a shorter context",
                settings.context,
                settings.context + 1,
            )));
        }
        let bytes = Training::peak_bytes(Shape::of(settings), context.host.threads());
        memory::check(bytes, "this transformer", "lower width, layers, context or threads")
    }

    async fn run(
        settings: &TransformerSettings,
        corpus: &Corpus,
        context: Context<'_>,
    ) -> Result<Findings> {
        let Context { control, host, checkpoints } = context;
        let (text, mut training) = (corpus.splits(settings.text.budget()), Training::new(settings));
        let run = checkpoint::identity(settings, corpus);
        if let Some(checkpoints) = checkpoints {
            checkpoints
                .resume(&run, &mut |archive| checkpoint::restore(&mut training, &run, archive))?;
        }
        let first_step = training.curve.steps;
        while !training.is_over() {
            control.progress(
                "training",
                share_done(settings, first_step, training.curve.steps, text.valid.len()),
            );
            control.pause().await?;
            let points = training.curve.points.len();
            training.step(text);
            for &point in &training.curve.points[points..] {
                host.validated(point);
                control.tell(&in_words(point));
            }
            if let Some(checkpoints) = checkpoints.filter(|_| !training.is_over()) {
                checkpoints.keep_if_due(&|| checkpoint::of(&training, &run));
            }
        }

        control.progress("testing", 0.0);
        let (model, curve) = training.finish();
        let test = || (text.test.len() > 1).then(|| model.bpc(text.test));
        let (bpc, shape) =
            (curve.verdict().map(|best| (best.valid_bpc, test())), model.network.shape);
        let readout =
            (settings.match_units > 0).then(|| SYMBOLS * (settings.match_units as usize + 1));
        Ok(Findings {
            model: bpc.is_ok().then(|| Model::transformer(model)),
            scores: Scores::new(
                "",
                bpc,
                readout.and_then(|readout| poor_match(shape.parameters(), readout)),
            ),
            learning: Learning::new(&curve),
            width: shape.width,
            parameters: shape.parameters(),
            readout_parameters: readout,
            first_step,
        })
    }
}

/// The share of the work from `first` on that is done at `step`. A validation reads its text once,
/// and a step reads its batch at about three times the cost.
fn share_done(
    settings: &TransformerSettings,
    first: u32,
    step: u32,
    valid_characters: usize,
) -> f64 {
    let validation = valid_characters as f64 / (3.0 * f64::from(settings.batch * settings.context));
    let work = |step: u32, validations: u32| f64::from(step) + validation * f64::from(validations);
    let [start, now] = [first, step].map(|step| work(step, step / settings.validate_every));
    (now - start) / (work(settings.steps, settings.steps.div_ceil(settings.validate_every)) - start)
}

fn in_words(Point { step, train_bpc, valid_bpc }: Point) -> String {
    let step = grouped(step as usize);
    format!("step {step}: training {train_bpc:.4}, validation {valid_bpc:.4} bits per character")
}

fn poor_match(own: usize, readout: usize) -> Option<Note> {
    (own.abs_diff(readout) as f64 > CLOSE_MATCH * readout as f64).then(|| {
        let [own, readout] = [own, readout].map(grouped);
        let text = format!("No width is a close match for a readout of {readout} parameters: the nearest has {own}.");
        Note::new("transformer", text)
    })
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        sheet.setting("width", self.width);
        self.scores.show("", sheet);
        sheet.fact("parameters", self.parameters);
        sheet.line("Parameters", format!("{} at width {}", grouped(self.parameters), self.width));
        if let Some(readout) = self.readout_parameters {
            sheet.fact("readout_parameters", readout);
            sheet.line("Matched readout", format!("{} parameters", grouped(readout)));
        }
        self.learning.show("", "Curve", sheet);
        if self.first_step > 0 {
            let step = grouped(self.first_step as usize);
            let text = format!("This run went on from a checkpoint: its time is from step {step}.");
            sheet.note(Note::new("time", text));
        }
    }

    fn save(&self, archive: &mut Archive) {
        self.model.iter().for_each(|model| model.add_to(archive));
    }
}
