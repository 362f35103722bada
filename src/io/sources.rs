//! Where the inputs that settings name are found.

use std::{io::Read, sync::Arc};

use super::{
    corpus::Corpus,
    table::{Held, Series},
};
use crate::{Control, Error, Result, memory, wording::quoted};

/// Finds inputs by the names that settings give them.
pub trait Sources {
    /// A text. Finding it may take a download, which `control` hears of.
    fn corpus(&self, name: &str, control: &dyn Control) -> Result<Arc<Corpus>>;

    /// Any other file, to be read once.
    fn open(&self, name: &str) -> Result<Opened<'_>>;

    /// The table with this name, if it is in memory and so need not be opened.
    fn held(&self, _name: &str) -> Option<Held<'_>> {
        None
    }
}

/// A file that is ready to be read.
pub struct Opened<'a> {
    /// Its contents.
    pub reader: Box<dyn Read + 'a>,
    /// Its length in bytes. A pipe's is not known.
    pub size: Option<u64>,
}

impl Opened<'_> {
    /// All of a file that is used whole.
    pub(crate) fn read_all(self) -> Result<Vec<u8>> {
        let size = self.size.unwrap_or(0);
        Series::check_size(size)?;
        memory::check(size as f64, "reading it", "use a smaller one")?;
        let mut bytes = Vec::with_capacity(size as usize);
        let read = self.reader.take(Corpus::MAX_BYTES + 1).read_to_end(&mut bytes);
        Series::check_size(read.map_err(|error| Error::Input(error.to_string()))? as u64)
            .map(|()| bytes)
    }
}

impl<'a> From<&'a [u8]> for Opened<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { reader: Box::new(bytes), size: Some(bytes.len() as u64) }
    }
}

/// Inputs by their names, each with its contents. The sample text is found without being given.
#[derive(Debug, Clone, Copy)]
pub struct InMemory<'a>(pub &'a [(&'a str, &'a [u8])]);

impl InMemory<'_> {
    fn contents(&self, name: &str) -> Result<&[u8]> {
        let missing =
            || format!("{} is not here: pass its contents with the settings", quoted(name));
        let found = self.0.iter().find(|(given, _)| *given == name);
        found.map(|(_, contents)| *contents).ok_or_else(|| Error::Input(missing()))
    }
}

impl Sources for InMemory<'_> {
    fn corpus(&self, name: &str, _: &dyn Control) -> Result<Arc<Corpus>> {
        Ok(Arc::new(match self.contents(name) {
            Err(_) if name == Corpus::SAMPLE => Corpus::sample(),
            contents => Corpus::from_text(name, contents?)?,
        }))
    }

    fn open(&self, name: &str) -> Result<Opened<'_>> {
        self.contents(name).map(Opened::from)
    }
}
