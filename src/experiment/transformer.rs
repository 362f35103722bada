//! The transformer experiment. It is in two parts, so that a checkpoint can be restored between them.

use web_time::Instant;

use super::{Host, Model, Report, Trained};
use crate::{
    Error, Result,
    baseline::transformer::Training,
    corpus::{Corpus, SYMBOLS},
    error::grouped,
    settings::{Settings, TransformerSettings},
};

/// A matched count that is further off than this share is pointed out.
const CLOSE_MATCH: f64 = 0.1;

/// Checks the settings against the text, and draws the first weights.
pub fn begin(settings: &TransformerSettings, corpus: &Corpus) -> Result<Training> {
    settings.validate()?;
    corpus.check_identity(&settings.text)?;
    let found = corpus.splits(settings.text.budget()).train.len();
    if found <= settings.context as usize {
        return Err(Error::Input(format!(
            "context {} needs at least {} training characters, and there are {found}: use more \
             text or a shorter context",
            settings.context,
            settings.context + 1,
        )));
    }
    Ok(Training::new(settings))
}

/// Trains to the end, calling `after_step` each time there is something new to checkpoint.
pub async fn train(
    host: &dyn Host,
    mut training: Training,
    corpus: &Corpus,
    mut after_step: impl FnMut(&Training),
) -> Result<Trained> {
    let start = Instant::now();
    let mut settings = training.settings().clone();
    let (text, first_step) = (corpus.splits(settings.text.budget()), training.curve.steps);
    while !training.is_over() {
        host.pause().await?;
        let points = training.curve.points.len();
        training.step(text);
        training.curve.points[points..].iter().for_each(|&point| host.validated(point));
        let done = training.curve.steps - first_step;
        host.progress("training", f64::from(done) / f64::from(settings.steps - first_step));
        after_step(&training);
    }

    let (model, curve) = training.finish();
    let (verdict, shape) = (curve.verdict(), model.network.shape);
    settings.width = shape.width as u32;
    let mut report = Report::new(&settings).on_text(corpus, &settings.text);
    report.metric_or("valid_bpc", "status", verdict.as_ref().map(|best| best.valid_bpc));
    if text.test.len() > 1 {
        report.metric("test_bpc", verdict.is_ok().then(|| model.bpc(text.test)));
    }
    report.metric("parameters", shape.parameters());
    report.curve("", &curve);
    if settings.match_units > 0 {
        let readout = SYMBOLS * (settings.match_units as usize + 1);
        report.metric("readout_parameters", readout);
        if shape.parameters().abs_diff(readout) as f64 > CLOSE_MATCH * readout as f64 {
            let [own, readout] = [shape.parameters(), readout].map(grouped);
            let text = format!(
                "No width is a close match for a readout of {readout} parameters: the nearest has {own}."
            );
            report.note("transformer", text);
        }
    }
    if first_step > 0 {
        let step = grouped(first_step as usize);
        report.note(
            "time",
            format!("This run went on from a checkpoint: its time is from step {step}."),
        );
    }
    Ok(Trained::new(report, text, start, verdict.ok().map(|_| Model::Transformer(model.into()))))
}
