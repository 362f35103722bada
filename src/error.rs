//! The one error type. Its variants say whose move it is; its text is shown to users as it stands.

/// Why a run gave no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A setting, a text or a file that the user can mend.
    #[error("{0}")]
    Input(String),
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

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A count as messages show it: `1,048,576`.
pub fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// Users' text inside a message: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("{:?}", shown + ellipsis)
}
