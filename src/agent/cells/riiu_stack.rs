//! The paper's agent: RIIU layers in a chain, all listening to one workspace.

use std::borrow::BorrowMut;

use super::{
    Sizes,
    network::{Inside, LayerInside, Network, picture},
    riiu::{Riiu, RiiuGradients, RiiuInputs, RiiuStep},
    windows::{Held, Windows},
    workspace::Workspace,
};
use crate::{
    nn::{Buffer, Parameters, Real, add_to},
    settings::Lesion,
};

/// Its state is each layer's `[h; μ]`, and then the workspace.
pub(super) struct RiiuStack<T, W> {
    cells: Cells,
    /// For each layer.
    windows: Vec<W>,
    steps: Vec<Step<T>>,
}

struct Cells {
    layers: Vec<Riiu>,
    sizes: Sizes,
}

struct Step<T> {
    layers: Vec<RiiuStep<T>>,
    /// What the next step hears.
    workspace: Workspace<T>,
}

impl<T: Real, W> RiiuStack<T, W> {
    pub(super) fn new(
        parameters: &mut Parameters<T>,
        sizes: Sizes,
        mut windows: impl FnMut(usize) -> W,
    ) -> Self {
        let layers = Vec::from_iter((0..sizes.layers).map(|layer| {
            let (input, init) = sizes.input_of(layer, sizes.hidden);
            Riiu::new(parameters, sizes.shape(input), init)
        }));
        let windows = layers.iter().map(|cell| windows(cell.shape.state())).collect();
        Self { cells: Cells { layers, sizes }, windows, steps: vec![] }
    }

    fn readings(&self) -> f64 {
        (self.steps.len() * self.windows.len()) as f64
    }
}

impl Cells {
    fn step<T: Real, W: Windows<T>>(
        &self,
        parameters: &[T],
        windows: impl Iterator<Item = impl BorrowMut<W>>,
        state: &[T],
        observation: &[T],
    ) -> Step<T> {
        let Sizes { observed, hidden, meta, top_k, .. } = self.sizes;
        let lives = observation.len() / observed;
        let (states, workspace) = state.split_at(state.len() - hidden * lives);
        let mut layers: Vec<RiiuStep<T>> = Vec::with_capacity(self.layers.len());
        let own = self.layers.iter().zip(windows).zip(states.chunks((hidden + meta) * lives));
        for ((cell, mut windows), state) in own {
            let input = layers.last().map_or(observation, |below| &below.broadcast);
            let inputs = RiiuInputs { input, state, workspace };
            layers.push(cell.step(parameters, windows.borrow_mut(), inputs));
        }
        let broadcasts = Vec::from_iter(layers.iter().map(|layer| &*layer.broadcast));
        Step { workspace: Workspace::new(&broadcasts, lives, top_k), layers }
    }
}

impl<T: Real> Step<T> {
    fn state(&self) -> Buffer<T> {
        let layers = self.layers.iter().map(RiiuStep::state);
        Buffer::stacked(&Vec::from_iter(layers.chain([&*self.workspace.values])))
    }
}

impl<T: Real, W: Windows<T> + Send> Network<T> for RiiuStack<T, W> {
    fn width(&self) -> usize {
        self.cells.sizes.hidden
    }

    fn state_widths(&self) -> Vec<usize> {
        let mut widths = Vec::from_iter(self.cells.layers.iter().map(|cell| cell.shape.state()));
        widths[self.windows.len() - 1] += self.width();
        widths
    }

    fn begin(&mut self) {
        self.windows.iter_mut().for_each(W::begin);
        self.forget();
    }

    fn forget(&mut self) {
        self.steps.clear();
    }

    fn forward(&mut self, parameters: &[T], state: &mut Buffer<T>, observation: &[T]) -> &[T] {
        let step = self.cells.step::<T, W>(parameters, self.windows.iter_mut(), state, observation);
        *state = step.state();
        &self.steps.push_mut(step).layers[self.windows.len() - 1].broadcast
    }

    fn peek(&self, parameters: &[T], state: &[T], observation: &[T]) -> Buffer<T> {
        let held = self.windows.iter().map(Held);
        self.cells.step::<T, Held<W>>(parameters, held, state, observation).state()
    }

    fn backward(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        d_features: &[Buffer<T>],
        d_phi: f64,
    ) {
        let (d_phi, lives) = (d_phi / self.readings(), d_features[0].len() / self.width());
        let cells = &self.cells.layers;
        let mut flows =
            Vec::from_iter(cells.iter().map(|cell| RiiuGradients::zeros(cell.shape, lives)));
        for (step, d_features) in self.steps.iter().zip(d_features).rev() {
            // The flows still hold the next step's gradients, and that step heard this workspace.
            let mut d_heard = Buffer::zeros(d_features.len());
            flows.iter().for_each(|flow| add_to(&mut d_heard, &flow.workspace));
            step.workspace.backward(&mut d_heard);

            let mut d_from_above = d_features;
            for ((cell, layer), flow) in cells.iter().zip(&step.layers).zip(&mut flows).rev() {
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

    fn phi(&self, life: usize) -> Option<f64> {
        let layers = &self.steps.last()?.layers;
        Some(layers.iter().map(|layer| layer.phi(life)).sum::<f64>() / layers.len() as f64)
    }

    fn silence(&self, parameters: &mut [T], lesion: Lesion) {
        self.cells.layers.iter().for_each(|cell| cell.silence(parameters, lesion));
    }

    fn inside(&self) -> Inside {
        let Some(step) = self.steps.last() else { return Inside::default() };
        let layers = step.layers.iter().map(|layer| {
            let (hidden, meta) = layer.state().split_at(layer.broadcast.len());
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
