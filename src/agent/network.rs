//! What training asks of an agent's layers.

use serde::Serialize;

use super::world::OBSERVED;
use crate::nn::{Buffer, Init, Real};

/// Layers from an observation to the features that the policy head reads. A network remembers the
/// episode's steps, so that it can go back through them.
pub(super) trait Network<T>: Send {
    /// The number of features.
    fn width(&self) -> usize;

    /// Forgets the episode: the state starts again from zero.
    fn reset(&mut self);

    fn forward(&mut self, parameters: &[T], observation: &[T]) -> &[T];

    /// Adds to the gradients, given those of each step's features and the loss's slope in
    /// [`Self::mean_phi`].
    fn backward(&self, parameters: &[T], gradients: &mut [T], d_features: &[Buffer<T>], d_phi: f64);

    /// Auto-Φ over the layers and the episode's steps, where the network has one.
    fn mean_phi(&self) -> Option<f64> {
        None
    }

    /// The inside of the network after its latest step.
    fn inside(&self) -> Inside;
}

/// A picture of a network. Activations are `[feature][world]`; what it lacks is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Inside {
    /// From the first to the last.
    pub layers: Vec<LayerInside>,
    /// What all the layers hear at the next step.
    pub workspace: Vec<f32>,
}

/// A picture of one layer.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct LayerInside {
    /// The hidden state h.
    pub hidden: Vec<f32>,
    /// The meta-state μ.
    pub meta: Vec<f32>,
    /// Its Auto-Φ.
    pub phi: Option<f64>,
    /// Of the window's covariance, largest first.
    pub eigenvalues: Vec<f64>,
}

pub(super) fn picture<T: Real>(values: &[T]) -> Vec<f32> {
    values.iter().map(|value| value.to_f64() as f32).collect()
}

/// The width of a layer's input, and how the map from it starts.
pub(super) fn input_of(layer: usize, width: usize) -> (usize, Init) {
    if layer == 0 { (OBSERVED, Init::Normal(1.0)) } else { (width, Init::he(width)) }
}
