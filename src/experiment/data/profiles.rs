//! Φ against the lag, by condition, and in a sliding window.

use std::ops::Range;

use super::{
    estimate::{Estimate, blocks_of, interval},
    request::Request,
    soundness::{check_count, constant_column},
};
use crate::{
    Control, Error, Measured, Result, Undefined,
    error::measured,
    experiment::{Sheet, anatomy},
    figure::{Figure, Unit, Value},
    math::parallel::in_stage,
    phi::{
        Dynamics, Partition,
        gaussian::{blocks::Blocks, sample::Sample},
    },
    settings::PhiMeasure,
    wording::grouped,
};

const MAX_WINDOWS: usize = 10_000;
/// The products of so many values take 50 MB.
const MAX_SHARED_VALUES: usize = 2048;

/// Every measure at each of some values of one setting.
#[derive(Debug, Clone)]
pub struct Profile<T> {
    /// The setting's values.
    pub along: Vec<T>,
    /// For each of them, the measures in the order of [`PhiMeasure::ALL`].
    pub bits: Vec<[Measured<f64>; PhiMeasure::ALL.len()]>,
}

/// One condition, measured apart from the others.
#[derive(Debug, Clone)]
pub struct Condition {
    /// As the file has it.
    pub name: String,
    /// Across its own cut, unless one was given.
    pub estimate: Measured<Estimate>,
    /// Its Φ less the first condition's, both less their bias.
    pub difference: Figure,
}

/// One place of the sliding window.
#[derive(Debug, Clone)]
pub struct Window {
    /// Among the measured rows, from 0.
    pub rows: Range<usize>,
    /// Its Φ across the whole series' cut.
    pub bits: Measured<f64>,
}

impl<T: Copy + Into<serde_json::Value>> Profile<T> {
    pub(super) fn record(&self, name: &str, sheet: &mut Sheet) {
        sheet.series(name, self.along.iter().copied());
        for (place, measure) in PhiMeasure::ALL.into_iter().enumerate() {
            let figures = self.bits.iter().map(|all| anatomy::figure(measure, all[place].clone()));
            sheet.figures(&format!("{name}_{}", measure.metric("bits")), figures);
        }
    }
}

/// Every measure of a system, or the one reason that it has none.
pub(super) fn every_measure(
    dynamics: &Measured<Dynamics>,
    partition: &Partition,
) -> [Measured<f64>; PhiMeasure::ALL.len()] {
    PhiMeasure::ALL.map(|measure| dynamics.as_ref().map_err(Clone::clone)?.phi(measure, partition))
}

