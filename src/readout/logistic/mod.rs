//! The logistic readout: softmax regression from [h; 1] to the next character, trained by Adam.
//!
//! States are kept and multiplied as bytes, which is twice as fast as f32 in a quarter of the
//! memory. Where that rounding would show, in states that barely vary or through weights that
//! grow large, the fit starts again in f32.

mod block;
mod budget;
mod bytes;
mod descent;
mod fit;
mod floats;
mod states;
mod whitening;

pub(crate) use budget::Budget;
pub(crate) use fit::{Fit, Fitted};
pub(crate) use whitening::Whitening;
