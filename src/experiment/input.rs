//! The kinds of input that an experiment can read.

use std::sync::Arc;

use super::{Sheet, data::simulated};
use crate::{
    Control, Result,
    corpus::{Corpus, is_repetitive},
    figure::Note,
    io::Sources,
    settings::{TableSettings, TextSettings},
    table::{self, Series},
};

/// Each input's hash, after the name of the setting that holds it.
pub type Hashes = Vec<(&'static str, String)>;

/// What an experiment with the settings `S` reads.
#[allow(async_fn_in_trait, reason = "futures stay on the thread that made them")]
pub trait Input<S> {
    /// Whether the time that it takes to load counts as the run's.
    const IS_TIMED: bool = false;

    /// Finds the input that the settings name, and reads it.
    async fn load(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Arc<Self>>;

    /// The hashes of the files that the settings name, with as little work as that takes. A file is
    /// refused if they were made with another.
    fn hashes(_settings: &S, _sources: &dyn Sources, _control: &dyn Control) -> Result<Hashes> {
        Ok(Vec::new())
    }

    /// Refuses to stand in for the input that the settings were made with.
    fn check(&self, _settings: &S) -> Result<()> {
        Ok(())
    }

    /// Writes down which input it is, and what a reader should know of it.
    fn describe(&self, _settings: &S, _sheet: &mut Sheet) {}
}

impl<S> Input<S> for () {
    async fn load(_: &S, _: &dyn Sources, _: &dyn Control) -> Result<Arc<Self>> {
        Ok(Arc::new(()))
    }
}

impl<S: AsRef<TextSettings>> Input<S> for Corpus {
    async fn load(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Arc<Self>> {
        sources.corpus(&settings.as_ref().corpus, control)
    }

    fn hashes(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Hashes> {
        let corpus = sources.corpus(&settings.as_ref().corpus, control)?;
        corpus.check(settings).map(|()| vec![("corpus-hash", corpus.hash().into())])
    }

    fn check(&self, settings: &S) -> Result<()> {
        self.check_identity(settings.as_ref())
    }

    fn describe(&self, settings: &S, sheet: &mut Sheet) {
        let (text, budget) = (settings.as_ref(), settings.as_ref().budget());
        let summary = self.summary(budget);
        // Any other text could be another tomorrow, or on another machine.
        if text.corpus != summary.name || !self.is_standard() {
            sheet.setting("corpus-hash", self.hash());
        }
        sheet.corpus(summary);
        if is_repetitive(self.splits(budget).valid) {
            let text = "This text repeats itself: the text, not the model, explains these figures.";
            sheet.note(Note::new("text", text));
        }
    }
}

impl<S: AsRef<TableSettings>> Input<S> for Series {
    const IS_TIMED: bool = true;

    async fn load(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Arc<Self>> {
        let table = settings.as_ref();
        Ok(Arc::new(match table.is_simulated() {
            true => simulated(table)?,
            false => Self::named(&table.data, sources, &table.reading, control).await?,
        }))
    }

    fn hashes(settings: &S, sources: &dyn Sources, _: &dyn Control) -> Result<Hashes> {
        let table = settings.as_ref();
        if table.is_simulated() {
            return Ok(Vec::new());
        }
        let hash = table::hash(sources.open(&table.data)?.reader)?;
        table::check_hash(&hash, &table.data_hash).map(|()| vec![("data-hash", hash)])
    }

    fn check(&self, settings: &S) -> Result<()> {
        table::check_hash(&self.hash, &settings.as_ref().data_hash)
    }

    fn describe(&self, _: &S, sheet: &mut Sheet) {
        sheet.setting("data-hash", &*self.hash);
        self.notes.iter().for_each(|note| sheet.note(Note::new("data", note)));
    }
}

/// A whole file and its hash. It is refused unless that begins with `wanted`.
pub(super) fn read_pinned(
    sources: &dyn Sources,
    name: &str,
    wanted: &str,
) -> Result<(Vec<u8>, String)> {
    let bytes = sources.open(name)?.read_all()?;
    let hash = table::hash(&bytes[..])?;
    table::check_hash(&hash, wanted).map(|()| (bytes, hash))
}
