//! Joining activations.

use super::{Buffer, Real};

impl<T: Real> Buffer<T> {
    /// `[a; b; …]`: the features of each part in turn.
    pub fn stacked(parts: &[&[T]]) -> Self {
        let mut whole = Self::zeros(parts.iter().map(|part| part.len()).sum());
        let mut start = 0;
        for part in parts {
            whole[start..][..part.len()].copy_from_slice(part);
            start += part.len();
        }
        whole
    }
}
