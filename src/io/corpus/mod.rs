//! Texts as symbols, split for training, validation and test.

mod alphabet;

use std::{collections::HashSet, fmt, sync::Arc};

pub use alphabet::spell;
pub(crate) use alphabet::{Cleaned, SYMBOLS, letter};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::unicode;
use crate::{Error, Result, settings::TextSettings, wording::grouped};

pub(crate) const TEXT8_SHA256: &str =
    "6e890197040d37d85beb962ae1f041ff1d9a9ca8d20c7d99c85027eebf51dca7";
/// The files of a corpus that is a folder.
pub(crate) const SPLIT_FILES: [&str; 3] = ["train.txt", "valid.txt", "test.txt"];

const MIN_CHARACTERS: usize = 1000;
const MIN_SPLIT_CHARACTERS: usize = 100;
/// A phrase may be mostly digits. With this many, it is a file of numbers.
const MIN_TABLE_DIGITS: usize = 200;

/// A text in 27 symbols: the space, and a to z.
#[derive(Debug, Clone)]
pub struct Corpus {
    name: String,
    /// Clones share them.
    symbols: Arc<Vec<u8>>,
    /// Where the validation and the test split start.
    cuts: [usize; 2],
    hash: String,
}

/// The part of a corpus that a run uses.
#[derive(Debug, Clone, Copy)]
pub struct Splits<'a> {
    /// The symbols to train on: 0 is the space, and 1 to 26 are a to z.
    pub train: &'a [u8],
    /// Those to validate on.
    pub valid: &'a [u8],
    /// Those to test on.
    pub test: &'a [u8],
}

/// What a result says of its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct CorpusSummary {
    /// As the settings gave it.
    pub name: String,
    /// The characters trained on.
    pub train_chars: usize,
    /// The characters validated on.
    pub valid_chars: usize,
    /// The characters tested on.
    pub test_chars: usize,
    /// SHA-256 of the whole cleaned text.
    pub hash: String,
}

/// As a reader is told it.
impl fmt::Display for CorpusSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lengths =
            [self.train_chars, self.valid_chars, self.test_chars].map(grouped).join(" / ");
        write!(out, "{}: {lengths} training / validation / test characters", self.name)
    }
}

impl Corpus {
    /// The name of the built-in text.
    pub const SAMPLE: &str = "sample";
    /// The name of the papers' text.
    pub const TEXT8: &str = "text8";
    pub(crate) const MAX_BYTES: u64 =
        if cfg!(target_family = "wasm") { 100_000_000 } else { 1_000_000_000 };

    /// The built-in text: original English prose, model-written for this project.
    pub fn sample() -> Self {
        Self::from_text(Self::SAMPLE, include_bytes!("sample.txt")).expect("the sample is usable")
    }

    /// One text, split 80/10/10, or 90/5/5 if it is text8.
    pub fn from_text(name: &str, bytes: &[u8]) -> Result<Self> {
        let symbols = read(name, bytes, MIN_CHARACTERS)?;
        let hash = hash(&symbols);
        let twentieths: [u64; 2] = if hash == TEXT8_SHA256 { [18, 19] } else { [16, 18] };
        let cuts = twentieths.map(|share| (symbols.len() as u64 * share / 20) as usize);
        Ok(Self { name: name.into(), symbols: symbols.into(), cuts, hash })
    }

    /// The contents of a training, a validation and a test file.
    pub fn from_splits(name: &str, files: [&[u8]; 3]) -> Result<Self> {
        let (mut symbols, mut ends) = (Vec::new(), Vec::new());
        for (file, bytes) in SPLIT_FILES.iter().zip(files) {
            symbols.append(&mut read(&format!("{file} in {name}"), bytes, MIN_SPLIT_CHARACTERS)?);
            ends.push(symbols.len());
        }
        Ok(Self {
            name: name.into(),
            cuts: [ends[0], ends[1]],
            hash: hash(&symbols),
            symbols: symbols.into(),
        })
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

    /// Whether its name alone says which text it is.
    pub(crate) fn is_standard(&self) -> bool {
        [Self::SAMPLE, Self::TEXT8].contains(&&*self.name)
    }

    /// The start of each split, at most as long as `budget` says.
    pub fn splits(&self, budget: [usize; 3]) -> Splits<'_> {
        let (rest, test) = self.symbols.split_at(self.cuts[1]);
        let (train, valid) = rest.split_at(self.cuts[0]);
        let whole = [train, valid, test];
        let [train, valid, test] = [0, 1, 2].map(|i| &whole[i][..whole[i].len().min(budget[i])]);
        Splits { train, valid, test }
    }

    pub(crate) fn summary(&self, budget: [usize; 3]) -> CorpusSummary {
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
    pub(crate) fn check_identity(&self, settings: &TextSettings) -> Result<()> {
        if self.hash.starts_with(&settings.corpus_hash.to_lowercase()) {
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
pub(crate) fn is_repetitive(symbols: &[u8]) -> bool {
    let phrases = symbols[..symbols.len().min(10_000)].windows(24);
    phrases.len() > 4 * phrases.clone().collect::<HashSet<_>>().len()
}

/// A file's symbols, of which there must be at least `needed`.
pub(crate) fn read(name: &str, bytes: &[u8], needed: usize) -> Result<Vec<u8>> {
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
    if is_full_of_numbers(&text) {
        return Err(Error::Input(format!(
            "{name} is full of digits, so it is taken as a table of numbers and not a text. To measure the Φ \
             of a table, use phiscope phi, or the page's Your-data view"
        )));
    }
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

/// Whether digits are a quarter or more of the letters and digits. In prose they are a few percent,
/// and a table has more even where its rows carry labels. A long file is judged by a sample.
fn is_full_of_numbers(text: &str) -> bool {
    let pieces = text.as_bytes().chunks(1000).step_by(text.len().div_ceil(100_000).max(1));
    let count = |is: fn(&u8) -> bool| pieces.clone().flatten().filter(|byte| is(byte)).count();
    let (digits, letters) = (count(u8::is_ascii_digit), count(u8::is_ascii_alphabetic));
    digits >= MIN_TABLE_DIGITS && 3 * digits >= letters
}

fn hash(symbols: &[u8]) -> String {
    let mut hasher = Sha256::new();
    for chunk in symbols.chunks(1 << 16) {
        hasher.update(chunk.iter().copied().map(letter).collect::<Vec<_>>());
    }
    hex::encode(hasher.finalize())
}
