//! Two simulated nodes, on which the measures can be seen to differ and their true values are known.

use super::profiles::{Profile, every_measure};
use crate::{
    Result,
    math::random::Stream,
    phi::{Autoregression, Dynamics, Partition},
    settings::{Table, TableSettings},
    table::Series,
};

/// After so many steps, nothing is left of even the strongest coupling.
const FORGOTTEN: usize = 5000;

/// The two simulated nodes that the settings describe.
pub fn pair(settings: &TableSettings) -> Result<Series> {
    let system = Autoregression::pair(settings.coupling, settings.shared_noise);
    let states = system.simulate(settings.samples as usize, Stream::new(settings.seed, "pair"));
    let mut series = Series::from_array(&["A", "B"], &states)?;
    // The settings alone say what these data are.
    series.hash.clear();
    Ok(series)
}

/// Every measure's true value along each of the two settings, the other being as it is.
pub(super) fn exact(settings: &TableSettings, lag: usize) -> Vec<(&'static str, Profile<f64>)> {
    let profile = |name: &str, system: &dyn Fn(f64) -> Autoregression| {
        let row = TableSettings::table().into_iter().find(|row| row.name == name);
        let along = row.expect("it is in the table").stops;
        let at = |&value: &f64| {
            every_measure(
                &Dynamics::new(&system(value).lagged(lag.min(FORGOTTEN))),
                &Partition::halves(2),
            )
        };
        Profile { bits: along.iter().map(at).collect(), along }
    };
    vec![
        (
            "coupling",
            profile("coupling", &|value| Autoregression::pair(value, settings.shared_noise)),
        ),
        (
            "shared_noise",
            profile("shared-noise", &|value| Autoregression::pair(settings.coupling, value)),
        ),
    ]
}
