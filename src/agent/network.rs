//! What training asks of an agent's layers, and how wide each kind is built.

use serde::Serialize;

use super::{
    baseline::{Dense, Stack},
    gru::Gru,
    riiu_stack::RiiuStack,
    world::{MOVES, OBSERVED},
};
use crate::{
    nn::{Buffer, Init, Parameters, Real},
    phi::auto::AutoPhi,
    settings::{AgentSettings, Cell},
};

/// Layers from an observation to the features that the policy head reads. A network remembers the
/// episode's steps, so that it can go back through them.
pub trait Network<T>: Send {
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
    pub layers: Vec<LayerInside>,
    pub workspace: Vec<f32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct LayerInside {
    pub hidden: Vec<f32>,
    pub meta: Vec<f32>,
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

/// The layers of one kind of agent. The GRU and the MLP get the width that brings them nearest to
/// the RIIU's number of parameters.
pub fn build<T: Real>(
    parameters: &mut Parameters<T>,
    settings: &AgentSettings,
    cell: Cell,
) -> Box<dyn Network<T>> {
    let layers = settings.layers as usize;
    let window = |width| AutoPhi::new(width, settings.window as usize, settings.rank as usize);
    let matched = |size| matched_width(settings, size);
    match cell {
        Cell::Riiu | Cell::RiiuNoMeta => {
            Box::new(RiiuStack::new(parameters, settings, cell, window))
        }
        Cell::Gru => Box::new(Stack::<T, Gru>::new(parameters, layers, matched(Gru::size))),
        Cell::Mlp => Box::new(Stack::<T, Dense>::new(parameters, layers, matched(Dense::size))),
    }
}

/// `layer_size` gives a layer's parameters from the widths of its input and its output.
fn matched_width(settings: &AgentSettings, layer_size: fn(usize, usize) -> usize) -> usize {
    let total = |width, layer_size: &dyn Fn(usize) -> usize| {
        let inputs = (0..settings.layers as usize).map(|layer| input_of(layer, width).0);
        inputs.map(layer_size).sum::<usize>() + (width + 1) * MOVES
    };
    let riiu_layer = |input| super::riiu_stack::shape(settings, Cell::Riiu, input).parameters();
    let target = total(settings.hidden as usize, &riiu_layer);
    let size = |width| total(width, &|input| layer_size(input, width));
    let over = (1..).find(|&width| size(width) >= target).expect("sizes grow without end");
    if over > 1 && target - size(over - 1) <= size(over) - target { over - 1 } else { over }
}
