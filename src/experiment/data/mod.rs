//! Φ of a user's time series, with its cut, its uncertainty, and how it varies.
//!
//! ```
//! use phiscope::{experiment::data, settings::PhiSettings};
//!
//! let settings = PhiSettings::default();
//! let report = data::measure(&settings, &data::pair(&settings.table)?)?.report;
//! assert!(report.number("phi_low_bits") > Some(0.0));
//! # Ok::<(), phiscope::Error>(())
//! ```

mod pair;
mod picture;
mod profiles;
mod soundness;
mod transitions;

pub use pair::pair;
pub use picture::Picture;
use transitions::Centred;
use web_time::Instant;

use super::Report;
use crate::{
    Error, Result,
    error::quoted,
    math::random::Stream,
    phi::{
        Dynamics, Lagged, Partition, Undefined,
        resample::{Uncertainty, interval},
        search::{Found, Method, Search},
    },
    settings::{DataCut, PhiMeasure, PhiSettings, Settings, Switch, TableSettings},
    table::{Series, choose},
};

/// Above this p-value, a figure is said to be no more than noise.
const SIGNIFICANT: f64 = 0.05;

#[derive(Debug, Clone)]
pub struct Outcome {
    pub report: Report,
    pub picture: Picture,
}

/// Φ of some transitions.
struct Measured {
    lagged: Lagged,
    dynamics: Dynamics,
    partition: Partition,
    /// Unless the partition was given.
    search: Option<Found>,
    bits: f64,
    uncertainty: Result<Uncertainty, Undefined>,
    transitions: usize,
    caution: Option<String>,
}

/// A series, and what the settings ask of it.
struct Request<'a> {
    settings: &'a PhiSettings,
    data: Centred<'a>,
    /// In rows.
    lag: usize,
    /// The time between rows, if it is known.
    step: Option<f64>,
    partition: Option<Partition>,
}

pub fn measure(settings: &PhiSettings, series: &Series) -> Result<Outcome> {
    let start = Instant::now();
    settings.validate()?;
    let step = Some(settings.time_step).filter(|&step| step > 0.0).or(series.step);
    let (lag, partition) = (lag_in_rows(settings, step)?, given_partition(settings, series)?);
    let request = Request { settings, data: Centred::new(series), lag, step, partition };
    let windows = request.windows()?;
    let whole = request.measure(None).map_err(Error::Input)?;

    let mut report = Report::new(settings);
    report.settings.insert("data-hash".into(), series.hash.clone().into());
    series.notes.iter().for_each(|note| report.note("data", note));
    request.write(&whole, &mut report);
    request.write_lags(&whole.partition, &mut report);
    request.write_conditions(&mut report);
    request.write_windows(&windows, &whole.partition, &mut report);
    if settings.table.data == TableSettings::PAIR && series.hash.is_empty() {
        pair::write_exact(&settings.table, lag, &mut report);
    }
    let picture = Picture::new(series, &whole.lagged, &whole.partition);
    report.seconds = start.elapsed().as_secs_f64();
    Ok(Outcome { report, picture })
}

