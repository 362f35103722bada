//! An agent's layers: the RIIU, and the cells that it is compared with, matched to it in size.

mod elman;
mod gru;
mod lstm;
mod mlp;
mod network;
mod riiu;
mod riiu_stack;
mod stack;
mod windows;
mod workspace;

pub(super) use network::Network;
pub use network::{Inside, LayerInside};
pub use riiu::{Riiu, RiiuGradients, RiiuInputs, RiiuShape, RiiuStep};
use riiu_stack::RiiuStack;
use stack::{Layer, Stack};
pub use windows::Gauge;
#[cfg(test)]
pub(super) use windows::Measurement;
pub(super) use windows::{Shared, Windows};
pub use workspace::Workspace;

use crate::{
    nn::{Init, Parameters, Real},
    settings::Cell,
};

/// The sizes of an RIIU agent. Every other kind is matched to them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sizes {
    /// How many numbers the first layer reads, and how many the heads make of the last.
    pub observed: usize,
    pub outputs: usize,
    pub layers: usize,
    pub hidden: usize,
    pub meta: usize,
    pub top_k: usize,
}

/// The layers of one kind of agent. `windows` makes an RIIU layer's windows from their width.
pub(super) fn build<T: Real, W: Windows<T> + Send + 'static>(
    parameters: &mut Parameters<T>,
    sizes: Sizes,
    cell: Cell,
    windows: impl FnMut(usize) -> W,
) -> Box<dyn Network<T>> {
    match cell {
        Cell::Riiu => Box::new(RiiuStack::new(parameters, sizes, windows)),
        Cell::RiiuNoMeta => {
            Box::new(RiiuStack::new(parameters, Sizes { meta: 0, ..sizes }, windows))
        }
        Cell::Gru => matched::<T, gru::Gru>(parameters, sizes),
        Cell::Mlp => matched::<T, mlp::Dense>(parameters, sizes),
        Cell::Elman => matched::<T, elman::Elman>(parameters, sizes),
        Cell::Lstm => matched::<T, lstm::Lstm>(parameters, sizes),
    }
}

/// A stack of the width that brings it nearest to the RIIU's number of parameters.
fn matched<T: Real, L: Layer + 'static>(
    parameters: &mut Parameters<T>,
    sizes: Sizes,
) -> Box<dyn Network<T>> {
    let total = |width, layer_size: &dyn Fn(usize) -> usize| {
        let inputs = (0..sizes.layers).map(|layer| sizes.input_of(layer, width).0);
        inputs.map(layer_size).sum::<usize>() + (width + 1) * sizes.outputs
    };
    let target = total(sizes.hidden, &|input| sizes.shape(input).parameters());
    let size = |width| total(width, &|input| L::size(input, width));
    let over = (1..).find(|&width| size(width) >= target).expect("sizes grow without end");
    let is_under_nearer = over > 1 && target - size(over - 1) <= size(over) - target;
    Box::new(Stack::<T, L>::new(parameters, sizes, over - usize::from(is_under_nearer)))
}

impl Sizes {
    fn shape(self, input: usize) -> RiiuShape {
        RiiuShape { input, hidden: self.hidden, meta: self.meta, broadcast: self.hidden }
    }

    /// The width of a layer's input, and how the map from it starts.
    fn input_of(self, layer: usize, width: usize) -> (usize, Init) {
        if layer == 0 { (self.observed, Init::Normal(1.0)) } else { (width, Init::he(width)) }
    }
}
