//! The steps from a series to the values that are measured.

use super::{
    clean::{levels, lines, outliers, spectrum::Spectrum},
    components, filters,
    recording::{Recording, step_of},
    removed::Removed,
    request::given_partition,
    shape, soundness,
};
use crate::{
    Control, Error, Result, Undefined,
    figure::Note,
    settings::{Cleaning, PhiSettings, PreparationSettings, Switch},
    table::Series,
};

/// A series that is ready to be measured, and what was learnt of it on the way.
pub(super) struct Prepared<'a> {
    pub recording: Recording<'a>,
    pub removed: Removed,
    /// Before and after the cleaning and the band.
    pub spectra: Option<[Spectrum; 2]>,
    /// The names of the columns that are binary, or otherwise far from Gaussian.
    pub non_gaussian: Vec<String>,
    /// What every figure should be read with.
    pub caveats: Vec<Note>,
    /// The time between the series' own rows, if it is known.
    pub step: Option<f64>,
    settings: &'a PreparationSettings,
    /// In cycles a row.
    band: Option<[f64; 2]>,
    /// Each column's, before it was scaled.
    ranges: Vec<[f64; 2]>,
}

impl<'a> Prepared<'a> {
    /// For measuring all the variables together.
    pub(super) async fn as_a_whole(
        settings: &'a PhiSettings,
        series: &'a Series,
        control: &dyn Control,
    ) -> Result<Self> {
        let mut own =
            Self::centred(&settings.preparation, series, settings.time_step, control).await?;
        if settings.components == 0 {
            own.leave_out_dependent(control).await?;
            own.clean(control).await?;
        } else {
            // Hum or a trend would be among the strongest components, so they go first.
            own.leave_out_constant()?;
            own.clean(control).await?;
            let (count, given) =
                (settings.components as usize, given_partition(settings, &own.recording)?);
            own.caveats.push(components::project(&mut own.recording, count, given, control).await?);
            own.ranges = own.recording.centre();
            own.leave_out_dependent(control).await?;
        }
        Ok(own)
    }

    /// For measuring two variables at a time, which the others' depending on them does not harm.
    pub(super) async fn by_pairs(
        settings: &'a PreparationSettings,
        series: &'a Series,
        time_step: f64,
        control: &dyn Control,
    ) -> Result<Self> {
        let mut own = Self::centred(settings, series, time_step, control).await?;
        soundness::check_count_of(2, &own.recording.sample(1, 1))?;
        if let Some(constant) = own.ranges.iter().position(|[min, max]| min == max) {
            Err(soundness::constant_fault(&own.recording, constant, own.ranges[constant]))?;
        }
        own.clean(control).await.map(|()| own)
    }

    /// The time between the rows that are measured, if it is known.
    pub(super) fn time_step(&self) -> Option<f64> {
        self.step.map(|step| self.settings.measured_step(step))
    }

    async fn centred(
        settings: &'a PreparationSettings,
        series: &'a Series,
        time_step: f64,
        control: &dyn Control,
    ) -> Result<Self> {
        let step = step_of(series, time_step);
        let band = band_in_rows(settings, step)?;
        let (mut recording, mut removed) = (Recording::new(series)?, Removed::default());
        // One huge value in every column would make them all seem to depend on each other.
        if settings.clean == Cleaning::Auto {
            let faults = outliers::drop_far_values(&mut recording, control).await?;
            (removed.flags, removed.outliers) = (faults.flags, faults.outliers);
        }
        if settings.difference == Switch::On {
            filters::difference(&mut recording);
        }
        let (ranges, (spectra, non_gaussian, caveats)) = (recording.centre(), Default::default());
        Ok(Self {
            recording,
            removed,
            spectra,
            non_gaussian,
            caveats,
            step,
            settings,
            band,
            ranges,
        })
    }

    async fn leave_out_dependent(&mut self, control: &dyn Control) -> Result<()> {
        let (names, caveats) = soundness::check(&mut self.recording, &self.ranges, control).await?;
        self.removed.dependent = names;
        self.caveats.extend(caveats);
        Ok(())
    }

    /// A network may have dead units, which add nothing to any component.
    fn leave_out_constant(&mut self) -> Result<()> {
        soundness::check_count_of(2, &self.recording.sample(1, 1))?;
        let varies = |&column: &usize| self.ranges[column][0] < self.ranges[column][1];
        let varying = Vec::from_iter((0..self.ranges.len()).filter(varies));
        if varying.len() < 2 {
            Err(Undefined::new("Φ needs 2 columns that are not constant"))?;
        }
        if varying.len() < self.ranges.len() {
            self.recording.keep_columns(&varying);
        }
        Ok(())
    }

    /// Removes what is found, and then filters.
    async fn clean(&mut self, control: &dyn Control) -> Result<()> {
        let Self { recording, removed, caveats, settings, band, .. } = self;
        let binary = shape::binary(recording);
        let before = Spectrum::new(recording, control).await?;
        let mut after = before.clone();
        if settings.clean == Cleaning::Auto {
            let moving = outliers::moving_columns(recording);
            if let Some(spectrum) = &mut after {
                removed.lines = lines::remove(recording, spectrum, control).await?;
            }
            removed.trend = levels::remove_trend(recording, control).await?;
            removed.trial_means = levels::remove_trial_means(recording, control).await?;
            let leaps = outliers::drop_leaps(recording, &moving, control).await?;
            removed.outliers.extend(leaps);
            removed.outliers.sort_unstable();
            let flagged = removed.flags.iter_mut().flat_map(|(_, rows)| rows);
            flagged.chain(&mut removed.outliers).for_each(|row| *row += 1);
        }
        let ((odd, of_shape), names) = (shape::non_gaussian(recording, &binary), recording.names());
        self.non_gaussian = odd.into_iter().map(|column| names[column].clone()).collect();
        caveats.extend(of_shape);

        if let Some(band) = *band {
            filters::band(recording, band);
            let text = "A band makes each column's memory longer than any order, so shared noise may \
                        be read as coupling. Compare the figure with that of the whole band.";
            caveats.push(Note::new("data", text));
        }
        if band.is_some() || removed.trend || !removed.outliers.is_empty() {
            after = Spectrum::new(recording, control).await?;
        }
        if settings.downsample > 1 {
            filters::downsample(recording, settings.downsample as usize);
        }
        self.spectra = before.zip(after).map(Into::into);
        Ok(())
    }
}

/// In cycles a row.
fn band_in_rows(settings: &PreparationSettings, step: Option<f64>) -> Result<Option<[f64; 2]>> {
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
