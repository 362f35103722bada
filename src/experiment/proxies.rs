//! Does Auto-Φ track Gaussian Φ at its minimum-information bipartition? Both are computed exactly,
//! from the covariances of random linear systems. Both are proxies: neither is IIT's Φ.

use faer::{Mat, Side};
use web_time::Instant;

use super::Report;
use crate::{
    Error, Result,
    math::{order::argsort, parallel::in_parallel, radius::spectral_radius, random::Stream},
    phi::{Autoregression, Dynamics, Undefined, auto, search::Search},
    settings::{PhiMeasure, ProxiesSettings, Settings},
};

pub fn run(settings: &ProxiesSettings) -> Result<Report> {
    let start = Instant::now();
    settings.validate()?;
    let mut stream = Stream::new(settings.seed, "systems");
    let systems = (0..settings.systems).map(|_| draw(settings.nodes as usize, &mut stream));
    let figures = in_parallel(systems.collect::<Result<Vec<_>>>()?, |system| {
        measure(&system, settings.rank as usize).map_err(Error::Failed)
    });
    let (auto_phi, gaussian): (Vec<f64>, Vec<Vec<f64>>) =
        figures.into_iter().collect::<Result<_>>()?;

    let mut report = Report::new(settings);
    for (place, measure) in PhiMeasure::ALL.into_iter().enumerate() {
        let bits = Vec::from_iter(gaussian.iter().map(|figures| figures[place]));
        report.metric(&correlation_metric(measure), spearman(&auto_phi, &bits));
        report.series(&measure.metric(), bits);
    }
    report.series("auto_phi", auto_phi);
    report.note(
        "phi",
        "Both are statistical proxies. Neither is integrated information theory's exact Φ.",
    );
    report.seconds = start.elapsed().as_secs_f64();
    Ok(report)
}

/// The name of a measure's rank correlation with Auto-Φ.
pub fn correlation_metric(measure: PhiMeasure) -> String {
    measure.metric().replace("_bits", "_spearman")
}

/// Normal weights at a spectral radius from U(0.2, 0.95), those between the two halves scaled by
/// U(0, 1). All the noise has one correlation, from U(0, 0.5).
fn draw(nodes: usize, stream: &mut Stream) -> Result<Autoregression> {
    let (radius, bridge, shared) = (0.2 + 0.75 * stream.unit(), stream.unit(), 0.5 * stream.unit());
    let scale = |a, b| if (a < nodes / 2) == (b < nodes / 2) { 1.0 } else { bridge };
    let weights = Mat::from_fn(nodes, nodes, |a, b| scale(a, b) * stream.normal());
    let drawn = spectral_radius(nodes, |x, y| {
        for (y, row) in y.iter_mut().zip(weights.row_iter()) {
            *y = row.iter().zip(x).map(|(weight, x)| weight * x).sum();
        }
    })?;
    let share = |a, b| if b == nodes { shared } else { f64::from(a == b) * (1.0 - shared) };
    let mixing = Mat::from_fn(nodes, nodes + 1, |a, b| share(a, b).sqrt());
    Ok(Autoregression { weights: weights * (radius / drawn), mixing })
}

/// Auto-Φ, and each measure at its own least cut.
fn measure(system: &Autoregression, rank: usize) -> Result<(f64, Vec<f64>), Undefined> {
    let lagged = system.lagged(1);
    let dynamics = &Dynamics::new(&lagged)?;
    let mut spectrum =
        lagged.past().self_adjoint_eigenvalues(Side::Lower).map_err(|e| format!("{e:?}"))?;
    spectrum.reverse();
    let least = |measure| {
        dynamics.phi(measure, &Search { dynamics, measure, normalized: false }.run()?.partition)
    };
    let gaussian = PhiMeasure::ALL.into_iter().map(least).collect::<Result<_, _>>()?;
    Ok((auto::of_eigenvalues(&spectrum, rank).0, gaussian))
}

/// For figures with no ties.
fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let b_by_a = Vec::from_iter(argsort(a).into_iter().map(|place| b[place]));
    let ranks = argsort(&b_by_a).into_iter().enumerate();
    let squares: f64 = ranks.map(|(in_b, in_a)| (in_b as f64 - in_a as f64).powi(2)).sum();
    1.0 - 6.0 * squares / ((a.len() as f64).powi(3) - a.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spearman_goes_by_rank() {
        assert_eq!(spearman(&[3.0, 1.0, 2.0], &[900.0, -5.0, 0.0]), 1.0);
        // Ranks (1, 2, 3, 4) against (2, 3, 1, 4): 1 − 6 · 6 / 60.
        assert!((spearman(&[4.0, 1.0, 3.0, 2.0], &[9.0, 5.0, 4.0, 6.0]) - 0.4).abs() < 1e-12);
    }
}
