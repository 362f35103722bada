//! Some variables over time.

use std::ops::Range;

use ndarray::{Array2, AsArray, Ix2};
use sha2::{Digest, Sha256};

use super::{cell::Cell, roles::Roles, values::Values};
use crate::{Error, Result};

/// Some variables over time.
#[derive(Debug, Clone)]
pub struct Series {
    /// Of the variables. A column with no name has its number.
    pub names: Vec<String>,
    /// The conditions' names. There are none without a condition column.
    pub conditions: Vec<String>,
    /// The time from one row to the next, if a column gives it.
    pub step: Option<f64>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
    /// SHA-256 of the file or the array. Simulated data have none.
    pub hash: String,
    /// Every column of the file, and what it is used for.
    pub(crate) roles: Roles,
    /// In order.
    pub(crate) stretches: Vec<Stretch>,
    /// One for each variable.
    pub(super) columns: Vec<Values>,
}

/// Rows with no gap, and no change of trial or condition.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stretch {
    pub rows: Range<usize>,
    pub condition: usize,
}

impl Series {
    /// One unbroken recording, with a row for each moment and a column for each name. Nothing is
    /// guessed: every column is a variable, whatever it is called and whatever it holds.
    ///
    /// ```
    /// use phiscope::{ndarray::array, table::Series};
    ///
    /// let values = array![[0.5, 1.0], [0.25, 3.0], [2.0, 1.5]];
    /// assert_eq!(Series::from_array(&["trial", "time"], &values)?.to_array(), values);
    /// # Ok::<(), phiscope::Error>(())
    /// ```
    pub fn from_array<'a>(names: &[&str], values: impl AsArray<'a, f64, Ix2>) -> Result<Self> {
        Self::of_rows(names, values.into().rows().into_iter().map(|row| row.to_vec()))
    }

    /// The same from rows that come one at a time.
    pub fn of_rows(names: &[&str], rows: impl Iterator<Item = Vec<f64>>) -> Result<Self> {
        let mut series = Self::new(Roles::all_variables(names)?);
        let mut hasher = Sha256::new();
        for (number, row) in (1..).zip(rows) {
            if row.len() != names.len() {
                let counts = format!("{} values, and there are {} names", row.len(), names.len());
                return Err(Error::Input(format!("row {number} has {counts}")));
            }
            if let Some(place) = row.iter().position(|&value| Cell::of(value).number().is_none()) {
                let (column, value) = (series.roles.describe(place), row[place]);
                let fault = format!("has {value:e}, which is not a usable number");
                return Err(Error::Input(format!("row {number}, {column} {fault}")));
            }
            hasher.update(bytemuck::cast_slice(&row));
            series.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        }
        series.stretches.push(Stretch { rows: 0..series.rows(), condition: 0 });
        Ok(Self { hash: hex::encode(hasher.finalize()), ..series })
    }

    /// With no rows yet.
    pub(super) fn new(roles: Roles) -> Self {
        let names = roles.variables.iter().map(|&column| roles.names[column].clone()).collect();
        let columns = vec![Values::default(); roles.variables.len()];
        let (conditions, step, notes, hash, stretches) = Default::default();
        Self { names, conditions, step, notes, hash, roles, stretches, columns }
    }

    /// How many moments it has.
    pub fn rows(&self) -> usize {
        self.columns[0].len()
    }

    /// The runs of rows that no gap, and no change of trial or condition, breaks. They are in order.
    pub fn unbroken(&self) -> impl Iterator<Item = Range<usize>> {
        self.stretches.iter().map(|stretch| stretch.rows.clone())
    }

    /// A row for each moment, and a column for each variable.
    pub fn to_array(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.rows(), self.columns.len()), |(row, variable)| {
            self.value(row, variable)
        })
    }

    #[inline]
    pub(crate) fn value(&self, row: usize, variable: usize) -> f64 {
        self.columns[variable].get(row)
    }

    /// Fills `values` with a variable's first.
    pub(crate) fn column(&self, variable: usize, values: &mut [f64]) {
        self.columns[variable].copy(0, values);
    }
}
