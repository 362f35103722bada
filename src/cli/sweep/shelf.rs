//! The finished runs in a sweep's folder, each found by what it depends on.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use sha2::{Digest, Sha256};

use crate::{
    experiment::{Description, Report, find},
    settings::Link,
};

pub(super) const RUNS: &str = "runs";

pub(super) struct Shelf {
    folder: PathBuf,
    /// The runs that an earlier release named otherwise, by their present keys.
    renamed: OnceLock<HashMap<String, PathBuf>>,
}

impl Shelf {
    pub(super) fn of(sweep_folder: &Path) -> Self {
        Self { folder: sweep_folder.join(RUNS), renamed: OnceLock::new() }
    }

    pub(super) fn path(&self, key: &str) -> PathBuf {
        self.folder.join(key)
    }

    pub(super) fn read(&self, key: &str) -> Option<Vec<u8>> {
        let renamed = || fs::read(self.renamed.get_or_init(|| self.index()).get(key)?).ok();
        fs::read(self.path(key)).ok().or_else(renamed)
    }

    /// A setting that is added changes every key, so a stored run's key is made again from its result.
    fn index(&self) -> HashMap<String, PathBuf> {
        let keyed = |path: PathBuf| {
            let report = parse(&fs::read(&path).ok()?)?;
            let table: Description = find(&report.command).ok()?;
            let mut link = Link::parse(&table.read(&report.link()).link);
            link.pairs.extend(report.corpus.map(|corpus| ("corpus-hash".into(), corpus.hash)));
            Some((key_of(&link, &table, &report.version), path))
        };
        fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| keyed(entry.ok()?.path()))
            .collect()
    }
}

/// A run's file name. A file that has a hash goes by that alone, so a copy of it gives the same key.
pub(super) fn key_of(link: &Link, table: &Description, version: &str) -> String {
    let has_hash =
        |name: &str| link.get(table.row(name)?.pinned_by?).filter(|hash| !hash.is_empty());
    // Only a logistic readout depends on the batch, whose default has changed.
    let is_unused = |name: &str| {
        name == "batch"
            && link.get("measure").is_some_and(|measures| !measures.contains("logistic"))
    };
    let bears = |(name, text): &(String, String)| {
        !text.is_empty() && has_hash(name).is_none() && !is_unused(name)
    };
    let settings = BTreeMap::from_iter(link.pairs.iter().filter(|pair| bears(pair)).cloned());
    let hash = Sha256::digest(serde_json::json!([version, settings]).to_string());
    format!("{}-{}.json", link.command, hex::encode(&hash[..10]))
}

pub(super) fn parse(json: &[u8]) -> Option<Report> {
    Report::from_json(serde_json::from_slice(json).ok()?).ok()
}
