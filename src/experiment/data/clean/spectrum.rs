//! Each column's power against frequency, by Welch's method.

use crate::{
    Control, Result,
    experiment::data::recording::Recording,
    math::{fourier::Periodogram, parallel::in_stage},
};

/// The least and the greatest length of a segment, in rows.
const LENGTHS: [usize; 2] = [32, 4096];
/// So many segments, spread over a long recording, tell as much as is needed.
const MAX_SEGMENTS: usize = 48;

#[derive(Debug, Clone)]
pub(in crate::experiment::data) struct Spectrum {
    /// Of a segment. Bin k is at k cycles in so many rows.
    pub length: usize,
    /// By column, then bin.
    pub powers: Vec<Vec<f64>>,
    /// The degrees of freedom of one power.
    pub freedom: f64,
}

impl Spectrum {
    /// There is none if the trials are too short.
    pub(in crate::experiment::data) async fn new(
        recording: &Recording<'_>,
        control: &dyn Control,
    ) -> Result<Option<Self>> {
        let trials = || recording.trials.iter().map(|trial| &trial.rows);
        let rows_in =
            |length: usize| trials().map(|own| own.len()).filter(move |&own| own >= length);
        // The longest that suits the trials of half the rows.
        let suits = |&length: &usize| 2 * rows_in(length).sum::<usize>() >= recording.kept.len();
        let lengths = (LENGTHS[0].ilog2()..=LENGTHS[1].ilog2()).map(|power| 1 << power);
        let Some(length) = lengths.take_while(suits).last() else { return Ok(None) };

        let mut starts = Vec::new();
        for rows in trials().filter(|own| own.len() >= length) {
            let (room, steps) = (rows.len() - length, (2 * (rows.len() - length)).div_ceil(length));
            let offset = |step: usize| (room as u64 * step as u64 / steps.max(1) as u64) as usize;
            starts.extend((0..=steps).map(|step| rows.start + offset(step)));
        }
        let stride = starts.len().div_ceil(MAX_SEGMENTS);
        let starts = Vec::from_iter(starts.into_iter().step_by(stride));
        // Segments that overlap by over half tell little that is new.
        let news = starts.windows(2).map(|pair| 1.8 * (pair[1] - pair[0]) as f64 / length as f64);
        let freedom = 2.0 * (1.0 + news.map(|share| share.min(1.0)).sum::<f64>());

        let periodogram = Periodogram::new(length);
        let of_column = |column: &[f64]| periodogram.total(column, &starts);
        let powers =
            in_stage(control, "taking the spectrum", recording.columns(), of_column).await?;
        Ok(Some(Self { length, powers, freedom }))
    }
}
