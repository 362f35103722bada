//! What the settings ask of one series, in its own rows and columns.

use super::transitions::Centred;
use crate::{
    Error, Result,
    phi::Partition,
    settings::{DataCut, PhiSettings},
    table::{Series, choose},
    wording::quoted,
};

/// A series, and what the settings ask of it.
pub(super) struct Request<'a> {
    pub settings: &'a PhiSettings,
    pub data: Centred<'a>,
    /// In rows.
    pub lag: usize,
    /// The time between rows, if it is known.
    pub step: Option<f64>,
    /// `None` if it is to be searched for.
    pub partition: Option<Partition>,
}

impl<'a> Request<'a> {
    pub(super) fn new(settings: &'a PhiSettings, series: &'a Series) -> Result<Self> {
        let step = Some(settings.time_step).filter(|&step| step > 0.0).or(series.step);
        let (lag, partition) = (lag_in_rows(settings, step)?, given_partition(settings, series)?);
        Ok(Self { settings, data: Centred::new(series), lag, step, partition })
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
