//! The paper's agent: RIIU layers in a chain, all listening to one workspace.

use super::{
    network::{Inside, LayerInside, Network, input_of, picture},
    riiu::{Gauge, Riiu, RiiuGradients, RiiuInputs, RiiuShape, RiiuStep},
    workspace::Workspace,
    world::WORLDS,
};
use crate::{
    nn::{Buffer, Parameters, Real, add_to},
    settings::{AgentSettings, Cell},
};

pub(super) struct RiiuStack<T, G> {
    /// Each cell with its window, which lasts across episodes.
    layers: Vec<(Riiu, G)>,
    top_k: usize,
    steps: Vec<Step<T>>,
}

struct Step<T> {
    layers: Vec<RiiuStep<T>>,
    /// What the next step hears.
    workspace: Workspace<T>,
}

pub(super) fn shape(settings: &AgentSettings, cell: Cell, input: usize) -> RiiuShape {
    let (hidden, meta) = (settings.hidden as usize, settings.meta_width(cell));
    RiiuShape { input, hidden, meta, broadcast: hidden }
}

impl<T: Real, G> RiiuStack<T, G> {
    /// `window` makes a layer's window from its width.
    pub(super) fn new(
        parameters: &mut Parameters<T>,
        settings: &AgentSettings,
        cell: Cell,
        mut window: impl FnMut(usize) -> G,
    ) -> Self {
        let layers = (0..settings.layers as usize).map(|layer| {
            let (input, init) = input_of(layer, settings.hidden as usize);
            let shape = shape(settings, cell, input);
            (Riiu::new(parameters, shape, init), window(shape.state()))
        });
        Self { layers: layers.collect(), top_k: settings.top_k as usize, steps: vec![] }
    }

    fn readings(&self) -> f64 {
        (self.steps.len() * self.layers.len()) as f64
    }
}

impl<T: Real, G: Gauge + Send> Network<T> for RiiuStack<T, G> {
    fn width(&self) -> usize {
        self.layers[0].0.shape.broadcast
    }

    fn reset(&mut self) {
        self.steps.clear();
    }

    fn forward(&mut self, parameters: &[T], observation: &[T]) -> &[T] {
        let (before, width) = (self.steps.last(), self.width());
        let zeros = Buffer::zeros(self.layers[0].0.shape.state() * WORLDS);
        let workspace = before.map_or(&zeros[..width * WORLDS], |step| &step.workspace.values);
        let mut layers: Vec<RiiuStep<T>> = Vec::with_capacity(self.layers.len());
        for (index, (cell, window)) in self.layers.iter_mut().enumerate() {
            let input = layers.last().map_or(observation, |below| &below.broadcast);
            let state = before.map_or(&*zeros, |step| step.layers[index].state());
            layers.push(cell.forward(parameters, window, RiiuInputs { input, state, workspace }));
        }
        let broadcasts: Vec<&[T]> = layers.iter().map(|layer| &*layer.broadcast).collect();
        let workspace = Workspace::new(&broadcasts, WORLDS, self.top_k);
        let step = self.steps.push_mut(Step { layers, workspace });
        &step.layers[self.layers.len() - 1].broadcast
    }

    fn backward(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        d_features: &[Buffer<T>],
        d_phi: f64,
    ) {
        let d_phi = d_phi / self.readings();
        let mut flows: Vec<_> =
            self.layers.iter().map(|(cell, _)| RiiuGradients::zeros(cell.shape, WORLDS)).collect();
        for (step, d_features) in self.steps.iter().zip(d_features).rev() {
            // The flows still hold the next step's gradients, and that step heard this workspace.
            let mut d_heard = Buffer::zeros(d_features.len());
            flows.iter().for_each(|flow| add_to(&mut d_heard, &flow.workspace));
            step.workspace.backward(&mut d_heard);

            let mut d_from_above = d_features;
            let layers = self.layers.iter().zip(&step.layers).zip(&mut flows);
            for (((cell, _), layer), flow) in layers.rev() {
                let mut d_broadcast = d_heard.clone();
                add_to(&mut d_broadcast, d_from_above);
                cell.backward(parameters, gradients, layer, &d_broadcast, d_phi, flow);
                d_from_above = &flow.input;
            }
        }
    }

    fn mean_phi(&self) -> Option<f64> {
        let layers = self.steps.iter().flat_map(|step| &step.layers);
        Some(layers.map(|layer| layer.reading.phi).sum::<f64>() / self.readings())
    }

    fn inside(&self) -> Inside {
        let Some(step) = self.steps.last() else { return Inside::default() };
        let layers = step.layers.iter().map(|layer| {
            let (hidden, meta) = layer.state().split_at(self.layers[0].0.shape.hidden * WORLDS);
            LayerInside {
                hidden: picture(hidden),
                meta: picture(meta),
                phi: Some(layer.reading.phi),
                eigenvalues: layer.reading.eigenvalues.to_vec(),
            }
        });
        Inside { layers: layers.collect(), workspace: picture(&step.workspace.values) }
    }
}
