//! The n-gram experiment.

use web_time::Instant;

use super::{Model, Report, Trained};
use crate::{
    Result,
    baseline::ngram::{ALPHAS, Counts, Ngram},
    corpus::Corpus,
    settings::{NgramSettings, Settings, Smoothing},
};

pub fn run(settings: &NgramSettings, corpus: &Corpus) -> Result<Trained> {
    let start = Instant::now();
    settings.validate()?;
    corpus.check_identity(&settings.text)?;
    let (text, order) = (corpus.splits(settings.text.budget()), settings.order as usize);

    let adds_alpha = settings.smoothing == Smoothing::AddAlpha;
    let strength = if adds_alpha { settings.alpha } else { settings.discount };
    let mut model =
        Ngram::new(Counts::of_text(text.train, order), order, settings.smoothing, strength);
    let valid_bpc;
    if strength == 0.0 {
        let tried = ALPHAS.into_iter().zip(model.bpc(text.valid, ALPHAS));
        (model.strength, valid_bpc) =
            tried.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are five");
    } else {
        [valid_bpc] = model.bpc(text.valid, [strength]);
    }

    let mut report = Report::new(settings).on_text(corpus, &settings.text);
    report.metric("valid_bpc", valid_bpc);
    if text.test.len() >= order {
        report.metric("test_bpc", model.bpc(text.test, [model.strength])[0]);
    }
    report.metric("parameters", model.grams());
    if adds_alpha {
        report.metric("alpha", model.strength);
    }
    Ok(Trained::new(report, text, start, Some(Model::Ngram(model))))
}
