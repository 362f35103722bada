//! A user's recurrent weights: a square matrix or a list of edges.

mod edges;
mod text;
mod transitions;

use ndarray::{AsArray, Ix2};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use transitions::transition_table;

use super::table;
use crate::{Error, Result, math::sparse::Sparse, settings::MAX_UNITS, wording::grouped};

/// As many as a dense matrix of 4,096 units has, or of 2,048 in the page.
const MAX_WEIGHTS: usize = if cfg!(target_family = "wasm") { 1 << 22 } else { 1 << 24 };
/// A reservoir works in f32, and must be able to add weights up.
const MAX_MAGNITUDE: f64 = 1e30;

/// The weights from unit to unit. Row i holds the weights into unit i, so a step is `W h`.
///
/// ```
/// use phiscope::{io::Matrix, ndarray::array};
///
/// let edges = Matrix::read(b"source,target,weight\n0,1,0.5\n1,0,-2\n")?;
/// assert_eq!(edges.to_array(), array![[0.0, -2.0], [0.5, 0.0]]);
/// # Ok::<(), phiscope::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    /// SHA-256 of the file or the array.
    pub hash: String,
    /// What the units are called, if the file names them.
    pub names: Vec<String>,
    /// Whether its file named each wire's source and target, and so left no doubt which way they run.
    pub(crate) is_edge_list: bool,
    /// With no entry that is 0, and no two in one place.
    pub(crate) weights: Sparse<f64>,
}

impl Matrix {
    /// Reads a file's contents: CSV and its kin, or .npy.
    pub fn read(file: &[u8]) -> Result<Self> {
        Self::read_any(file, false)
    }

    /// The same for a network of a few units, where two or three rows are a matrix and not a list of edges.
    pub(crate) fn read_small(file: &[u8]) -> Result<Self> {
        Self::read_any(file, true)
    }

    fn read_any(file: &[u8], expects_small: bool) -> Result<Self> {
        let matrix = if file.starts_with(b"\x93NUMPY") {
            Self::of_npy(file)
        } else {
            text::read(file, expects_small)
        };
        Ok(Self { hash: hex::encode(Sha256::digest(file)), ..matrix? })
    }

    /// From a square array.
    pub fn from_array<'a>(weights: impl AsArray<'a, f64, Ix2>) -> Result<Self> {
        let weights = weights.into();
        check_square(weights.nrows(), weights.ncols())?;
        let mut entries = Entries::default();
        weights
            .indexed_iter()
            .try_for_each(|((row, column), &weight)| entries.add_cell(row, column, weight))?;
        let mut hasher = Sha256::new();
        weights.iter().for_each(|weight| hasher.update(weight.to_le_bytes()));
        Ok(Self {
            hash: hex::encode(hasher.finalize()),
            ..entries.finish(weights.nrows(), Vec::new())?
        })
    }

    /// How many units it joins.
    pub fn units(&self) -> usize {
        self.weights.size()
    }

    /// As a square array.
    pub fn to_array(&self) -> ndarray::Array2<f64> {
        let mut array = ndarray::Array2::zeros((self.units(), self.units()));
        self.weights.entries().for_each(|(row, column, weight)| array[(row, column)] = weight);
        array
    }

    fn of_npy(file: &[u8]) -> Result<Self> {
        let array = table::array_of_npy(file)?;
        let flaw = |_| format!("its shape is {:?}, and a matrix has two axes", array.shape());
        Self::from_array(
            array.view().into_dimensionality::<Ix2>().map_err(flaw).map_err(Error::Input)?,
        )
    }
}

fn refuse<T>(flaw: impl Into<String>) -> Result<T> {
    Err(Error::Input(flaw.into()))
}

fn check_square(rows: usize, columns: usize) -> Result<()> {
    if rows == columns {
        return Ok(());
    }
    let [rows, columns] = [rows, columns].map(grouped);
    refuse(format!(
        "it is not square: it has {rows} rows of {columns} numbers. A matrix needs a row and a column \
         for each unit, and a list of edges needs the columns source, target and weight"
    ))
}

/// Weights as they are read: the unit that receives each, the one that sends it, and its value.
#[derive(Default)]
struct Entries(Vec<(u32, u32, f64)>);

impl Entries {
    fn add_cell(&mut self, row: usize, column: usize, weight: f64) -> Result<()> {
        self.add(row, column, weight).map_err(|error| {
            error.within(format_args!("in row {}, column {} of the matrix, ", row + 1, column + 1))
        })
    }

    fn add(&mut self, target: usize, source: usize, weight: f64) -> Result<()> {
        if weight.is_nan() || weight.abs() > MAX_MAGNITUDE {
            return refuse(format!(
                "the weight is {weight:e}, which is not a usable number. Where there is no wire, it must be 0"
            ));
        }
        if weight != 0.0 && self.0.len() == MAX_WEIGHTS {
            return refuse(format!(
                "there is one weight more than the {} allowed",
                grouped(MAX_WEIGHTS)
            ));
        }
        self.0.extend((weight != 0.0).then_some((target as u32, source as u32, weight)));
        Ok(())
    }

    /// Weights between the same two units add up. The order of the entries leaves no trace.
    fn finish(mut self, units: usize, names: Vec<String>) -> Result<Matrix> {
        if !(1..=MAX_UNITS as usize).contains(&units) {
            let [units, most] = [units, MAX_UNITS as usize].map(grouped);
            return refuse(format!("it has {units} units, and from 1 to {most} are allowed"));
        }
        self.0.sort_by_key(|&(target, source, _)| (target, source));
        let together = self.0.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let summed = together
            .map(|same| (same[0].0, same[0].1, same.iter().map(|entry| entry.2).sum::<f64>()));
        Ok(Matrix {
            hash: String::new(),
            names,
            is_edge_list: false,
            weights: Sparse::from_entries(units, summed.filter(|entry| entry.2 != 0.0)),
        })
    }
}
