//! This machine's files: inputs by their paths, text8 from its cache, and safe writing.

mod download;
mod files;
pub(crate) mod read;
pub(crate) mod text8;
pub(crate) mod write;

pub use files::Files;
