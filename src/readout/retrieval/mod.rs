//! Prediction by retrieval: find the stored states near this one, and see what followed them.
//!
//! A reservoir forgets at a steady rate, so two states are the nearer the longer the texts behind
//! them agree. Neighbours are counted in shells of distance, and the [`Mixer`] lets each shell refine
//! the guess of those outside it, as an n-gram model does with longer contexts. The outermost guess
//! is the ridge readout's. Nothing is trained by gradient descent.

mod index;
mod mixer;
mod states;
#[cfg(test)]
mod tests;

pub(crate) use index::Index;
pub(crate) use mixer::{Evidence, Mixer};
pub(crate) use states::{KEY_WIDTH, Key, States, key_map};
