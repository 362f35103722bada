//! See and measure integrated information (Φ) in small recurrent systems.

mod error;
pub mod math;
pub mod nn;
pub mod settings;

pub use error::{Error, Result};
