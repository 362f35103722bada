//! Builds each kind of agent's layers, matched in size.

use super::{
    baseline::{Dense, Stack},
    gru::Gru,
    network::{Network, input_of},
    riiu_stack::{self, RiiuStack},
    world::MOVES,
};
use crate::{
    nn::{Parameters, Real},
    phi::auto::AutoPhi,
    settings::{AgentSettings, Cell},
};

/// The layers of one kind of agent. The GRU and the MLP get the width that brings them nearest to
/// the RIIU's number of parameters.
pub(super) fn build<T: Real>(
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
    let riiu_layer = |input| riiu_stack::shape(settings, Cell::Riiu, input).parameters();
    let target = total(settings.hidden as usize, &riiu_layer);
    let size = |width| total(width, &|input| layer_size(input, width));
    let over = (1..).find(|&width| size(width) >= target).expect("sizes grow without end");
    if over > 1 && target - size(over - 1) <= size(over) - target { over - 1 } else { over }
}
