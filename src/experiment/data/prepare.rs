//! The steps from a series to the values that are measured.

use super::{
    clean::{levels, lines, outliers, spectrum::Spectrum},
    filters,
    recording::Recording,
    removed::Removed,
    shape, soundness,
};
use crate::{
    Control, Error, Result,
    figure::Note,
    settings::{Cleaning, PhiSettings, Switch},
    table::Series,
};

/// A series that is ready to be measured, and what was learnt of it on the way.
pub(super) struct Prepared<'a> {
    pub recording: Recording<'a>,
    pub removed: Removed,
    /// Before and after the cleaning and the band.
    pub spectra: Option<[Spectrum; 2]>,
    /// The columns that are binary, or otherwise far from Gaussian.
    pub non_gaussian: Vec<usize>,
    /// What every figure should be read with.
    pub caveats: Vec<Note>,
}

/// `step` is the time between the series' rows, if it is known.
pub(super) async fn prepare<'a>(
    settings: &PhiSettings,
    series: &'a Series,
    step: Option<f64>,
    control: &dyn Control,
) -> Result<Prepared<'a>> {
    let (band, cleans) = (band_in_rows(settings, step)?, settings.clean == Cleaning::Auto);
    let (mut recording, mut removed) = (Recording::new(series)?, Removed::default());
    // One huge value in every column would make them all seem to depend on each other.
    if cleans {
        let faults = outliers::drop_far_values(&mut recording, control).await?;
        (removed.flags, removed.outliers) = (faults.flags, faults.outliers);
    }
    if settings.difference == Switch::On {
        filters::difference(&mut recording);
    }
    let ranges = recording.centre();
    let (dependent, mut caveats) = soundness::check(&mut recording, &ranges, control).await?;
    removed.dependent = dependent;
    let binary = shape::binary(&recording);

    let before = Spectrum::new(&recording, control).await?;
    let mut after = before.clone();
    if cleans {
        let moving = outliers::moving_columns(&recording);
        if let Some(spectrum) = &mut after {
            removed.lines = lines::remove(&mut recording, spectrum, control).await?;
        }
        removed.trend = levels::remove_trend(&mut recording, control).await?;
        removed.trial_means = levels::remove_trial_means(&mut recording, control).await?;
        let leaps = outliers::drop_leaps(&mut recording, &moving, control).await?;
        removed.outliers.extend(leaps);
        removed.outliers.sort_unstable();
        let flagged = removed.flags.iter_mut().flat_map(|(_, rows)| rows);
        flagged.chain(&mut removed.outliers).for_each(|row| *row += 1);
    }
    let (non_gaussian, of_shape) = shape::non_gaussian(&recording, &binary);
    caveats.extend(of_shape);

    if let Some(band) = band {
        filters::band(&mut recording, band);
        let text = "A band makes each column's memory longer than any order, so shared noise may \
                    be read as coupling. Compare the figure with that of the whole band.";
        caveats.push(Note::new("data", text));
    }
    if band.is_some() || removed.trend || !removed.outliers.is_empty() {
        after = Spectrum::new(&recording, control).await?;
    }
    if settings.downsample > 1 {
        filters::downsample(&mut recording, settings.downsample as usize);
    }
    let spectra = before.zip(after).map(Into::into);
    Ok(Prepared { recording, removed, spectra, non_gaussian, caveats })
}

/// In cycles a row.
fn band_in_rows(settings: &PhiSettings, step: Option<f64>) -> Result<Option<[f64; 2]>> {
    let Some([low, high]) = settings.band_edges() else { return Ok(None) };
    let highest = 0.5 / step.unwrap_or(1.0);
    if high > highest * (1.0 + 1e-6) {
        let unit = match step {
            Some(_) => "cycles a unit of time",
            None => "cycles a row. To give it in hertz, set time-step to the seconds between rows",
        };
        return Err(Error::Input(format!(
            "band reaches {high}, and these data hold no frequency over {} {unit}",
            highest as f32
        )));
    }
    let edge = |edge: f64| if edge > highest * (1.0 - 1e-6) { 0.5 } else { 0.5 * edge / highest };
    Ok(Some([low, high].map(edge)).filter(|&edges| edges != [0.0, 0.5]))
}
