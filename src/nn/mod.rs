//! Layers as forward and backward pairs, and the optimizer.
//!
//! Activations are flat slices laid out `[feature][sample]`. SIMD lanes then run across samples, so
//! no width is awkward, and stacking two inputs is putting one after the other. Any number of
//! samples is right; multiples of 8 are fast.
//!
//! A layer owns no numbers, only [`Slot`]s in one flat list of [`Parameters`]. Gradients are a list
//! of the same shape, to which each backward pass adds. Models train in `f32` and are checked in
//! `f64` by [`check::assert_gradient`].

mod adam;
mod attention;
mod buffer;
pub mod check;
mod curve;
pub mod gelu;
mod linear;
mod norm;
mod outer;
mod parameters;
pub mod product;
mod real;
mod shards;
pub mod softmax;
mod stack;

pub use adam::Adam;
pub use attention::CausalAttention;
pub use buffer::{Buffer, add_to};
pub use curve::{Curve, Point};
pub use linear::Linear;
pub use norm::{LayerNorm, Normalized};
pub use parameters::{Init, Parameters, Slot};
pub use real::{Real, load_padded, store_clipped};
pub use shards::{Pool, SHARDS, sum_shards};
