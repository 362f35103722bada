//! Finds the text that `--corpus` names.

use std::path::{Path, PathBuf};

use super::{files, text8};
use crate::{
    Error, Result,
    corpus::{Corpus, SPLIT_FILES},
    error::grouped,
    settings::TextSettings,
};

pub fn load(name: &str) -> Result<Corpus> {
    match name {
        "sample" => return Ok(Corpus::sample()),
        "text8" => return Ok(text8::load()?.0),
        _ if !Path::new(name).exists() => {
            let hint = match name {
                "moby-dick" => "save it from the page's text menu, and pass it with --corpus FILE",
                _ => "pass it with --corpus FILE, or choose sample or text8",
            };
            return Err(Error::Input(format!("the text {name:?} is not here: {hint}")));
        }
        _ => {}
    }
    let files = files_of(name);
    let sizes = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len());
    Corpus::check_size(name, sizes.sum())?;
    // One byte past the limit, so that a pipe that runs over it is refused and not cut short.
    let read = |file: &PathBuf| files::read(file, Corpus::MAX_BYTES + 1);
    match &files.iter().map(read).collect::<Result<Vec<_>>>()?[..] {
        [train, valid, test] => Corpus::from_splits(name, [train, valid, test]),
        whole => Corpus::from_text(name, &whole[0]),
    }
}

/// The papers' budget is not quietly cut to fit a shorter text.
pub fn check_paper_budget(corpus: &Corpus, text: &TextSettings) -> Result<()> {
    let found = corpus.summary(text.budget());
    let found = [found.train_chars, found.valid_chars, found.test_chars];
    if found == text.budget() {
        return Ok(());
    }
    let [found, needed] = [found, text.budget()].map(|n| n.map(grouped).join(" / "));
    Err(Error::Input(format!(
        "preset paper needs {needed} training / validation / test characters, and {} has {found}",
        text.corpus
    )))
}

/// The file, or the folder's three files.
pub fn files_of(name: &str) -> Vec<PathBuf> {
    let path = Path::new(name);
    if path.is_dir() { SPLIT_FILES.map(|file| path.join(file)).into() } else { vec![path.into()] }
}
