//! A sweep's folder: its reports, and its finished runs, each named by what it depends on.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use super::{
    drawings,
    shelf::{RUNS, Shelf, key_of, parse},
};
use crate::{
    Error, Result,
    cli::destinations::Destinations,
    experiment::{Hashes, Report},
    io::disk::{read, write},
    settings::Link,
    study::{
        Stored, Study,
        sweep::{Cell, Plan},
    },
};

const JSON: &str = "result.json";
const CSV: &str = "results.csv";
const HTML: &str = "report.html";

pub(super) struct Store {
    folder: PathBuf,
    runs: Shelf,
    /// Of each cell's inputs, by the cell's name.
    hashes: HashMap<String, Hashes>,
}

impl Store {
    pub(super) fn open(
        folder: &Path,
        hashes: HashMap<String, Hashes>,
        destinations: &Destinations,
    ) -> Result<Self> {
        let reports = [JSON, CSV, HTML];
        if let Some(name) = reports.into_iter().find(|name| is_anothers(folder, name)) {
            return Err(Error::Input(format!(
                "{folder:?} has a {name} that is not a sweep's, and it would be lost: choose another folder with --out"
            )));
        }
        drawings::check(folder, destinations)?;
        let unwritable = |error| Error::Input(format!("{folder:?} cannot be written: {error}"));
        fs::create_dir_all(folder.join(RUNS)).map_err(unwritable)?;
        reports.iter().try_for_each(|name| destinations.check(&folder.join(name)))?;
        destinations.check(&folder.join(RUNS).join("run.json"))?;
        Ok(Self { folder: folder.into(), runs: Shelf::of(folder), hashes })
    }

    /// Every setting of a run. Its input is pinned by its hash, in case the file changes meanwhile.
    pub(super) fn link(&self, cell: &Cell, seed: Option<u32>) -> Link {
        let mut link = cell.link.clone();
        for (pin, hash) in &self.hashes[&cell.name] {
            link.pairs.retain(|(name, _)| name != pin);
            link.pairs.push((pin.to_string(), hash.clone()));
        }
        link.pairs.extend(seed.map(|seed| ("seed".into(), seed.to_string())));
        link
    }

    pub(super) fn key(&self, cell: &Cell, seed: Option<u32>) -> String {
        key_of(&self.link(cell, seed), &cell.experiment.description, env!("CARGO_PKG_VERSION"))
    }

    /// A file that cannot be read is a run yet to be made.
    pub(super) fn load(&self, key: &str, cell: &Cell) -> Option<Report> {
        let mut report = parse(&self.runs.read(key)?)?;
        if let Some((corpus, name)) = report.corpus.as_mut().zip(cell.link.get("corpus")) {
            corpus.name = name.into();
        }
        Some(report)
    }

    pub(super) fn save(&self, key: &str, json: &[u8]) -> Result<()> {
        write::bytes(&self.runs.path(key), json)
    }

    /// Copies in the plan's runs from other sweeps' folders.
    pub(super) fn gather<'a>(
        &self,
        plan: &Plan,
        folders: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        for folder in folders {
            if !folder.join(RUNS).is_dir() {
                return Err(Error::Input(format!("{folder:?} is not a sweep's folder")));
            }
            let shelf = Shelf::of(folder);
            for cell in &plan.cells {
                for key in cell.runs().into_iter().map(|seed| self.key(cell, seed)) {
                    if self.load(&key, cell).is_none()
                        && let Some(theirs) = shelf.read(&key)
                        && parse(&theirs).is_some()
                    {
                        self.save(&key, &theirs)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Writes the study in its three forms and its plots, and says where the report for people is.
    pub(super) fn publish(&self, study: &Study, json: &str) -> Result<PathBuf> {
        for (name, text) in [(JSON, json), (CSV, &study.to_csv()), (HTML, &study.to_html())] {
            write::bytes(&self.folder.join(name), text.as_bytes())?;
        }
        drawings::replace(&self.folder, study)?;
        Ok(self.folder.join(HTML))
    }
}

/// Whether a folder has runs that format 1 made with another model than is now the default.
pub(super) fn has_former_runs(folder: &Path) -> bool {
    let files = fs::read_dir(folder.join(RUNS)).into_iter().flatten().flatten();
    let mut links = files.filter_map(|file| Some(parse(&fs::read(file.path()).ok()?)?.link()));
    links.any(|link| link.upgraded().pairs != link.pairs)
}

/// Whether a file with a report's name is there, and no sweep wrote it.
fn is_anothers(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let is_ours = |text: String| match name {
        JSON => matches!(Stored::parse(text.as_bytes()), Ok(Stored::Study(_))),
        CSV => text.starts_with(Study::CSV_START),
        _ => text.contains(Study::HTML_MARK),
    };
    path.exists() && !(path.is_file() && read::text(&path, u64::MAX).is_ok_and(is_ours))
}
