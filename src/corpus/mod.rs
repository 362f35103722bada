//! Texts as symbols, split for training, validation and test.

mod alphabet;
pub(crate) mod unicode;

use std::collections::HashSet;

pub use alphabet::{Cleaned, SYMBOLS, letter, spell};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Result, error::grouped, settings::TextSettings};

pub const TEXT8_SHA256: &str = "6e890197040d37d85beb962ae1f041ff1d9a9ca8d20c7d99c85027eebf51dca7";
/// The files of a corpus that is a folder.
pub const SPLIT_FILES: [&str; 3] = ["train.txt", "valid.txt", "test.txt"];

const MIN_CHARACTERS: usize = 1000;
const MIN_SPLIT_CHARACTERS: usize = 100;

#[derive(Debug, Clone)]
pub struct Corpus {
    name: String,
    symbols: Vec<u8>,
    /// Where the validation and the test split start.
    cuts: [usize; 2],
    hash: String,
}

/// The part of a corpus that a run uses.
#[derive(Debug, Clone, Copy)]
pub struct Splits<'a> {
    pub train: &'a [u8],
    pub valid: &'a [u8],
    pub test: &'a [u8],
}

/// What a result says of its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct CorpusSummary {
    pub name: String,
    pub train_chars: usize,
    pub valid_chars: usize,
    pub test_chars: usize,
    /// SHA-256 of the whole cleaned text.
    pub hash: String,
}

impl Corpus {
    pub const MAX_BYTES: u64 =
        if cfg!(target_family = "wasm") { 100_000_000 } else { 1_000_000_000 };

    /// The built-in text: original English prose, model-written for this project.
    pub fn sample() -> Self {
        Self::from_text("sample", include_bytes!("sample.txt")).expect("the sample is usable")
    }

    /// One text, split 80/10/10, or 90/5/5 if it is text8.
    pub fn from_text(name: &str, bytes: &[u8]) -> Result<Self> {
        let symbols = read(name, bytes, MIN_CHARACTERS)?;
        let hash = hash(&symbols);
        let twentieths: [u64; 2] = if hash == TEXT8_SHA256 { [18, 19] } else { [16, 18] };
        let cuts = twentieths.map(|share| (symbols.len() as u64 * share / 20) as usize);
        Ok(Self { name: name.into(), symbols, cuts, hash })
    }

    /// The contents of the three [`SPLIT_FILES`].
    pub fn from_splits(name: &str, files: [&[u8]; 3]) -> Result<Self> {
        let (mut symbols, mut ends) = (Vec::new(), Vec::new());
        for (file, bytes) in SPLIT_FILES.iter().zip(files) {
            symbols.append(&mut read(&format!("{file} in {name}"), bytes, MIN_SPLIT_CHARACTERS)?);
            ends.push(symbols.len());
        }
        Ok(Self { name: name.into(), cuts: [ends[0], ends[1]], hash: hash(&symbols), symbols })
    }

    /// Refuses a text past the limit. Call it before reading one.
    pub fn check_size(name: &str, bytes: u64) -> Result<()> {
        if bytes <= Self::MAX_BYTES {
            return Ok(());
        }
        let [size, limit] =
            [bytes, Self::MAX_BYTES].map(|b| grouped(b.div_ceil(1_000_000) as usize));
        Err(Error::Input(format!("corpus {name} is {size} MB; at most {limit} MB is allowed")))
    }

    /// SHA-256 of the whole cleaned text.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The start of each split, at most as long as `budget` says.
    pub fn splits(&self, budget: [usize; 3]) -> Splits<'_> {
        let (rest, test) = self.symbols.split_at(self.cuts[1]);
        let (train, valid) = rest.split_at(self.cuts[0]);
        let whole = [train, valid, test];
        let [train, valid, test] = [0, 1, 2].map(|i| &whole[i][..whole[i].len().min(budget[i])]);
        Splits { train, valid, test }
    }

    pub fn summary(&self, budget: [usize; 3]) -> CorpusSummary {
        let Splits { train, valid, test } = self.splits(budget);
        CorpusSummary {
            name: self.name.clone(),
            train_chars: train.len(),
            valid_chars: valid.len(),
            test_chars: test.len(),
            hash: self.hash.clone(),
        }
    }

    /// Refuses to stand in for the text that the settings were made with.
    pub fn check_identity(&self, settings: &TextSettings) -> Result<()> {
        if self.hash.starts_with(&settings.corpus_hash) {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{} is not the text that these settings were made with: its hash begins {:.16}, and \
             corpus-hash is {:.16?}",
            self.name, self.hash, settings.corpus_hash
        )))
    }
}

/// Whether a text repeats itself so much that any model will look perfect on it.
pub fn is_repetitive(symbols: &[u8]) -> bool {
    let phrases = symbols[..symbols.len().min(10_000)].windows(24);
    phrases.len() > 4 * phrases.clone().collect::<HashSet<_>>().len()
}

/// A file's symbols, of which there must be at least `needed`.
pub fn read(name: &str, bytes: &[u8], needed: usize) -> Result<Vec<u8>> {
    Corpus::check_size(name, bytes.len() as u64)?;
    let refuse = |found: usize, why: &str| {
        let (found, needed) = (grouped(found), grouped(needed));
        Err(Error::Input(format!(
            "{name} has {found} usable characters, and at least {needed} are needed{why}"
        )))
    };
    let Some(text) = unicode::decode(bytes).filter(|text| !text.contains('\0')) else {
        return refuse(0, ": it is not UTF-8 or UTF-16 text. If it is text, save it as UTF-8");
    };
    let Cleaned { symbols, foreign_letters, .. } = Cleaned::new(&text);
    if 2 * foreign_letters > symbols.len() {
        let why = format!(
            ", in a text that is mostly in the Latin alphabet: {} of its letters are in another",
            grouped(foreign_letters)
        );
        return refuse(symbols.len(), &why);
    }
    if symbols.len() < needed { refuse(symbols.len(), "") } else { Ok(symbols) }
}

fn hash(symbols: &[u8]) -> String {
    let mut hasher = Sha256::new();
    for chunk in symbols.chunks(1 << 16) {
        hasher.update(chunk.iter().copied().map(letter).collect::<Vec<_>>());
    }
    hex::encode(hasher.finalize())
}
