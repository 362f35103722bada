//! What a reservoir is measured against: counting, and a small transformer.

pub mod ngram;
pub mod transformer;
