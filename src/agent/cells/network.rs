//! What training asks of an agent's layers.

use serde::Serialize;

use crate::{
    nn::{Buffer, Real},
    settings::Lesion,
};

/// Layers from an observation to the features that the heads read. Their state is the caller's, and
/// like every activation is `[feature][life]`. A network keeps a record of its steps, so that it can
/// go back through them.
pub(in crate::agent) trait Network<T: Real>: Send {
    /// The number of features.
    fn width(&self) -> usize;

    /// How much of the state each layer has, in order.
    fn state_widths(&self) -> Vec<usize>;

    /// The state that lives begin with.
    fn blank_state(&self, lives: usize) -> Buffer<T> {
        Buffer::zeros(self.state_widths().iter().sum::<usize>() * lives)
    }

    /// Is told that new lives begin.
    fn begin(&mut self) {
        self.forget();
    }

    /// Drops the record of the steps so far.
    fn forget(&mut self);

    /// Moves the state on by a step, and returns the features.
    fn forward(&mut self, parameters: &[T], state: &mut Buffer<T>, observation: &[T]) -> &[T];

    /// The state that would follow this one. It leaves no trace.
    fn peek(&self, parameters: &[T], state: &[T], observation: &[T]) -> Buffer<T>;

    /// Adds to the gradients, given those of each step's features and the loss's slope in
    /// [`Self::mean_phi`].
    fn backward(&self, parameters: &[T], gradients: &mut [T], d_features: &[Buffer<T>], d_phi: f64);

    /// Auto-Φ over the layers, the lives and the recorded steps, where the network has one.
    fn mean_phi(&self) -> Option<f64> {
        None
    }

    /// One life's Auto-Φ at the latest step, over the layers.
    fn phi(&self, _life: usize) -> Option<f64> {
        None
    }

    /// Sets to 0 the weights that carry a part's signal, if the network has that part.
    fn silence(&self, _parameters: &mut [T], _lesion: Lesion) {}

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
