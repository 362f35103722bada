//! Finds the texts and tables that settings name.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    read::{self, STANDARD_INPUT},
    text8,
};
use crate::{
    Control, Error, Result,
    io::{
        Opened, Sources,
        corpus::{Corpus, SPLIT_FILES},
    },
    memory,
};

/// Inputs by their paths, with `-` for standard input. A text may also be `sample`, `text8`, or a
/// folder of train.txt, valid.txt and test.txt. Each text is read only once.
#[derive(Debug, Default)]
pub struct Files {
    texts: RefCell<HashMap<String, Arc<Corpus>>>,
}

impl Files {
    /// The file that an input's name stands for, or the folder's three.
    pub(crate) fn paths(name: &str) -> Vec<PathBuf> {
        let path = Path::new(name);
        if path.is_dir() {
            SPLIT_FILES.map(|file| path.join(file)).into()
        } else {
            vec![path.into()]
        }
    }
}

impl Sources for Files {
    fn corpus(&self, name: &str, control: &dyn Control) -> Result<Arc<Corpus>> {
        if let Some(known) = self.texts.borrow().get(name) {
            return Ok(known.clone());
        }
        let corpus = Arc::new(match name {
            Corpus::SAMPLE => Corpus::sample(),
            Corpus::TEXT8 => text8::load(control)?,
            _ => read_corpus(name)?,
        });
        self.texts.borrow_mut().insert(name.into(), corpus.clone());
        Ok(corpus)
    }

    fn open(&self, name: &str) -> Result<Opened<'_>> {
        read::open(Path::new(name)).map_err(|error| Error::Input(error.to_string()))
    }
}

fn read_corpus(name: &str) -> Result<Corpus> {
    if name != STANDARD_INPUT && !Path::new(name).exists() {
        let hint = match name {
            "moby-dick" => "save it from the page's text menu, and pass it with --corpus FILE",
            _ => "pass it with --corpus FILE, or choose sample or text8",
        };
        return Err(Error::Input(format!("the text {name:?} is not here: {hint}")));
    }
    let files = Files::paths(name);
    let size = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
    Corpus::check_size(name, size)?;
    memory::check(2.0 * size as f64, &format!("reading {name:?}"), "use a part of it")?;
    // One byte past the limit, so that a pipe that runs over it is refused and not cut short.
    let read = |file: &PathBuf| read::bytes(file, Corpus::MAX_BYTES + 1);
    match &files.iter().map(read).collect::<Result<Vec<_>>>()?[..] {
        [train, valid, test] => Corpus::from_splits(name, [train, valid, test]),
        whole => Corpus::from_text(name, &whole[0]),
    }
}
