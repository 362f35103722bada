//! What the settings ask of one series, in its own rows and columns.

use super::{
    recording::{Recording, step_of},
    soundness::check_count,
};
use crate::{
    Control, Error, Result,
    phi::{
        Partition,
        gaussian::{order, sample::Sample},
    },
    settings::{DataCut, PhiSettings},
    table::{Series, choose},
    wording::{grouped, quoted},
};

/// A recording, and what the settings ask of it.
pub(super) struct Request<'a> {
    pub settings: &'a PhiSettings,
    pub recording: &'a Recording<'a>,
    /// All its transitions, at the lag and the order.
    pub sample: Sample<'a>,
    /// `None` if it is to be searched for.
    pub partition: Option<Partition>,
}

impl<'a> Request<'a> {
    /// `lag` is in rows.
    pub(super) async fn new(
        settings: &'a PhiSettings,
        recording: &'a Recording<'a>,
        lag: usize,
        control: &dyn Control,
    ) -> Result<Self> {
        let (partition, first) = (given_partition(settings, recording)?, recording.sample(lag, 1));
        check_count(first.count(), &first)?;
        let order = match settings.given_order() {
            Some(order) => order,
            None => order::choose(&first, control).await?,
        };
        let (variables, max) = (first.variables(), PhiSettings::MAX_PAST);
        if order * variables > max {
            return Err(Error::Input(format!(
                "order must be at most {} for {variables} variables, not {order}: the past may hold \
                 {} values",
                max / variables,
                grouped(max)
            )));
        }
        Ok(Self { settings, recording, sample: first.at(lag, order), partition })
    }
}

/// In the rows that are measured. It may refuse the settings, so call it before any work.
pub(super) fn lag_in_rows(settings: &PhiSettings, series: &Series) -> Result<usize> {
    let time = settings.lag_time;
    if time == 0.0 {
        return Ok(settings.lag as usize);
    }
    let unknown = Error::Input("lag-time needs a time column, or time-step".into());
    let step =
        settings.preparation.measured_step(step_of(series, settings.time_step).ok_or(unknown)?);
    let rows = (time / step).round().clamp(1.0, 1e9);
    if (time / step - rows).abs() > 0.05 {
        let [step, nearest] = [step, rows * step].map(|time| time as f32);
        return Err(Error::Input(format!(
            "lag-time must be a whole number of steps of {step}, such as {nearest}, not {time}"
        )));
    }
    Ok(rows as usize)
}

/// Of the recording's columns as they now are.
pub(super) fn given_partition(
    settings: &PhiSettings,
    recording: &Recording,
) -> Result<Option<Partition>> {
    if !recording.components.is_empty() {
        let parts = Partition::by_label(
            recording.variables.iter().map(|&own| recording.components[own].part),
        );
        return Ok(Some(parts).filter(|parts| parts.parts().len() > 1));
    }
    let (roles, measured) = (&recording.series.roles, &recording.variables);
    if settings.partition.trim().is_empty() {
        return Ok((settings.cut == DataCut::Halves).then(|| Partition::halves(measured.len())));
    }
    let mut labels = vec![None; roles.variables.len()];
    for (part, list) in settings.partition.split([';', '|']).enumerate() {
        for column in choose("partition", list, &roles.names)? {
            let fault = match roles.variables.iter().position(|&own| own == column) {
                Some(variable) if labels[variable].replace(part).is_none() => continue,
                Some(_) => "is in two parts",
                None => "is not measured",
            };
            return Err(Error::Input(format!("in partition, {} {fault}", roles.describe(column))));
        }
    }
    let partition = Partition::by_label(measured.iter().map(|&variable| labels[variable]));
    if partition.parts().len() < 2 {
        let shown = quoted(&settings.partition);
        let advice = match measured.len() < labels.len() {
            true => "once the columns that the others determine are left out. Choose another",
            false => "only. Put ; between parts",
        };
        return Err(Error::Input(format!("partition {shown} has one part {advice}")));
    }
    Ok(Some(partition))
}
