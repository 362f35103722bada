//! Links: `#reservoir?v=2&units=256&rho=0.95`.

use std::fmt;

use crate::{Error, Result, wording::quoted};

/// The version of the link and result formats.
pub const FORMAT: u32 = 2;

/// An experiment's name and settings, not yet checked against its table.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// The experiment.
    pub command: String,
    /// The format version as written. A hand-typed link may have none.
    pub version: Option<String>,
    /// Each setting's name, and its value as a flag would spell it.
    pub pairs: Vec<(String, String)>,
}

impl Link {
    /// A link in the present format.
    pub fn new(command: &str, pairs: Vec<(String, String)>) -> Self {
        Self { command: command.into(), version: Some(FORMAT.to_string()), pairs }
    }

    /// Reads a whole address, or its fragment with or without the `#`.
    pub fn parse(address: &str) -> Self {
        let address = address.trim();
        let fragment = address.split_once('#').map_or(address, |(_, fragment)| fragment);
        let (command, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let (mut versions, pairs): (Vec<_>, _) =
            form_urlencoded::parse(query.as_bytes()).into_owned().partition(|(key, _)| key == "v");
        Self { command: command.into(), version: versions.pop().map(|(_, v)| v), pairs }
    }

    /// The value that it gives a setting last.
    pub fn get(&self, setting: &str) -> Option<&str> {
        self.pairs.iter().rfind(|(name, _)| name == setting).map(|(_, text)| &**text)
    }

    /// Refuses a format that this phiscope does not know.
    pub fn check_version(&self) -> Result<()> {
        match &self.version {
            Some(version) if !version.parse().is_ok_and(|own| (1..=FORMAT).contains(&own)) => {
                Err(Error::Input(format!(
                    "format version (v) {} is not one this phiscope knows: it reads up to version \
                 {FORMAT}, and a newer version needs a newer phiscope",
                    quoted(version)
                )))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.version.iter().map(|version| ("v", version)));
        query.extend_pairs(&self.pairs);
        // Commas are legal in a fragment, and lists read better with them.
        write!(out, "#{}?{}", self.command, query.finish().replace("%2C", ","))
    }
}
