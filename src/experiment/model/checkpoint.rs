//! A transformer in the middle of its training, as named tensors and back.

use serde::Deserialize;
use serde_json::json;

use super::tensors;
use crate::{
    Error, Result,
    baseline::transformer::Training,
    corpus::Corpus,
    io::Archive,
    nn::Curve,
    settings::{Link, Settings, TransformerSettings},
};

/// The lists beside the model's own tensors, which are the best so far.
const LISTS: [&str; 3] = ["training.parameters", "training.means", "training.squares"];

/// What tells one run from another. The text is known by its hash, wherever it lies.
pub(crate) fn identity(settings: &TransformerSettings, corpus: &Corpus) -> Link {
    let mut run = settings.clone();
    (run.text.corpus, run.text.corpus_hash) = (String::new(), corpus.hash().into());
    run.link()
}

pub(crate) fn of(training: &Training, run: &Link) -> Archive {
    let mut archive = Archive::new(run.clone());
    archive.curve = json!(training.curve);
    tensors::add_parameters(&mut archive, &training.model.network, &training.best);
    let [means, squares] = training.adam.moments();
    for (name, list) in LISTS.into_iter().zip([&training.model.parameters, means, squares]) {
        archive.add(name, &[list.len()], list);
    }
    archive
}

pub(crate) fn restore(training: &mut Training, run: &Link, archive: &Archive) -> Result<()> {
    let curve = Curve::deserialize(&archive.curve);
    let curve =
        curve.map_err(|_| Error::Input("it is a finished model, not a checkpoint".into()))?;
    if let Some(((name, kept), (_, now))) =
        archive.link.pairs.iter().zip(&run.pairs).find(|(a, b)| a != b)
    {
        return Err(Error::Input(format!(
            "it is the checkpoint of another run, whose {name} is {kept:?} and not {now:?}"
        )));
    }
    let [parameters, means, squares] =
        LISTS.map(|name| archive.get::<f32>(name, &[training.best.len()]));
    training.best.copy_from_slice(&tensors::transformer(archive)?.parameters);
    training.model.parameters.copy_from_slice(&parameters?);
    training.adam.resume([&means?, &squares?], curve.steps);
    training.curve = curve;
    Ok(())
}
