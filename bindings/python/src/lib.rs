//! `phiscope._native`: what the Python package calls. Settings cross as text, results as JSON, and
//! arrays as bytes. `phiscope/_native.pyi` has the types.

#![deny(unsafe_code)]

mod arrays;
mod experiments;
mod inputs;
mod waiting;

use std::ffi::OsString;

use phiscope::cli;
use pyo3::prelude::*;

/// Runs the command line as this process's only work, and gives its exit code.
#[pyfunction]
fn command(py: Python, launcher: Vec<OsString>, arguments: Vec<OsString>) -> PyResult<u8> {
    if let Some((name, value)) = cli::quieting_variable() {
        py.import("os")?.getattr("environ")?.set_item(name, value)?;
    }
    Ok(py.detach(|| cli::embedded(launcher, arguments)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrays::{auto_phi, generate, predict, states},
        command,
        experiments::{describe, run},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
