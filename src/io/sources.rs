//! Where the inputs that settings name are found.

use std::{io::Read, sync::Arc};

use super::corpus::Corpus;
use crate::{Control, Error, Result, wording::quoted};

/// Finds inputs by the names that settings give them.
pub trait Sources {
    /// A text. Finding it may take a download, which `control` hears of.
    fn corpus(&self, name: &str, control: &dyn Control) -> Result<Arc<Corpus>>;

    /// Any other file, to be read once.
    fn open(&self, name: &str) -> Result<Opened<'_>>;
}

/// A file that is ready to be read.
pub struct Opened<'a> {
    /// Its contents.
    pub reader: Box<dyn Read + 'a>,
    /// Its length in bytes. A pipe's is not known.
    pub size: Option<u64>,
}

impl<'a> From<&'a [u8]> for Opened<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { reader: Box::new(bytes), size: Some(bytes.len() as u64) }
    }
}

/// The contents of a run's one input, whatever its name. With none, only the sample text is found.
#[derive(Debug, Clone, Copy)]
pub struct InMemory<'a>(pub Option<&'a [u8]>);

impl InMemory<'_> {
    fn contents(&self, name: &str) -> Result<&[u8]> {
        let missing =
            || format!("{} is not here: pass its contents with the settings", quoted(name));
        self.0.ok_or_else(|| Error::Input(missing()))
    }
}

impl Sources for InMemory<'_> {
    fn corpus(&self, name: &str, _: &dyn Control) -> Result<Arc<Corpus>> {
        Ok(Arc::new(match (name, self.0) {
            (Corpus::SAMPLE, None) => Corpus::sample(),
            _ => Corpus::from_text(name, self.contents(name)?)?,
        }))
    }

    fn open(&self, name: &str) -> Result<Opened<'_>> {
        self.contents(name).map(Opened::from)
    }
}
