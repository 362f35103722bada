//! The data that settings alone describe. Of two simulated nodes, the true values are known too.

use faer::mat;

use super::{
    eeg::eeg,
    profiles::{Profile, every_measure},
};
use crate::{
    Result,
    math::random::Stream,
    phi::{Autoregression, Dynamics, Partition},
    settings::{Table, TableSettings},
    table::Series,
};

/// After so many steps, nothing is left of even the strongest coupling.
const FORGOTTEN: usize = 5000;

/// The simulated EEG if the settings name it, and else the two nodes.
pub fn simulated(settings: &TableSettings) -> Result<Series> {
    match &*settings.data {
        TableSettings::EEG => eeg(settings.seed).map(without_hash),
        _ => pair(settings),
    }
}

/// The two simulated nodes that the settings describe.
pub fn pair(settings: &TableSettings) -> Result<Series> {
    let stream = Stream::new(settings.seed, "pair");
    let states = system(settings).simulate(settings.samples as usize, stream);
    Series::from_array(&["A", "B"], &states).map(without_hash)
}

/// The settings alone say what these data are.
fn without_hash(mut series: Series) -> Series {
    series.hash.clear();
    series
}

/// The two nodes, as the two sensors see them.
fn system(settings: &TableSettings) -> Autoregression {
    let Autoregression { mut weights, mixing } =
        Autoregression::pair(settings.coupling, settings.shared_noise);
    weights[(0, 0)] += settings.memory_gap;
    weights[(1, 1)] -= settings.memory_gap;
    weights[(0, 1)] *= 1.0 - settings.one_way;
    let leak = settings.mixing;
    let sensors = mat![[1.0, leak], [leak, 1.0]];
    let nodes = mat![[1.0, -leak], [-leak, 1.0]] / (1.0 - leak * leak);
    Autoregression { weights: &sensors * weights * nodes, mixing: sensors * mixing }
}

/// Every measure's true value along three of the pair's settings, the others being as they are.
pub(super) fn exact(
    settings: &TableSettings,
    lag: usize,
    order: usize,
) -> Vec<(&'static str, Profile<f64>)> {
    let profile = |name: &'static str| {
        let with = |value: f64| {
            let mut settings = settings.clone();
            settings.assign(name, &value.into());
            settings
        };
        let row = TableSettings::table().iter().find(|row| row.name == name.replace('_', "-"));
        let mut along = row.expect("it is in the table").stops.clone();
        along.retain(|&value| with(value).is_stable());
        let at = |&value: &f64| {
            let lagged = system(&with(value)).lagged_at_order(lag.min(FORGOTTEN), order);
            every_measure(&Dynamics::new(&lagged), &Partition::halves(2))
        };
        (name, Profile { bits: along.iter().map(at).collect(), along })
    };
    ["coupling", "shared_noise", "mixing"].map(profile).into()
}