impl Request<'_> {
    fn measure(&self, condition: Option<usize>) -> Result<Measured, Undefined> {
        let Series { names, .. } = self.data.series;
        let transitions = self.data.transitions(self.lag, 0..usize::MAX, condition);
        soundness::check_count(transitions.count(), names.len(), self.lag)?;
        let blocks = transitions.blocks();
        let lagged = blocks.lagged();
        let (dynamics, caution) = soundness::check(&self.data, &lagged)?;

        let (measure, normalized) =
            (self.settings.phi_measure, self.settings.normalize == Switch::On);
        let (partition, search) = match &self.partition {
            Some(given) => (given.clone(), None),
            None => {
                let found = Search { dynamics: &dynamics, measure, normalized }.run()?;
                (found.partition.clone(), Some(found))
            }
        };
        let name = format!("resamples {}", condition.map_or(0, |condition| condition + 1));
        let mut stream = Stream::new(self.settings.table.seed, &name);
        Ok(Measured {
            bits: dynamics.phi(measure, &partition)?,
            uncertainty: blocks.uncertainty(measure, &partition, &mut stream),
            transitions: transitions.count(),
            lagged,
            dynamics,
            partition,
            search,
            caution,
        })
    }

    fn write(&self, whole: &Measured, report: &mut Report) {
        let (series, measure) = (self.data.series, self.settings.phi_measure);
        report.metric("phi_bits", whole.bits);
        report.metric("phi_estimator", "plug-in");
        if self.settings.normalize == Switch::On {
            report.metric("phi_normalized_bits", whole.bits / whole.partition.smallest() as f64);
        }
        report.metric("partition", self.names_in(&whole.partition));
        let method = whole.search.as_ref().map(|found| found.method);
        report.metric("partition_search", method.map_or("none", Method::name));
        report.metric("partition_exact", whole.search.as_ref().map(|found| found.is_exact));
        self.write_uncertainty(whole, report);
        report.anatomy(&whole.dynamics, &whole.partition);
        report.metric("variables", series.names.len());
        report.metric("rows", series.rows());
        report.metric("transitions", whole.transitions);
        report.metric("lag_rows", self.lag);
        self.step.inspect(|step| report.metric("time_step", step));

        whole.caution.iter().for_each(|caution| report.note("data", caution));
        if whole.search.as_ref().is_some_and(|found| !found.is_exact) {
            report.note(
                "phi",
                "There are too many variables to try every cut, so another may lose less.",
            );
        }
        if matches!(measure, PhiMeasure::StochasticInteraction | PhiMeasure::MutualInformation) {
            report.note(
                "phi",
                "This measure also counts noise that the parts merely share. Compare it with the \
                 surrogates, or use geometric Φ.",
            );
        }
    }

    fn write_uncertainty(&self, whole: &Measured, report: &mut Report) {
        let known = whole.uncertainty.as_ref();
        let ends = known.map(|known| self.interval_of(known));
        report.metric_or("phi_low_bits", "phi_interval_status", ends.map(|ends| ends[0]));
        report.metric("phi_high_bits", ends.ok().map(|ends| ends[1]));
        report.metric("phi_bias_bits", known.ok().map(|known| known.bias));
        report.metric("phi_surrogate_bits", known.ok().map(|known| known.surrogate));
        report.metric("phi_p_value", known.ok().map(|known| known.p_value));
        match known {
            Ok(known) if known.p_value > SIGNIFICANT => report.note(
                "phi",
                "This is no more than noise would score: surrogates with the same zero-lag \
                 correlations and no dynamics often reach it.",
            ),
            Ok(_) => {}
            Err(_) => {
                report.note("phi", "With so few samples, this figure may be nothing but noise.")
            }
        }
    }

    fn interval_of(&self, known: &Uncertainty) -> [f64; 2] {
        interval(&known.draws).map(|end| end.max(self.settings.phi_measure.lower_bound()))
    }

    fn names_in(&self, partition: &Partition) -> Vec<Vec<&str>> {
        let names = |part: &Vec<usize>| part.iter().map(|&v| &*self.data.series.names[v]).collect();
        partition.parts().iter().map(names).collect()
    }
}

fn lag_in_rows(settings: &PhiSettings, step: Option<f64>) -> Result<usize> {
    let time = settings.lag_time;
    if time == 0.0 {
        return Ok(settings.lag as usize);
    }
    let step = step.ok_or(Error::Input("lag-time needs a time column, or time-step".into()))?;
    let rows = (time / step).round().clamp(1.0, 1e9);
    if (time / step - rows).abs() > 0.05 {
        let [step, nearest] = [step, rows * step].map(|time| time as f32);
        return Err(Error::Input(format!(
            "lag-time must be a whole number of steps of {step}, such as {nearest}, not {time}"
        )));
    }
    Ok(rows as usize)
}

/// `None` if it is to be searched for.
fn given_partition(settings: &PhiSettings, series: &Series) -> Result<Option<Partition>> {
    let roles = &series.roles;
    if settings.partition.trim().is_empty() {
        return Ok((settings.cut == DataCut::Halves).then(|| Partition::halves(series.names.len())));
    }
    let mut labels = vec![None; series.names.len()];
    for (part, list) in settings.partition.split([';', '|']).enumerate() {
        for column in choose("partition", list, &roles.names)? {
            let fault = match roles.variables.iter().position(|&measured| measured == column) {
                Some(variable) if labels[variable].replace(part).is_none() => continue,
                Some(_) => "is in two parts",
                None => "is not measured",
            };
            return Err(Error::Input(format!("in partition, {} {fault}", roles.describe(column))));
        }
    }
    let partition = Partition::by_label(labels);
    if partition.parts().len() < 2 {
        let shown = quoted(&settings.partition);
        return Err(Error::Input(format!("partition {shown} has one part. Put ; between parts")));
    }
    Ok(Some(partition))
}
