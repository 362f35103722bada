//! An outcome's forms in files: JSON, and CSV made from that.

pub(crate) mod csv;
mod json;
mod migration;

pub use json::Report;
