//! Named tensors and the settings that they were trained with, as a safetensors file.

use std::{collections::HashMap, fmt::Display, path::Path};

use bytemuck::Pod;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    Error, Result,
    cli::files,
    nn::Curve,
    settings::{Link, Settings},
};

/// The one key of the file's metadata. With more, their order would differ from run to run.
const KEY: &str = "phiscope";
const MAX_BYTES: u64 = 16 << 30;

#[derive(Debug, Clone)]
pub struct Archive {
    /// The command and its settings, as `phiscope run` takes them.
    pub link: Link,
    /// Only a checkpoint has one.
    pub curve: Option<Curve>,
    /// In order of name.
    pub tensors: Vec<Tensor>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    pub name: String,
    pub shape: Vec<usize>,
    pub dtype: Dtype,
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    link: String,
    curve: Option<Curve>,
    /// Of the rest of this header and of the tensors: safetensors checks only their lengths.
    sha256: String,
}

pub trait Element: Pod + Into<f64> {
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

/// What is wrong with a file, as a phrase.
pub type Flaw = String;

pub fn refuse(path: &Path, flaw: impl Display) -> Error {
    Error::Input(format!("{path:?} cannot be used: {flaw}"))
}

impl Tensor {
    pub fn values<T: Element>(&self) -> Vec<T> {
        self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

impl Archive {
    pub fn new(link: Link) -> Self {
        Self { link, curve: None, tensors: Vec::new() }
    }

    pub fn add<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        let place = self.tensors.partition_point(|tensor| *tensor.name < *name);
        self.tensors.insert(
            place,
            Tensor { name: name.into(), shape: shape.into(), dtype: T::DTYPE, bytes },
        );
    }

    pub fn find(&self, name: &str) -> Result<&Tensor, Flaw> {
        let found = self.tensors.iter().find(|tensor| tensor.name == name);
        found.ok_or_else(|| format!("it has no tensor {name}"))
    }

    /// A tensor's values, which must be finite and of this type and shape.
    pub fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, Flaw> {
        let tensor = self.find(name)?;
        if (tensor.dtype, &tensor.shape[..]) != (T::DTYPE, shape) {
            let (found, needed) = ((tensor.dtype, &tensor.shape), (T::DTYPE, shape));
            return Err(format!(
                "its tensor {name} is {found:?}, and its settings need {needed:?}"
            ));
        }
        let values = tensor.values::<T>();
        let is_finite = values.iter().all(|&value| value.into().is_finite());
        is_finite.then_some(values).ok_or_else(|| format!("its tensor {name} is not finite"))
    }

    pub fn settings<S: Settings>(&self) -> Result<S, Flaw> {
        let (settings, problems) = S::from_link(&self.link);
        problems.into_iter().next().map_or(Ok(settings), Err)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let header =
            Header { link: self.link.to_string(), curve: self.curve.clone(), sha256: self.hash() };
        let header = serde_json::to_string(&header).expect("a header is plain data");
        let views = self.tensors.iter().map(|Tensor { name, shape, dtype, bytes }| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the shape is the values'"))
        });
        let bytes = safetensors::serialize(views, Some(HashMap::from([(KEY.into(), header)])));
        files::write(path, &bytes.expect("the header is small"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        // Its size on disk, so that a device that never ends is not read for ever.
        let size = path.metadata().map_or(0, |file| file.len());
        if size > MAX_BYTES {
            return Err(refuse(path, "it is larger than any phiscope model"));
        }
        Self::parse(&files::read(path, size)?).map_err(|flaw| refuse(path, flaw))
    }

    fn parse(bytes: &[u8]) -> Result<Self, Flaw> {
        let unreadable =
            |error| format!("it is not a safetensors file, or is damaged or cut short ({error})");
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let header = metadata.metadata().as_ref().and_then(|fields| fields.get(KEY));
        let header =
            header.ok_or("it is a safetensors file, but not a model that phiscope saved")?;
        let damaged = || "it is damaged: its contents do not match their checksum".to_owned();
        let Header { link, curve, sha256 } = serde_json::from_str(header).map_err(|_| damaged())?;
        let link = Link::parse(&link);
        link.check_version().map_err(|error| error.to_string())?;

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
