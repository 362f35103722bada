//! What takes one matrix and gives another: a fitted reservoir, and Auto-Φ.

use bytemuck::{Pod, cast_slice};
use phiscope::{
    Result,
    experiment::forecast::Forecaster,
    io::Archive,
    ndarray::{Array2, ArrayView2},
    phi::auto,
    table::Series,
};
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyByteArray};

use crate::{
    inputs::Lent,
    waiting::{Watching, wait_for},
};

/// Aligned f64 numbers row by row, and their shape.
#[derive(FromPyObject)]
pub struct Matrix(Lent, [usize; 2]);

impl Matrix {
    fn view(&self) -> ArrayView2<'_, f64> {
        let numbers = if self.0.bytes().is_empty() { &[] } else { cast_slice(self.0.bytes()) };
        ArrayView2::from_shape(self.1, numbers).expect("the shape is the array's own")
    }
}

/// Numbers row by row, and their shape.
type Returned<'py> = (Bound<'py, PyByteArray>, (usize, usize));

fn returned<T: Pod>(py: Python<'_>, array: Array2<T>) -> Returned<'_> {
    let numbers = array.as_slice().expect("a new array is stored row by row");
    (PyByteArray::new(py, cast_slice(numbers)), array.dim())
}

fn open((model, rows): &(PyBackedBytes, Matrix)) -> Result<(Forecaster, Series)> {
    let model = Forecaster::from_archive(&Archive::from_bytes(model)?)?;
    Ok((model, Series::from_array(&vec![""; rows.1[1]], rows.view())?))
}

#[pyfunction]
pub fn states(py: Python<'_>, model: PyBackedBytes, rows: Matrix) -> PyResult<Returned<'_>> {
    let states = wait_for(py, Watching::default(), (model, rows), |given, control| {
        open(given).and_then(|(model, series)| model.all_states(&series, control))
    });
    Ok(returned(py, states?))
}

#[pyfunction]
pub fn predict(py: Python<'_>, model: PyBackedBytes, rows: Matrix) -> PyResult<Returned<'_>> {
    let outputs = wait_for(py, Watching::default(), (model, rows), |given, control| {
        open(given).and_then(|(model, series)| model.predict(&series, control))
    });
    Ok(returned(py, outputs?))
}

#[pyfunction]
pub fn generate(
    py: Python<'_>,
    model: PyBackedBytes,
    rows: Matrix,
    steps: usize,
) -> PyResult<Returned<'_>> {
    let outputs = wait_for(py, Watching::default(), (model, rows), move |given, control| {
        open(given).and_then(|(model, series)| model.generate(&series, steps, control))
    });
    Ok(returned(py, outputs?))
}

#[pyfunction]
pub fn auto_phi(py: Python<'_>, window: Matrix, rank: usize) -> PyResult<(f64, Returned<'_>)> {
    let (phi, gradient) = wait_for(py, Watching::default(), window, move |window, _| {
        auto::of_window(window.view(), rank)
    })?;
    Ok((phi, returned(py, gradient)))
}
