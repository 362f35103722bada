//! Texts, tables and saved models, from bytes or readers, so that every shell has them.

mod archive;
pub mod corpus;
#[cfg(feature = "files")]
pub mod disk;
mod matrix;
mod sources;
pub mod table;
mod unicode;

pub use archive::{Archive, Numbers};
pub use matrix::Matrix;
pub(crate) use matrix::transition_table;
pub use sources::{InMemory, Opened, Sources};
