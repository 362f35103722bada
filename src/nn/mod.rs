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
pub(crate) mod gelu;
mod linear;
mod norm;
mod outer;
mod parameters;
pub(crate) mod product;
mod real;
mod shards;
pub(crate) mod softmax;
pub(crate) mod squash;
mod stack;

pub use adam::Adam;
pub(crate) use attention::CausalAttention;
pub use buffer::Buffer;
pub(crate) use buffer::add_to;
pub(crate) use curve::Curve;
pub use curve::Point;
pub use linear::Linear;
pub(crate) use norm::{LayerNorm, Normalized};
pub use parameters::{Init, Parameters, Slot};
pub use real::Real;
pub(crate) use real::{load_padded, store_clipped};
pub(crate) use shards::{Pool, SHARDS, sum_shards};
