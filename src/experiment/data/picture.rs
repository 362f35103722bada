//! What the page draws of a series beside its figures.

use serde::Serialize;

use super::{Estimate, clean::spectrum::Spectrum, prepare::Prepared};
use crate::{Measured, phi::search::directed_influence};

const SHOWN_ROWS: usize = 300;
const SHOWN_FREQUENCIES: usize = 256;

/// A series as the page draws it. The variables stand in the partition's order.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Picture {
    /// Of the variables.
    pub names: Vec<String>,
    /// Each variable's part.
    pub parts: Vec<usize>,
    /// Each variable's first values, as they are measured.
    pub traces: Vec<Vec<f64>>,
    /// The rows among those at which a stretch begins, after the first.
    pub breaks: Vec<usize>,
    /// For each variable, the bits that each one's past adds to its prediction, less their bias.
    pub influence: Vec<Vec<f64>>,
    /// There is none if the trials are too short.
    pub spectrum: Option<Powers>,
}

/// The variables' mean power against frequency. Each is scaled to have a mean power of 1 at the end.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Powers {
    /// In cycles a unit of time, or a row if the time is not known.
    pub frequencies: Vec<f64>,
    /// In decibels, before the cleaning and the band.
    pub before: Vec<f64>,
    /// In decibels, after them.
    pub after: Vec<f64>,
}

impl Picture {
    pub(super) fn new(prepared: &Prepared, whole: &Estimate) -> Measured<Self> {
        let (order, labels) = (whole.partition.parts().concat(), whole.partition.labels());
        let (recording, influence) = (&prepared.recording, directed_influence(&whole.dynamics)?);
        let (names, rows) = (recording.names(), recording.values.nrows().min(SHOWN_ROWS));
        let on = |&to: &usize| order.iter().map(|&from| influence[(to, from)].max(0.0)).collect();
        let starts = recording.stretches().into_iter().skip(1).map(|stretch| stretch.rows.start);
        Ok(Self {
            names: order.iter().map(|&v| names[v].clone()).collect(),
            parts: order.iter().map(|&v| labels[v]).collect(),
            traces: order
                .iter()
                .map(|&v| recording.values.col_as_slice(v)[..rows].into())
                .collect(),
            breaks: starts.take_while(|&start| start < rows).collect(),
            influence: order.iter().map(on).collect(),
            spectrum: prepared
                .spectra
                .as_ref()
                .map(|both| Powers::new(both, prepared.step.unwrap_or(1.0))),
        })
    }
}

impl Powers {
    fn new([before, after]: &[Spectrum; 2], step: f64) -> Self {
        let bins = after.length / 2;
        let width = bins.div_ceil(SHOWN_FREQUENCIES);
        let firsts = || (1..=bins).step_by(width);
        let mean = |powers: &[f64]| powers.iter().sum::<f64>() / powers.len() as f64;
        let scales = Vec::from_iter(after.powers.iter().map(|powers| mean(powers)));
        let decibels = |spectrum: &Spectrum| {
            let at = |first: usize| {
                let columns = spectrum.powers.iter().zip(&scales);
                let shares = columns.map(|(powers, scale)| mean(&powers[first..][..width]) / scale);
                10.0 * libm::log10(mean(&Vec::from_iter(shares)).max(1e-30))
            };
            firsts().map(at).collect()
        };
        let middle = |first: usize| first as f64 + (width - 1) as f64 / 2.0;
        let frequencies =
            firsts().map(|first| middle(first) / after.length as f64 / step).collect();
        Self { frequencies, before: decibels(before), after: decibels(after) }
    }
}
