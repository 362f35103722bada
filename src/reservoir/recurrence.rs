//! The recurrent matrix W: sparse, block-diagonal, and scaled to an exact spectral radius.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    math::{dense::Dense, radius::spectral_radius, random::Stream},
    settings::{ReservoirSettings, Variant},
};

/// Heterogeneous blocks' radii run from the first of these to the second when ρ is the third.
const SPREAD: [f64; 3] = [0.80, 1.128, 0.95];
/// The mean-field coupling's radius, before the whole matrix is scaled back to ρ.
const COUPLING_RADIUS: f64 = 0.2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recurrence {
    pub fan_in: usize,
    pub block_width: usize,
    /// `fan_in` entries a unit: which unit each reads, and its weight.
    pub sources: Vec<u32>,
    pub strengths: Vec<f32>,
    /// Units × block width: what each unit receives of the blocks' mean state.
    pub coupling: Option<Dense>,
    /// The spectral radius of the whole matrix.
    pub radius: f64,
}

impl Recurrence {
    /// Finding the radius is the slow part of building a reservoir. This says whether the last one
    /// can be kept.
    pub(crate) fn is_same_for(a: &ReservoirSettings, b: &ReservoirSettings) -> bool {
        let key = |s: &ReservoirSettings| (s.seed, s.units, s.blocks, s.variant, s.fan_in, s.rho);
        key(a) == key(b)
    }

    pub(crate) fn new(settings: &ReservoirSettings) -> Result<Self> {
        let (units, blocks) = (settings.units as usize, settings.blocks as usize);
        let block_width = units / blocks;
        let fan_in = block_width.min(settings.fan_in as usize);
        let mut positions = Stream::new(settings.seed, "recurrent positions");
        let mut values = Stream::new(settings.seed, "recurrent values");

        let mut whole = Sparse { fan_in, entries: Vec::with_capacity(units * fan_in) };
        let mut radius: f64 = 0.0;
        for index in 0..blocks {
            let sources = (0..block_width)
                .flat_map(|_| positions.distinct(fan_in as u32, block_width as u32));
            let block =
                Sparse { fan_in, entries: sources.map(|s| (s, values.symmetric())).collect() };
            let wanted = block_radius(settings, index);
            // Every unit has a source, so the block has a cycle and its radius is not 0.
            let scale = wanted / block.radius()?;
            let first = (index * block_width) as u32;
            whole.entries.extend(block.entries.iter().map(|(s, value)| (first + s, scale * value)));
            radius = radius.max(wanted);
        }

        let mut coupling = None;
        if settings.is_coupled() && settings.rho > 0.0 {
            let mean_field = MeanField::new(settings, block_width)?;
            let coupled_radius = spectral_radius(units, |x, y| {
                whole.apply(x, y);
                mean_field.add(x, y);
            })?;
            let scale = settings.rho / coupled_radius;
            whole.entries.iter_mut().for_each(|(_, value)| *value *= scale);
            let entry = |unit: usize, k: usize| scale * mean_field.maps[unit * block_width + k];
            coupling = Some(Dense::from_fn(units, block_width, entry));
        }
        let (sources, strengths) =
            whole.entries.iter().map(|&(s, value)| (s, value as f32)).unzip();
        Ok(Self { fan_in, block_width, sources, strengths, coupling, radius })
    }

    pub(crate) fn units(&self) -> usize {
        self.sources.len() / self.fan_in
    }

    /// Calls `visit(unit, source, weight)` for each term of W. Terms for the same entry add up.
    pub(crate) fn for_each_term(&self, mut visit: impl FnMut(usize, usize, f32)) {
        for (index, (&source, &weight)) in self.sources.iter().zip(&self.strengths).enumerate() {
            visit(index / self.fan_in, source as usize, weight);
        }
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

fn block_radius(settings: &ReservoirSettings, index: usize) -> f64 {
    if settings.variant != Variant::Heterogeneous || settings.blocks == 1 {
        return settings.rho;
    }
    let [low, high, rho] = SPREAD;
    let share = index as f64 / f64::from(settings.blocks - 1);
    settings.rho / rho * low * libm::pow(high / low, share)
}

/// A square matrix with the same number of entries in each row.
struct Sparse {
    fan_in: usize,
    entries: Vec<(u32, f64)>,
}

impl Sparse {
    fn apply(&self, x: &[f64], y: &mut [f64]) {
        for (y, row) in y.iter_mut().zip(self.entries.chunks_exact(self.fan_in)) {
            *y = row.iter().map(|&(source, value)| value * x[source as usize]).sum();
        }
    }

    fn radius(&self) -> Result<f64> {
        match self.fan_in {
            1 => Ok(self.strongest_cycle()),
            _ => spectral_radius(self.entries.len() / self.fan_in, |x, y| self.apply(x, y)),
        }
    }

    /// With one entry a row, the radius is the largest geometric mean of the weights round a cycle.
    /// Eigenvalue solvers get it wrong, misled by the long chains that hang from the cycles.
    fn strongest_cycle(&self) -> f64 {
        let next = |unit: usize| self.entries[unit].0 as usize;
        let mut reached_from = vec![None; self.entries.len()];
        let mut radius: f64 = 0.0;
        for start in 0..self.entries.len() {
            let mut unit = start;
            while reached_from[unit].is_none() {
                reached_from[unit] = Some(start);
                unit = next(unit);
            }
            if reached_from[unit] == Some(start) {
                let cycle =
                    std::iter::successors(Some(unit), |&u| Some(next(u)).filter(|&n| n != unit));
                let logs: Vec<f64> = cycle.map(|u| libm::log(self.entries[u].1.abs())).collect();
                radius = radius.max(libm::exp(logs.iter().sum::<f64>() / logs.len() as f64));
            }
        }
        radius
    }
}

/// Each block's square map of the blocks' mean state, stacked.
struct MeanField {
    width: usize,
    maps: Vec<f64>,
}

impl MeanField {
    fn new(settings: &ReservoirSettings, width: usize) -> Result<Self> {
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
