//! Two simulated nodes, on which the measures can be seen to differ and their true values are known.

use crate::{
    Result,
    experiment::Report,
    math::random::Stream,
    phi::{Autoregression, Dynamics, Partition},
    settings::{PhiMeasure, Table, TableSettings},
    table::Series,
};

/// After so many steps, nothing is left of even the strongest coupling.
const FORGOTTEN: usize = 5000;

pub fn pair(settings: &TableSettings) -> Result<Series> {
    let system = Autoregression::pair(settings.coupling, settings.shared_noise);
    let states = system.simulate(Stream::new(settings.seed, "pair"));
    Series::of_rows(&["A", "B"], states.take(settings.samples as usize))
}

/// Every measure's true value along each of the two settings, the other being as it is.
pub(super) fn write_exact(settings: &TableSettings, lag: usize, report: &mut Report) {
    let exact = |coupling, shared_noise| {
        let lagged = Autoregression::pair(coupling, shared_noise).lagged(lag.min(FORGOTTEN));
        let dynamics = Dynamics::new(&lagged).ok();
        PhiMeasure::ALL.map(|measure| dynamics.as_ref()?.phi(measure, &Partition::halves(2)).ok())
    };
    for row in TableSettings::table() {
        let (prefix, at): (_, &dyn Fn(f64) -> _) = match &*row.name {
            "coupling" => ("coupling", &|value| exact(value, settings.shared_noise)),
            "shared-noise" => ("shared_noise", &|value| exact(settings.coupling, value)),
            _ => continue,
        };
        report.series(prefix, &row.stops);
        report
            .by_measure(&format!("{prefix}_"), &Vec::from_iter(row.stops.iter().copied().map(at)));
    }
}
