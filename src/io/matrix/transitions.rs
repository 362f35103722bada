//! A transition table, as PyPhi's users keep it.

use ndarray::{Array2, Axis};

use super::{refuse, text};
use crate::{Result, io::table};

/// Its numbers, with a row for each state, and its columns' names if it has any.
pub(crate) fn transition_table(file: &[u8]) -> Result<(Array2<f64>, Vec<String>)> {
    if !file.starts_with(b"\x93NUMPY") {
        return text::rectangle(file);
    }
    let array = table::array_of_npy(file)?;
    let (shape, last) = (array.shape().to_vec(), array.ndim().saturating_sub(1));
    // PyPhi also gives each unit an axis of its own, and may end with one for off and on.
    let is_by_unit =
        |axes: &[usize]| axes.split_last().is_some_and(|(&units, own)| own == vec![2; units]);
    let by_unit = match shape[..] {
        [rows, columns] => {
            return Ok((
                Array2::from_shape_fn((rows, columns), |(row, column)| array[[row, column]]),
                Vec::new(),
            ));
        }
        _ if is_by_unit(&shape) => array.view(),
        [.., 2] if is_by_unit(&shape[..last]) => array.index_axis(Axis(last), 1),
        _ => {
            return refuse(format!(
                "its shape is {shape:?}. A table has two axes, or one of length 2 for each unit and then one for the units"
            ));
        }
    };
    let units = by_unit.ndim() - 1;
    let chance = |(state, unit)| {
        by_unit[&*Vec::from_iter((0..units).map(|axis| state >> axis & 1).chain([unit]))]
    };
    Ok((Array2::from_shape_fn((1 << units, units), chance), Vec::new()))
}
