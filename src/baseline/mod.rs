//! What a reservoir is measured against: counting, and a small transformer.

pub(crate) mod ngram;
pub(crate) mod transformer;
