//! Φ against the lag, by condition, and in a sliding window.

use std::ops::Range;

use super::{Measured, Request, soundness::check_count};
use crate::{
    Error, Result,
    error::{grouped, quoted},
    experiment::Report,
    math::parallel::in_parallel,
    phi::{Dynamics, Partition, resample::interval},
    settings::PhiMeasure,
};

const MAX_WINDOWS: usize = 10_000;

impl Request<'_> {
    /// Every measure at each lag, across one partition.
    pub(super) fn write_lags(&self, partition: &Partition, report: &mut Report) {
        let count = self.settings.lags as usize;
        if count == 0 {
            return;
        }
        let stride = (2 * self.lag).div_ceil(count);
        let mut lags = Vec::from_iter((0..count).map(|place| 1 + place * stride));
        if let Err(place) = lags.binary_search(&self.lag) {
            lags.insert(place, self.lag);
        }
        let figures = in_parallel(&lags, |&lag| {
            let dynamics = self.dynamics(lag, 0..usize::MAX);
            PhiMeasure::ALL.map(|measure| dynamics.as_ref()?.phi(measure, partition).ok())
        });
        report.series("lag", lags);
        report.by_measure("lag_", &figures);
    }

    /// Each condition has its own cut, unless one was given.
    pub(super) fn write_conditions(&self, report: &mut Report) {
        let names = &self.data.series.conditions;
        if names.is_empty() {
            return;
        }
        let mut each = Vec::new();
        for (condition, name) in names.iter().enumerate() {
            let note =
                |why: String| report.note("data", format!("In condition {}, {why}.", quoted(name)));
            each.push(self.measure(Some(condition)).map_err(note).ok());
        }
        let mut series = |name: &str, figure: &dyn Fn(&Measured) -> Option<f64>| {
            let figures = Vec::from_iter(each.iter().map(|measured| figure(measured.as_ref()?)));
            report.series(&format!("condition_{name}"), figures);
        };
        let ends = |own: &Measured| Some(self.interval_of(own.uncertainty.as_ref().ok()?));
        // Each side is less its own bias, or the shorter condition would seem the more integrated.
        let differences = |own: &Measured| {
            let first = each[0].as_ref().filter(|first| !std::ptr::eq(*first, own))?;
            let [own, first] = [own, first].map(|measured| measured.uncertainty.as_ref().ok());
            Some(Vec::from_iter(own?.draws.iter().zip(&first?.draws).map(|(a, b)| a - b)))
        };
        series("phi_bits", &|own| Some(own.bits));
        series("low_bits", &|own| Some(ends(own)?[0]));
        series("high_bits", &|own| Some(ends(own)?[1]));
        series("p_value", &|own| Some(own.uncertainty.as_ref().ok()?.p_value));
        series("difference_bits", &|own| {
            differences(own).map(|draws| draws.iter().sum::<f64>() / draws.len() as f64)
        });
        series("difference_low_bits", &|own| Some(interval(&differences(own)?)[0]));
        series("difference_high_bits", &|own| Some(interval(&differences(own)?)[1]));
        let cut = |own: &Option<Measured>| own.as_ref().map(|own| self.names_in(&own.partition));
        report.metric("conditions", names);
        report.metric("condition_partitions", Vec::from_iter(each.iter().map(cut)));
    }

    /// The rows of each window. It may refuse the settings, so call it before any work.
    pub(super) fn windows(&self) -> Result<Vec<Range<usize>>> {
        let (length, rows) = (self.settings.window as usize, self.data.series.rows());
        if length == 0 {
            return Ok(Vec::new());
        }
        let refuse =
            |why: String| Err(Error::Input(format!("a window of {} rows {why}", grouped(length))));
        if let Err(why) =
            check_count(length.saturating_sub(self.lag), self.data.series.names.len(), self.lag)
        {
            return refuse(format!("has {why}"));
        }
        let Some(last) = rows.checked_sub(length) else {
            return refuse(format!("is longer than the data's {}", grouped(rows)));
        };
        let step =
            Some(self.settings.window_step as usize).filter(|&step| step > 0).unwrap_or(length / 2);
        if last / step >= MAX_WINDOWS {
            let (most, least) = (grouped(MAX_WINDOWS), last / MAX_WINDOWS + 1);
            return refuse(format!("fits over {most} times. Set window-step to {least} or more"));
        }
        Ok((0..=last).step_by(step).map(|start| start..start + length).collect())
    }

    /// Across one partition, so that the curve shows a change of Φ and not of the cut.
    pub(super) fn write_windows(
        &self,
        windows: &[Range<usize>],
        partition: &Partition,
        report: &mut Report,
    ) {
        if windows.is_empty() {
            return;
        }
        let figures = in_parallel(windows, |rows| {
            self.dynamics(self.lag, rows.clone())?.phi(self.settings.phi_measure, partition).ok()
        });
        let undefined = figures.iter().filter(|figure| figure.is_none()).count();
        if undefined > 0 {
            let why = "too few transitions, or a column that is constant there";
            report.note("data", format!("Windows with no figure: {undefined}. They have {why}."));
        }
        report
            .series("window_first_row", Vec::from_iter(windows.iter().map(|rows| rows.start + 1)));
        report.series("window_phi_bits", figures);
    }

    fn dynamics(&self, lag: usize, rows: Range<usize>) -> Option<Dynamics> {
        let transitions = self.data.transitions(lag, rows, None);
        check_count(transitions.count(), self.data.series.names.len(), lag).ok()?;
        Dynamics::new(&transitions.lagged()).ok()
    }
}

impl Report {
    /// A series for each measure, from their figures point by point.
    pub(super) fn by_measure(&mut self, prefix: &str, points: &[[Option<f64>; 5]]) {
        for (place, measure) in PhiMeasure::ALL.into_iter().enumerate() {
            let figures = Vec::from_iter(points.iter().map(|figures| figures[place]));
            self.series(&format!("{prefix}{}", measure.metric()), figures);
        }
    }
}
