//! The recurrent matrix W: sparse, block-diagonal, and scaled to an exact spectral radius.

use serde::{Deserialize, Serialize};

use super::Graph;
use crate::{
    Result,
    math::{dense::Dense, radius::spectral_radius, random::Stream, sparse::Sparse},
    settings::{NetworkSettings, Switch, Variant},
};

/// Heterogeneous blocks' radii run from the first of these to the second when ρ is the third.
const SPREAD: [f64; 3] = [0.80, 1.128, 0.95];
/// The mean-field coupling's radius, before the whole matrix is scaled back to ρ.
const COUPLING_RADIUS: f64 = 0.2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recurrence {
    /// A row receives, and a column sends.
    pub wires: Sparse<f32>,
    pub block_width: usize,
    /// Units × block width: what each unit receives of the blocks' mean state.
    pub coupling: Option<Dense>,
    /// The spectral radius of the whole matrix.
    pub radius: f64,
}

impl Recurrence {
    pub(crate) fn new(graph: &Graph, settings: &NetworkSettings) -> Result<Self> {
        let (units, block_width) = (settings.units as usize, graph.blocks[0].0.size());
        let is_scaled = settings.scale_weights == Switch::On;
        let wanted = |index: usize| {
            if is_scaled { block_radius(settings, index) } else { graph.blocks[index].1 }
        };
        let rows = graph.blocks.iter().enumerate().flat_map(|(index, (block, radius))| {
            let (first, scale) = (
                (index * block_width) as u32,
                if is_scaled { wanted(index) / radius } else { 1.0 },
            );
            (0..block_width).map(move |row| {
                block.row(row).map(move |(source, value)| (first + source, scale * value))
            })
        });
        let mut whole = Sparse::from_rows(rows);
        let radius = (0..graph.blocks.len()).map(wanted).fold(0.0, f64::max);

        let mut coupling = None;
        if settings.is_coupled() && settings.rho > 0.0 {
            let mean_field = MeanField::new(settings, block_width)?;
            let coupled_radius = spectral_radius(units, |x, y| {
                whole.apply(x, y);
                mean_field.add(x, y);
            })?;
            let scale = settings.rho / coupled_radius;
            whole.values.iter_mut().for_each(|value| *value *= scale);
            let entry = |unit: usize, k: usize| scale * mean_field.maps[unit * block_width + k];
            coupling = Some(Dense::from_fn(units, block_width, entry));
        }
        Ok(Self { wires: whole.map(|value| value as f32), block_width, coupling, radius })
    }

    pub(crate) fn units(&self) -> usize {
        self.wires.size()
    }

    /// Calls `visit(unit, source, weight)` for each term of W. Terms for the same entry add up.
    pub(crate) fn for_each_term(&self, mut visit: impl FnMut(usize, usize, f32)) {
        self.wires.entries().for_each(|(unit, source, weight)| visit(unit, source, weight));
        if let Some(coupling) = &self.coupling {
            let (units, width) = (self.units(), self.block_width);
            for unit in 0..units {
                for source in 0..units {
                    visit(
                        unit,
                        source,
                        coupling.get(unit, source % width) / (units / width) as f32,
                    );
                }
            }
        }
    }
}

fn block_radius(settings: &NetworkSettings, index: usize) -> f64 {
    if settings.variant != Variant::Heterogeneous || settings.blocks == 1 {
        return settings.rho;
    }
    let [low, high, rho] = SPREAD;
    let share = index as f64 / f64::from(settings.blocks - 1);
    settings.rho / rho * low * libm::pow(high / low, share)
}

/// Each block's square map of the blocks' mean state, stacked.
struct MeanField {
    width: usize,
    maps: Vec<f64>,
}

impl MeanField {
    fn new(settings: &NetworkSettings, width: usize) -> Result<Self> {
        let mut stream = Stream::new(settings.seed, "mean field");
        let mut maps: Vec<f64> =
            (0..settings.units as usize * width).map(|_| stream.symmetric()).collect();
        // The coupling has the same non-zero eigenvalues as the mean of the maps.
        let mean_map = Self { width, maps: block_mean(&maps, width * width) };
        let radius = spectral_radius(width, |x, y| {
            y.fill(0.0);
            mean_map.add(x, y);
        })?;
        maps.iter_mut().for_each(|value| *value *= COUPLING_RADIUS / radius);
        Ok(Self { width, maps })
    }

    fn add(&self, x: &[f64], y: &mut [f64]) {
        let mean = block_mean(x, self.width);
        let maps = faer::MatRef::from_row_major_slice(&self.maps, y.len(), self.width);
        let mut y = faer::ColMut::from_slice_mut(y);
        y += maps * faer::ColRef::from_slice(&mean);
    }
}

fn block_mean(values: &[f64], width: usize) -> Vec<f64> {
    let share = width as f64 / values.len() as f64;
    let mut mean = vec![0.0; width];
    for block in values.chunks_exact(width) {
        mean.iter_mut().zip(block).for_each(|(mean, value)| *mean += share * value);
    }
    mean
}
