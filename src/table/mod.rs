//! Users' time series, from CSV, TSV or .npy files as people save them.
//!
//! A reader gives rows of cells, `roles` says what each column is for, and `assemble` checks the
//! rows into a [`Series`]. Whatever is left out on the way is named in a note.
//!
//! ```
//! use phiscope::{settings::TableSettings, table::Series};
//!
//! let file = "Pilot study\nTime;Fz;Cz\n0,0;1,5;2\n0,1;0,5;3\n0,2;2,5;1\n";
//! let series = Series::read(file.as_bytes(), &TableSettings::default())?;
//! assert_eq!((series.rows(), series.names.join(" ")), (3, "Fz Cz".into()));
//! # Ok::<(), phiscope::Error>(())
//! ```

mod assemble;
mod cell;
mod delimited;
mod layout;
mod npy;
mod roles;
mod values;

use std::{
    io::{self, BufRead, BufReader, Read},
    ops::Range,
};

use cell::Cell;
pub use roles::{Roles, choose};
use sha2::{Digest, Sha256};
use values::Values;

use crate::{Error, Result, corpus::Corpus, error::grouped, settings::TableSettings};

pub const MAX_VARIABLES: usize = 256;
const MAX_COLUMNS: usize = 20_000;

/// Some variables over time.
#[derive(Debug, Clone)]
pub struct Series {
    /// Of the variables. A column with no name has its number.
    pub names: Vec<String>,
    /// Every column of the file, and what it is used for.
    pub roles: Roles,
    /// The unbroken stretches of rows, in order.
    pub stretches: Vec<Stretch>,
    /// Empty without a condition column.
    pub conditions: Vec<String>,
    /// The time from one row to the next, if a column gives it.
    pub step: Option<f64>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
    /// SHA-256 of the file, if there was one.
    pub hash: String,
    values: Values,
}

/// Rows with no gap, and no change of trial or condition.
#[derive(Debug, Clone, PartialEq)]
pub struct Stretch {
    pub rows: Range<usize>,
    pub condition: usize,
}

impl Series {
    pub const MAX_BYTES: u64 = Corpus::MAX_BYTES;

    /// Reads a file of either kind, as a stream.
    pub fn read(file: impl Read, settings: &TableSettings) -> Result<Self> {
        let mut file = Hashing { file, hasher: Sha256::new(), bytes: 0 };
        let mut buffered = BufReader::with_capacity(1 << 16, &mut file);
        let series = assemble::series(open(&mut buffered, settings)?, settings)?;
        io::copy(&mut buffered, &mut io::sink()).map_err(unreadable)?;
        let hash = hex::encode(file.hasher.finalize());
        if !hash.starts_with(&settings.data_hash.to_lowercase()) {
            return Err(Error::Input(format!(
                "it is not the data that these settings were made with: its hash is {hash}"
            )));
        }
        Ok(Self { hash, ..series })
    }

    /// One unbroken stretch of finite values, each row with one for each name.
    pub fn of_rows(names: &[&str], mut rows: impl Iterator<Item = Vec<f64>>) -> Result<Self> {
        let next = |row: &mut Row| {
            row.number += 1;
            let cells = rows.next().map(|values| values.into_iter().map(Cell::of).collect());
            Ok(cells.map(|cells| row.cells = cells).is_some())
        };
        let names = names.iter().map(|&name| name.into()).collect();
        let source = Source { names, notes: Vec::new(), next: Box::new(next) };
        assemble::series(source, &TableSettings::default())
    }

    /// Refuses a file past the limit. Call it before reading one.
    pub fn check_size(bytes: u64) -> Result<()> {
        let limit = || grouped(Self::MAX_BYTES as usize / 1_000_000);
        let refusal = || Error::Input(format!("it is over the limit of {} MB", limit()));
        (bytes <= Self::MAX_BYTES).then_some(()).ok_or_else(refusal)
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.names.len()
    }

    /// Fills `values` from the start of a row on, running into the next rows if there is room.
    pub fn row(&self, row: usize, values: &mut [f64]) {
        self.values.copy(row * self.names.len(), values);
    }
}

/// Every column's name, from the start of a file whose rows may yet be refused.
pub fn column_names(start: &[u8], settings: &TableSettings) -> Result<Vec<String>> {
    Ok(roles::names(&open(start, settings)?.names))
}

fn open<'a>(mut file: impl BufRead + 'a, settings: &TableSettings) -> Result<Source<'a>> {
    let is_array = npy::begins(file.fill_buf().map_err(unreadable)?)?;
    let file: Box<dyn Read> = Box::new(file);
    if is_array { npy::open(file) } else { delimited::open(file, settings) }
}

/// A file's rows, before any column has a role.
struct Source<'a> {
    /// One for each column, empty where the file has none.
    names: Vec<String>,
    notes: Vec<String>,
    /// Fills in the next row, or returns false at the end.
    next: NextRow<'a>,
}

type NextRow<'a> = Box<dyn FnMut(&mut Row) -> Result<bool> + 'a>;

#[derive(Debug, Clone, Default)]
struct Row {
    /// As a text editor counts lines, from 1.
    number: usize,
    /// How many empty rows stand just before it.
    empty_before: usize,
    /// One for each column.
    cells: Vec<Cell>,
}

/// Hashes and counts the bytes as they pass, since a pipe can be read only once.
struct Hashing<R> {
    file: R,
    hasher: Sha256,
    bytes: u64,
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.hasher.update(&buffer[..count]);
        self.bytes += count as u64;
        Series::check_size(self.bytes).map(|()| count).map_err(io::Error::other)
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::Input(error.to_string())
}

fn check_width(columns: usize) -> Result<()> {
    let [found, most] = [columns, MAX_COLUMNS].map(grouped);
    let refusal = format!(
        "it has {found} columns, and at most {most} are allowed. Each variable must be a column, \
         and each moment a row"
    );
    (columns <= MAX_COLUMNS).then_some(()).ok_or(Error::Input(refusal))
}
