//! The scoreboard: every kind of model on one text, at matched sizes.
//!
//! Each [`Entry`] is an experiment of its own, so the page can give them to several workers, and
//! then hand their [`Standing`]s to [`Findings`].

mod contest;
mod entry;

pub use contest::{Findings, Scoreboard, Standing};
pub use entry::{Entry, Family, entries};
