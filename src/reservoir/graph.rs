//! The recurrent weights before they are scaled: drawn from the seed, or the user's own.

use super::topology;
use crate::{
    Error, Result,
    io::Matrix,
    math::{radius::spectral_radius, random::Stream, sparse::Sparse},
    settings::{NetworkSettings, Switch, Topology},
};

/// A radius this small beside the largest weight is the rounding of 0.
const MIN_RADIUS: f64 = 1e-6;

/// Finding the radii is the slow part of building a reservoir, so this is kept while ρ moves.
#[derive(Debug)]
pub(crate) struct Graph {
    /// Each block's weights, and their spectral radius.
    pub(super) blocks: Vec<(Sparse<f64>, f64)>,
    settings: NetworkSettings,
}

impl Graph {
    /// With a `matrix`, the settings must have its units and its hash.
    pub(crate) fn new(settings: &NetworkSettings, matrix: Option<&Matrix>) -> Result<Self> {
        let blocks = match matrix {
            Some(matrix) => given(settings, matrix),
            None => drawn(settings),
        };
        Ok(Self { blocks: blocks?, settings: settings.clone() })
    }

    /// Whether other settings would make the same.
    pub(crate) fn serves(&self, other: &NetworkSettings) -> bool {
        let key = |s: &NetworkSettings| {
            (
                s.seed,
                s.units,
                s.blocks,
                s.fan_in,
                s.topology,
                s.rewiring,
                s.modules,
                s.scale_weights,
            )
        };
        key(&self.settings) == key(other) && self.settings.weights_hash == other.weights_hash
    }
}

fn drawn(settings: &NetworkSettings) -> Result<Vec<(Sparse<f64>, f64)>> {
    let width = settings.units / settings.blocks;
    let mut positions = Stream::new(settings.seed, "recurrent positions");
    let mut values = Stream::new(settings.seed, "recurrent values");
    let draw = |_| {
        let block = Sparse::from_rows((0..width).map(|unit| {
            let sources = topology::sources(settings, width, unit, &mut positions);
            Vec::from_iter(sources.into_iter().map(|source| (source, values.symmetric())))
        }));
        let radius = if settings.topology == Topology::Random && block.values.len() > block.size() {
            // A seed's weights must not change in their last bit, so nor may the way to their radius.
            spectral_radius(block.size(), |x, y| block.apply(x, y))?
        } else {
            block.radius()?.expect("every unit has a source, so there is a cycle")
        };
        Ok((block, radius))
    };
    (0..settings.blocks).map(draw).collect()
}

/// The weights between blocks are left out.
fn given(settings: &NetworkSettings, matrix: &Matrix) -> Result<Vec<(Sparse<f64>, f64)>> {
    let width = (settings.units / settings.blocks) as usize;
    let cut_out = |index: usize| {
        let block = matrix.weights.block(index * width..(index + 1) * width);
        let largest = block.values.iter().fold(0.0, |most, value| value.abs().max(most));
        // The solver's powers would overflow on weights far from 1.
        let radius = block.clone().map(|value| value / largest).radius()?;
        let flaw = match radius {
            None => "has no cycle: no chain of wires leads back to where it began",
            Some(..MIN_RADIUS) => "has cycles that cancel each other",
            Some(radius) => return Ok((block, radius * largest)),
        };
        if settings.scale_weights == Switch::Off {
            return Ok((block, 0.0));
        }
        let which = if settings.blocks > 1 {
            format!("block {} of the wiring", index + 1)
        } else {
            "the wiring".into()
        };
        Err(Error::Input(format!(
            "{which} {flaw}. Its spectral radius is 0, so it cannot be scaled to ρ. Add a wire that \
             closes a loop, or set scale-weights to off"
        )))
    };
    (0..settings.blocks as usize).map(cut_out).collect()
}
