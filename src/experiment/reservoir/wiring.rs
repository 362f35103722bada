//! A reservoir's wiring as a person looks at it, with its weakest cut.

use serde::Serialize;

use super::{Inside, Network};

const MAX_CELLS: usize = 256;
const MAX_WIRES: usize = 800;

/// The recurrent matrix, as a grid of cells and as wires between units.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Wiring {
    /// How many the reservoir has.
    pub units: usize,
    /// The cells along each edge. Past 256 units, a cell is the sum over a square of weights.
    pub size: usize,
    /// Row by row. A row receives and a column sends.
    pub cells: Vec<f32>,
    /// Each unit's side of the weakest cut, 0 or 1. It is empty if no cut was measured.
    pub sides: Vec<usize>,
    /// Each wire's source and target, or those of an even sample if there are too many.
    pub wires: Vec<[usize; 2]>,
    /// How many wires there are in all.
    pub wire_count: usize,
    /// How many of those cross the cut.
    pub crossing: usize,
}

impl Wiring {
    pub(in crate::experiment) fn new(network: &Network, inside: &Inside) -> Self {
        let recurrence = &network.weights.recurrence;
        let units = recurrence.units();
        let size = units.min(MAX_CELLS);
        let mut cells = vec![0.0; size * size];
        recurrence.for_each_term(|unit, source, weight| {
            cells[unit * size / units * size + source * size / units] += weight;
        });
        let cut = inside.integration.as_ref().and_then(|found| found.partition.as_ref());
        let sides = cut.map_or(Vec::new(), |cut| cut.labels());
        let wires = || {
            recurrence
                .wires
                .entries()
                .filter(|entry| entry.2 != 0.0)
                .map(|(unit, source, _)| [source, unit])
        };
        let wire_count = wires().count();
        // Steps of the golden ratio keep in step with no row's length.
        let is_shown = |place: usize| {
            (place as f64 * 0.618_033_988_75).fract() * (wire_count as f64) < MAX_WIRES as f64
        };
        Self {
            crossing: wires()
                .filter(|&[source, unit]| sides.get(source) != sides.get(unit))
                .count(),
            wires: wires()
                .enumerate()
                .filter(|&(place, _)| is_shown(place))
                .map(|(_, wire)| wire)
                .collect(),
            units,
            size,
            cells,
            sides,
            wire_count,
        }
    }
}
