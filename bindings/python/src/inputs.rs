//! Python's arrays, data frames and bytes, found by the names that the settings give them.
//! `phiscope/_inputs.py` makes these forms.

use std::{collections::HashMap, io::Read, sync::Arc};

use phiscope::{
    Control, Error, Result,
    corpus::Corpus,
    io::{Opened, Sources, disk::Files},
    table::{Cells, Held, Npy},
};
use pyo3::{buffer::PyBuffer, exceptions::PyTypeError, prelude::*, pybacked::PyBackedBytes};

/// Bytes that stay in the Python object which has them.
pub struct Lent(PyBuffer<u8>);

impl FromPyObject<'_, '_> for Lent {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let buffer = Some(PyBuffer::get(&object)?).filter(|buffer| buffer.is_c_contiguous());
        buffer.map(Self).ok_or_else(|| PyTypeError::new_err("the bytes must be contiguous"))
    }
}

impl Lent {
    pub fn bytes(&self) -> &[u8] {
        let bytes = self.0.as_slice_ptr().expect("they are contiguous");
        // SAFETY: the buffer keeps the memory alive and in place. As with any NumPy function that
        // releases the GIL, callers must not write to the array meanwhile, and the docs say so.
        #[allow(unsafe_code)]
        unsafe {
            bytes.as_ref()
        }
    }
}

/// The header of its .npy file, and its numbers.
#[derive(FromPyObject)]
pub struct Array(PyBackedBytes, Lent);

impl Array {
    fn npy(&self) -> Npy<'_> {
        Npy { header: &self.0, data: self.1.bytes() }
    }
}

#[derive(FromPyObject)]
pub enum Column {
    Numbers(Array),
    Texts(Vec<String>),
}

#[derive(FromPyObject)]
pub enum Given {
    #[pyo3(from_item_all)]
    Array { array: Array, channels: Vec<String> },
    #[pyo3(from_item_all)]
    Conditions { conditions: Vec<(String, Array)>, channels: Vec<String> },
    #[pyo3(from_item_all)]
    Columns { columns: Vec<(String, Column)> },
    #[pyo3(from_item_all)]
    Contents { contents: PyBackedBytes },
    #[pyo3(from_item_all)]
    Path { path: String },
}

/// What Python gave, and for any other name this machine's files.
pub struct Inputs<'a> {
    pub given: &'a HashMap<String, Given>,
    pub files: Files,
}

impl Sources for Inputs<'_> {
    fn corpus(&self, name: &str, control: &dyn Control) -> Result<Arc<Corpus>> {
        match self.given.get(name) {
            None => self.files.corpus(name, control),
            Some(Given::Contents { contents }) => Corpus::from_text(name, contents).map(Arc::new),
            Some(_) => Err(Error::Input("a text must be a name, a path or bytes".into())),
        }
    }

    fn open(&self, name: &str) -> Result<Opened<'_>> {
        match self.given.get(name) {
            None => self.files.open(name),
            Some(Given::Path { path }) => self.files.open(path),
            Some(Given::Contents { contents }) => Ok(Opened::from(&contents[..])),
            Some(Given::Array { array, .. }) => {
                let Npy { header, data } = array.npy();
                let size = Some((header.len() + data.len()) as u64);
                Ok(Opened { reader: Box::new(header.chain(data)), size })
            }
            Some(_) => Err(Error::Input("it must be one array, a path or bytes".into())),
        }
    }

    fn held(&self, name: &str) -> Option<Held<'_>> {
        Some(match self.given.get(name)? {
            Given::Array { array, channels } => Held::Array(array.npy(), channels),
            Given::Conditions { conditions, channels } => Held::Conditions(
                conditions.iter().map(|(name, array)| (&**name, array.npy())).collect(),
                channels,
            ),
            Given::Columns { columns } => {
                Held::Columns(columns.iter().map(|(name, own)| (&**name, own.cells())).collect())
            }
            Given::Contents { .. } | Given::Path { .. } => return None,
        })
    }
}

impl Column {
    fn cells(&self) -> Cells<'_> {
        match self {
            Self::Numbers(array) => Cells::Numbers(array.npy()),
            Self::Texts(texts) => Cells::Texts(texts),
        }
    }
}
