//! Named tensors and the settings that they were trained with, as a safetensors file.

use std::collections::HashMap;

use bytemuck::Pod;
use ndarray::ArrayD;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Error, Result, settings::Link};

/// The one key of the file's metadata. With more, their order would differ from run to run.
const KEY: &str = "phiscope";

/// What a model's file, or a checkpoint's, holds.
#[derive(Debug, Clone)]
pub struct Archive {
    /// The command and its settings, as `phiscope run` takes them.
    pub link: Link,
    /// A checkpoint's learning curve. A finished model's is null.
    pub(crate) curve: Value,
    /// In order of name.
    tensors: Vec<Tensor>,
}

/// A tensor's values, in whichever type it has.
#[derive(Debug, Clone, PartialEq)]
pub enum Numbers {
    /// Symbols.
    U8(ArrayD<u8>),
    /// Counts and indices.
    U32(ArrayD<u32>),
    /// Weights.
    F32(ArrayD<f32>),
    /// Constants, such as a temperature.
    F64(ArrayD<f64>),
}

#[derive(Debug, Clone)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
    dtype: Dtype,
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    link: String,
    curve: Value,
    /// Of the rest of this header and of the tensors: safetensors checks only their lengths.
    sha256: String,
}

pub(crate) trait Element: Pod + Into<f64> {
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {$(
        impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
        }
    )*};
}
elements!(u8 => U8, u32 => U32, f32 => F32, f64 => F64);

impl Tensor {
    fn values<T: Element>(&self) -> Vec<T> {
        self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }

    fn array<T: Element>(&self) -> Result<ArrayD<T>> {
        ArrayD::from_shape_vec(&*self.shape, self.values()).map_err(|error| flaw(error.to_string()))
    }
}

/// What is wrong with a file, as a phrase. The caller knows which file it is.
fn flaw(phrase: impl Into<String>) -> Error {
    Error::Input(phrase.into())
}

impl Archive {
    pub(crate) fn new(link: Link) -> Self {
        Self { link, curve: Value::Null, tensors: Vec::new() }
    }

    /// Its tensors' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.iter().map(|tensor| &*tensor.name)
    }

    /// The tensor of this name.
    pub fn array(&self, name: &str) -> Result<Numbers> {
        let tensor = self.find(name)?;
        match tensor.dtype {
            Dtype::U8 => tensor.array().map(Numbers::U8),
            Dtype::U32 => tensor.array().map(Numbers::U32),
            Dtype::F32 => tensor.array().map(Numbers::F32),
            Dtype::F64 => tensor.array().map(Numbers::F64),
            other => Err(flaw(format!("no model has a tensor of {other:?}"))),
        }
    }

    pub(crate) fn shape(&self, name: &str) -> Result<&[usize]> {
        Ok(&self.find(name)?.shape)
    }

    pub(crate) fn add<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        let place = self.tensors.partition_point(|tensor| *tensor.name < *name);
        self.tensors.insert(
            place,
            Tensor { name: name.into(), shape: shape.into(), dtype: T::DTYPE, bytes },
        );
    }

    fn find(&self, name: &str) -> Result<&Tensor> {
        let found = self.tensors.iter().find(|tensor| tensor.name == name);
        found.ok_or_else(|| flaw(format!("it has no tensor {name}")))
    }

    /// A tensor's values, which must be finite and of this type and shape.
    pub(crate) fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>> {
        let tensor = self.find(name)?;
        if (tensor.dtype, &tensor.shape[..]) != (T::DTYPE, shape) {
            let (found, needed) = ((tensor.dtype, &tensor.shape), (T::DTYPE, shape));
            return Err(flaw(format!(
                "its tensor {name} is {found:?}, and its settings need {needed:?}"
            )));
        }
        let values = tensor.values::<T>();
        let is_finite = values.iter().all(|&value| value.into().is_finite());
        is_finite.then_some(values).ok_or_else(|| flaw(format!("its tensor {name} is not finite")))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header =
            Header { link: self.link.to_string(), curve: self.curve.clone(), sha256: self.hash() };
        let header = serde_json::to_string(&header).expect("a header is plain data");
        let views = self.tensors.iter().map(|Tensor { name, shape, dtype, bytes }| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the shape is the values'"))
        });
        let bytes = safetensors::serialize(views, Some(HashMap::from([(KEY.into(), header)])));
        bytes.expect("the header is small")
    }

    /// Reads a file's contents, and refuses them if they are damaged or another program's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unreadable = |error| {
            flaw(format!("it is not a safetensors file, or is damaged or cut short ({error})"))
        };
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let header = metadata.metadata().as_ref().and_then(|fields| fields.get(KEY));
        let header =
            header.ok_or(flaw("it is a safetensors file, but not a model that phiscope saved"))?;
        let damaged = || flaw("it is damaged: its contents do not match their checksum");
        let Header { link, curve, sha256 } = serde_json::from_str(header).map_err(|_| damaged())?;
        let link = Link::parse(&link);
        link.check_version()?;

        let file = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let tensor = |(name, view): (String, TensorView)| Tensor {
            name,
            shape: view.shape().into(),
            dtype: view.dtype(),
            bytes: view.data().into(),
        };
        let mut tensors: Vec<Tensor> = file.tensors().into_iter().map(tensor).collect();
        tensors.sort_by(|a, b| a.name.cmp(&b.name));
        let archive = Self { link, curve, tensors };
        if archive.hash() == sha256 { Ok(archive) } else { Err(damaged()) }
    }

    fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        hasher.update(serde_json::json!([self.link.to_string(), self.curve]).to_string());
        for Tensor { name, shape, dtype, bytes } in &self.tensors {
            hasher.update(serde_json::json!([name, shape, dtype]).to_string());
            hasher.update(bytes);
        }
        hex::encode(hasher.finalize())
    }
}
