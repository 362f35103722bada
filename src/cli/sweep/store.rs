//! A sweep's folder of finished runs, each an ordinary result named by what it depends on.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{
    Error, Result,
    cli::{command::INPUTS, files},
    experiment::Report,
    settings::Link,
    study::sweep::{Cell, Plan},
};

const RUNS: &str = "runs";

/// Of each input, by its setting and its name.
pub type Hashes = HashMap<(&'static str, String), String>;

pub struct Store {
    runs: PathBuf,
    hashes: Hashes,
}

impl Store {
    pub fn open(folder: &Path, hashes: Hashes) -> Result<Self> {
        let runs = folder.join(RUNS);
        // A folder of the user's own may have files with our reports' names.
        let names = ["result.json", "results.csv", "report.html"];
        if let Some(name) = names.iter().find(|name| !runs.exists() && folder.join(name).exists()) {
            return Err(Error::Input(format!(
                "{folder:?} is not a sweep's folder, and its {name} would be lost: choose another \
                 with --out"
            )));
        }
        fs::create_dir_all(&runs)
            .map_err(|error| Error::Input(format!("{folder:?} cannot be written: {error}")))?;
        files::check_destination(&runs.join("run.json"), &[])?;
        Ok(Self { runs, hashes })
    }

    /// Every setting of a run. Its input is pinned by its hash, in case the file changes meanwhile.
    pub fn link(&self, cell: &Cell, seed: Option<u32>) -> Link {
        let mut link = cell.link.clone();
        for input in INPUTS {
            let pin = format!("{input}-hash");
            link.pairs.retain(|(name, _)| *name != pin);
            link.pairs.extend(
                cell.get(input).map(|name| (pin, self.hashes[&(input, name.into())].clone())),
            );
        }
        link.pairs.extend(seed.map(|seed| ("seed".into(), seed.to_string())));
        link
    }

    /// The input's name is left out, so a copy of it elsewhere gives the same key.
    pub fn key(&self, cell: &Cell, seed: Option<u32>) -> String {
        let mut link = self.link(cell, seed);
        link.pairs.retain(|(name, _)| !INPUTS.contains(&&**name));
        let hash = Sha256::digest(format!("{}{link}", env!("CARGO_PKG_VERSION")));
        format!("{}-{}.json", link.command, hex::encode(&hash[..10]))
    }

    /// A file that cannot be read is a run yet to be made.
    pub fn load(&self, key: &str, cell: &Cell) -> Option<Report> {
        let mut report = read(&self.runs.join(key))?;
        if let Some((corpus, name)) = report.corpus.as_mut().zip(cell.get("corpus")) {
            corpus.name = name.into();
        }
        Some(report)
    }

    pub fn save(&self, key: &str, json: &[u8]) -> Result<()> {
        files::write(&self.runs.join(key), json)
    }

    /// Copies in the plan's runs from other sweeps' folders.
    pub fn gather<'a>(
        &self,
        plan: &Plan,
        folders: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        for folder in folders {
            if !folder.join(RUNS).is_dir() {
                return Err(Error::Input(format!("{folder:?} is not a sweep's folder")));
            }
            for cell in &plan.cells {
                for key in cell.runs().into_iter().map(|seed| self.key(cell, seed)) {
                    let theirs = folder.join(RUNS).join(&key);
                    if self.load(&key, cell).is_none() && read(&theirs).is_some() {
                        self.save(&key, &files::read(&theirs, u64::MAX)?)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn read(path: &Path) -> Option<Report> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