impl Request<'_> {
    /// Every measure at each lag, across one partition.
    pub(super) async fn lags(
        &self,
        partition: &Partition,
        control: &dyn Control,
    ) -> Result<Option<Profile<usize>>> {
        let count = self.settings.lags as usize;
        if count == 0 {
            return Ok(None);
        }
        let Sample { lag: own, order, .. } = self.sample;
        let stride = (2 * own).div_ceil(count);
        let mut lags = Vec::from_iter((0..count).map(|place| 1 + place * stride));
        if let Err(place) = lags.binary_search(&own) {
            lags.insert(place, own);
        }
        // A long past makes each lag dear, and the lags then share most of their products.
        let last = lags[lags.len() - 1];
        let is_shared = order > 1 && (last + order) * self.sample.variables() <= MAX_SHARED_VALUES;
        let deep = (is_shared && last < lags.len() * order).then(|| self.sample.up_to_lag(last));
        let at = |&lag: &usize| {
            let sample = self.recording.sample(lag, order);
            let lagged =
                || deep.as_ref().map_or_else(|| sample.lagged(), |deep| deep.lagged(&sample));
            let dynamics =
                check_count(sample.count(), &sample).and_then(|()| Dynamics::new(&lagged()));
            every_measure(&dynamics, partition)
        };
        let bits = in_stage(control, "measuring at other lags", &lags, at).await?;
        Ok(Some(Profile { along: lags, bits }))
    }

    pub(super) async fn conditions(&self, control: &dyn Control) -> Result<Vec<Condition>> {
        let (names, mut conditions) = (&self.recording.series.conditions, Vec::<Condition>::new());
        for (name, sample) in names.iter().zip(self.by_condition()) {
            let estimate = self.of_condition(conditions.len(), &sample, control).await?;
            let estimate = estimate.map(|(estimate, _)| estimate);
            let difference = difference(&estimate, conditions.first());
            conditions.push(Condition { name: name.clone(), estimate, difference });
        }
        Ok(conditions)
    }

    /// Each condition's transitions. A series with no conditions is one.
    pub(super) fn by_condition(&self) -> Vec<Sample<'_>> {
        let Sample { values, lag, order, .. } = self.sample;
        let conditions = self.recording.by_condition().into_iter();
        conditions.map(|stretches| Sample::new(values, stretches, lag, order)).collect()
    }

    /// Φ of some transitions of the condition at this place, and their sums.
    pub(super) async fn of_condition(
        &self,
        place: usize,
        sample: &Sample<'_>,
        control: &dyn Control,
    ) -> Result<Measured<(Estimate, Blocks)>> {
        let stream = match self.recording.series.conditions.is_empty() {
            true => "resamples".into(),
            false => format!("resamples {place}"),
        };
        let estimate = async {
            let (blocks, given) = (blocks_of(sample, control).await?, self.partition.as_ref());
            Ok((
                Estimate::new(self.settings, (sample, &blocks), given, &stream, control).await?,
                blocks,
            ))
        };
        Ok(measured(estimate.await)?.map_err(|why| {
            let is_enough = check_count(sample.count(), sample).is_ok();
            let constant = is_enough.then(|| constant_column(&sample.lagged())).flatten();
            let name = constant.map(|column| self.recording.describe(&[column]));
            name.map_or(why, |name| Undefined::new(format!("{name} is constant in it")))
        }))
    }

    /// The rows of each window. It may refuse the settings, so call it before any work.
    pub(super) fn windows(&self) -> Result<Vec<Range<usize>>> {
        let (length, rows) = (self.settings.window as usize, self.sample.values.nrows());
        if length == 0 {
            return Ok(Vec::new());
        }
        let refuse =
            |why: String| Err(Error::Input(format!("a window of {} rows {why}", grouped(length))));
        if let Err(why) = check_count(length.saturating_sub(self.sample.reach()), &self.sample) {
            return refuse(format!("has {}", why.reason));
        }
        let Some(last) = rows.checked_sub(length) else {
            return refuse(format!("is longer than the data's {}", grouped(rows)));
        };
        let step =
            Some(self.settings.window_step as usize).filter(|&step| step > 0).unwrap_or(length / 2);
        if last / step >= MAX_WINDOWS {
            let (max, min) = (grouped(MAX_WINDOWS), last / MAX_WINDOWS + 1);
            return refuse(format!("fits over {max} times. Set window-step to {min} or more"));
        }
        Ok((0..=last).step_by(step).map(|start| start..start + length).collect())
    }

    /// Across one partition, so that the curve shows a change of Φ and not of the cut.
    pub(super) async fn slide(
        &self,
        windows: Vec<Range<usize>>,
        partition: &Partition,
        control: &dyn Control,
    ) -> Result<Vec<Window>> {
        let one = |rows: Range<usize>| {
            let sample = self.sample.within(rows.clone());
            let dynamics =
                check_count(sample.count(), &sample).and_then(|()| Dynamics::new(&sample.lagged()));
            Window {
                rows,
                bits: dynamics.and_then(|own| own.phi(self.settings.phi_measure, partition)),
            }
        };
        in_stage(control, "sliding the window", windows, one).await
    }
}

/// Each side is less its own bias, or the shorter condition would seem the more integrated.
fn difference(own: &Measured<Estimate>, first: Option<&Condition>) -> Figure {
    let label = "Φ minus the first condition's";
    let none = |why| Figure::new(label, Unit::Bits, Value::Undefined(Undefined::new(why)));
    let Some(first) = first else { return none("the others are compared with this condition") };
    let (Ok(own), Ok(first)) = (own, &first.estimate) else {
        return none("this condition or the first has no figure");
    };
    let errors = Vec::from_iter(own.errors.iter().zip(&first.errors).map(|(a, b)| a - b));
    match own.corrected.number().zip(first.corrected.number()).filter(|_| !errors.is_empty()) {
        Some((own, first)) => Figure {
            interval: interval(own - first, &errors, f64::NEG_INFINITY),
            ..Figure::new(label, Unit::Bits, own - first)
        },
        None => none("this condition or the first has no interval"),
    }
}
