//! Narrow spectral lines, such as mains hum or a season. They are regressed out and not filtered,
//! since a filter biases every lagged measure.

use std::{f64::consts::TAU, ops::Range};

use faer::Mat;

use super::spectrum::Spectrum;
use crate::{
    Control, Result,
    experiment::data::recording::Recording,
    math::{
        cholesky::Cholesky,
        statistics::{Sorted, argsort},
        tails::ratio_score,
    },
};

/// The window spreads a line over so many bins on each side. The next so many are its surroundings.
const WIDTH: usize = 2;
const SURROUNDINGS: usize = 12;
/// A line has this many times the power of its surroundings, which no broad rhythm has.
const MIN_RATIO: f64 = 4.0;
/// And it lies this many standard deviations beyond chance, since any bin of any column may.
const EVIDENT: f64 = 4.5;
const MAX_LINES: usize = 24;
/// A line's amplitude and phase may drift within a piece of this many rows, and none is made shorter.
const SHORT_PIECE: usize = 256;
const MAX_ROUNDS: usize = 4;

/// Removes every line that the spectrum has, and leaves the spectrum as it then is. It gives their
/// frequencies in cycles a row, from low to high.
///
/// Mains hum drifts, so each line is fitted piece by piece. Pieces shorten while a line outlasts them.
pub(in crate::experiment::data) async fn remove(
    recording: &mut Recording<'_>,
    spectrum: &mut Spectrum,
    control: &dyn Control,
) -> Result<Vec<f64>> {
    let (length, mut bins) = (spectrum.length, Vec::<f64>::new());
    let (mut piece, max_lines) = (2 * length, MAX_LINES.min(length / 10));
    for _ in 0..MAX_ROUNDS {
        let (known, peaks) = (bins.len(), peaks(spectrum));
        let mut has_outlasted = false;
        for peak in peaks {
            match bins.iter().position(|bin| (bin - peak).abs() <= (2 * WIDTH) as f64) {
                Some(line) => has_outlasted |= line < known,
                None => bins.extend((bins.len() < max_lines).then_some(peak)),
            }
        }
        if has_outlasted && piece > SHORT_PIECE {
            piece = (piece / 4).max(SHORT_PIECE);
        } else if bins.len() == known {
            break;
        }
        let frequencies = Vec::from_iter(bins.iter().map(|bin| bin / length as f64));
        for trial in recording.trials.clone() {
            let Range { start, end } = trial.rows;
            let size = (end - start).div_ceil((end - start).div_ceil(piece).max(1)).max(1);
            for first in (start..end).step_by(size) {
                control.pause().await?;
                subtract(recording, first..end.min(first + size), &frequencies);
            }
        }
        *spectrum = Spectrum::new(recording, control).await?.expect("the trials are as they were");
    }
    Ok(argsort(&bins).into_iter().map(|place| bins[place] / length as f64).collect())
}

/// The places of all columns' lines in bins, the most evident first.
fn peaks(spectrum: &Spectrum) -> Vec<f64> {
    let (mut bins, mut keys, last) = (Vec::new(), Vec::new(), spectrum.length / 2);
    for power in &spectrum.powers {
        // Beyond the highest frequency a spectrum is its own mirror image.
        let at = |bin: usize| power[bin.min(2 * last - bin)];
        for bin in WIDTH + 2..=last {
            if (bin - WIDTH..=bin + WIDTH).any(|other| at(other) > at(bin)) {
                continue;
            }
            let under = bin.saturating_sub(WIDTH + SURROUNDINGS).max(1)..bin - WIDTH;
            let over = bin + WIDTH + 1..bin + WIDTH + 1 + SURROUNDINGS;
            let median = |bins: Range<usize>| Sorted::new(bins.map(at)).map_or(0.0, |s| s.median());
            // The higher side is believed, so that a slope is not taken for a peak.
            let ratio = at(bin) / median(under).max(median(over));
            // The highest frequency has a cosine and no sine.
            let freedom = spectrum.freedom / if bin == last { 2.0 } else { 1.0 };
            if ratio > MIN_RATIO && ratio_score(ratio, freedom, 8.0 * spectrum.freedom) > EVIDENT {
                // Under a Hann window, this is exact for a lone wave.
                let [below, own, above] = [bin - 1, bin, bin + 1].map(|bin| at(bin).sqrt());
                bins.push(bin as f64 + 2.0 * (above - below) / (below + 2.0 * own + above));
                keys.push(-ratio);
            }
        }
    }
    argsort(&keys).into_iter().map(|place| bins[place]).collect()
}

/// Takes the best-fitting waves off some rows. A level and a slope are fitted with them, and stay.
fn subtract(recording: &mut Recording, rows: Range<usize>, frequencies: &[f64]) {
    let terms = if rows.len() >= SHORT_PIECE / 2 + 12 * frequencies.len() { 4 } else { 2 };
    let (waves, kept) = (terms * frequencies.len(), &mut recording.kept[rows.clone()]);
    let basis = Mat::from_fn(rows.len(), waves + 2, |row, term| {
        let ramp = (2 * row + 1) as f64 / rows.len() as f64 - 1.0;
        let value = match frequencies.get(term / terms).filter(|_| term < waves) {
            None => [1.0, ramp][term - waves],
            Some(frequency) => {
                let wave = [libm::cos, libm::sin][term % 2](TAU * frequency * row as f64);
                [wave, wave * ramp][term % terms / 2]
            }
        };
        if kept[row] { value } else { 0.0 }
    });
    let ridge = Mat::<f64>::identity(waves + 2, waves + 2) * 1e-9 * rows.len() as f64;
    let is_enough = kept.iter().filter(|&&is_kept| is_kept).count() >= 2 * (waves + 2);
    let mut values = recording.values.subrows_mut(rows.start, rows.len());
    match Cholesky::new((basis.transpose() * &basis + ridge).as_ref()).filter(|_| is_enough) {
        Some(products) => {
            let weights = products.solve((basis.transpose() * values.as_ref()).as_ref());
            values -= basis.subcols(0, waves) * weights.subrows(0, waves);
        }
        // These few rows would keep their hum.
        None => {
            kept.fill(false);
            values.fill(0.0);
        }
    }
}
