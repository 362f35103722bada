//! Why a run gave no result, or a measurement no number. Both are shown to users as they stand.

use serde::{Deserialize, Serialize};

/// Why a run gave no result. The variants say whose move it is.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A setting, a text or a file that the user can mend.
    #[error("{0}")]
    Input(String),
    /// The input is well formed, but has no such figure.
    #[error("{}", .0.reason)]
    Undefined(#[from] Undefined),
    /// The GPU could not do the job. The CPU still can.
    #[error("{0}")]
    Device(String),
    /// Anything else: a full disk, a dead worker.
    #[error("{0}")]
    Failed(String),
    /// The caller no longer wants the result.
    #[error("cancelled")]
    Cancelled,
}

/// A result whose error is, unless another is named, phiscope's own.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A measurement, or why the settings and the input allow none. That is an answer, not a failure.
pub type Measured<T> = Result<T, Undefined>;

/// Why a measurement has no number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[error("{words}: {reason}")]
pub struct Undefined {
    /// What stands in the number's place, such as "undefined" or "diverged at step 9".
    pub words: String,
    /// The cause, as a phrase.
    pub reason: String,
}

impl Error {
    /// Whether the user can mend it by giving other settings or another input.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Input(_) | Self::Undefined(_))
    }

    /// Says where bad input was met. Other errors are not about the input, and stay as they are.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        if self.is_bad_input() { Self::Input(format!("{place}{self}")) } else { self }
    }
}

impl Undefined {
    /// With the usual word in the number's place.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { words: "undefined".into(), reason: reason.into() }
    }
}

impl From<Undefined> for String {
    fn from(undefined: Undefined) -> Self {
        undefined.to_string()
    }
}

/// Takes an undefined measurement as an answer, and leaves every other error one.
pub(crate) fn measured<T>(result: Result<T>) -> Result<Measured<T>> {
    match result {
        Err(Error::Undefined(undefined)) => Ok(Err(undefined)),
        other => other.map(Ok),
    }
}
