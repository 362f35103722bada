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
        statistics::{Sorted, argsort, mean},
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
/// A line that drifts has this share of its peak even outside the window's spread.
const BROAD: f64 = 0.01;
const MAX_LINES: usize = 24;
/// What a fit leaves of a line is spread wider, so less of it is looked for: this ratio and score.
const LEFT_RATIO: f64 = 1.3;
const LEFT_EVIDENT: f64 = 3.5;
/// A line's amplitude and phase may change within a piece of this many rows, and of so many more for
/// each line. No piece is halved to less.
const SHORT_PIECE: usize = 160;
const ROWS_FOR_A_LINE: usize = 18;
const MAX_HALVINGS: u32 = 6;

/// Removes every line that the spectrum has, and leaves the spectrum as it then is. It gives their
/// frequencies in cycles a row, from low to high.
///
/// Mains hum drifts, so lines are fitted piece by piece. The pieces are halved while a line outlasts
/// them, and then once more, for what was too little to see.
pub(in crate::experiment::data) async fn remove(
    recording: &mut Recording<'_>,
    spectrum: &mut Spectrum,
    control: &dyn Control,
) -> Result<Vec<f64>> {
    let (length, mut bins) = (spectrum.length, Vec::<f64>::new());
    let (mut halvings, mut had_outlasted) = (0, false);
    for _ in 0..=MAX_HALVINGS {
        // In bins, how far from its line the next halving would reach.
        let reach = (2 << halvings).max(WIDTH + 1);
        let has_outlasted = bins.iter().any(|&bin| is_left(spectrum, bin.round() as usize, reach));
        let known = bins.len();
        for peak in peaks(spectrum) {
            let is_new = bins.iter().all(|bin| (bin - peak).abs() > (reach + WIDTH) as f64);
            bins.extend((is_new && bins.len() < MAX_LINES.min(length / 10)).then_some(peak));
        }
        if has_outlasted || had_outlasted {
            halvings += 1;
        } else if bins.len() == known {
            break;
        }
        had_outlasted = has_outlasted;

        let frequencies = Vec::from_iter(bins.iter().map(|bin| bin / length as f64));
        let short = SHORT_PIECE + ROWS_FOR_A_LINE * bins.len();
        for trial in recording.trials.clone() {
            // Halves of the former pieces can undo the former fit, with the steps at its ends.
            let (rows, longest) = (trial.rows.len(), trial.rows.len().div_ceil(2 * length));
            let counts = (1..=halvings).map(|times| longest << times);
            let count = counts.take_while(|count| rows >= short * count).last().unwrap_or(longest);
            let start =
                |piece| trial.rows.start + (rows as u64 * piece as u64 / count as u64) as usize;
            for piece in (0..count).map(|piece| start(piece)..start(piece + 1)) {
                control.pause().await?;
                subtract(recording, piece.clone(), &frequencies, piece.len() >= short);
            }
        }
        *spectrum = Spectrum::new(recording, control).await?.expect("the trials are as they were");
    }
    Ok(argsort(&bins).into_iter().map(|place| bins[place] / length as f64).collect())
}

/// Whether any column has more power within `reach` of a bin than beyond that.
fn is_left(spectrum: &Spectrum, bin: usize, reach: usize) -> bool {
    let (last, beyond) = (spectrum.length / 2, SURROUNDINGS.max(reach));
    let [first, start] = [reach + beyond, reach].map(|back| bin.saturating_sub(back).max(1));
    let [end, stop] = [reach, reach + beyond].map(|on| (bin + on).min(last) + 1);
    // Under the window, about every other bin is new.
    let freedom = |bins: usize| spectrum.freedom * bins as f64 / 2.0;
    spectrum.powers.iter().any(|power| {
        let level = |bins: Range<usize>| mean(power[bins].iter().copied()).unwrap_or(0.0);
        let ratio = level(start..end) / level(first..start).max(level(end..stop));
        ratio > LEFT_RATIO
            && ratio_score(ratio, freedom(end - start), freedom(2 * beyond)) > LEFT_EVIDENT
    })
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
                let edges = at(bin - WIDTH - 1).max(at(bin + WIDTH + 1));
                let is_broad = edges > at(bin) * BROAD.max(MIN_RATIO * MIN_RATIO / ratio);
                bins.push(if is_broad {
                    let near = || bin.saturating_sub(SURROUNDINGS).max(1)..=bin + SURROUNDINGS;
                    near().map(|own| own as f64 * at(own)).sum::<f64>()
                        / near().map(at).sum::<f64>()
                } else {
                    // Under a Hann window, this is exact for a lone wave.
                    let [below, own, above] = [bin - 1, bin, bin + 1].map(|bin| at(bin).sqrt());
                    bin as f64 + 2.0 * (above - below) / (below + 2.0 * own + above)
                });
                keys.push(-ratio);
            }
        }
    }
    argsort(&keys).into_iter().map(|place| bins[place]).collect()
}

/// Takes the best-fitting waves off some rows. A level and a slope are fitted with them, and stay.
fn subtract(recording: &mut Recording, rows: Range<usize>, frequencies: &[f64], may_drift: bool) {
    let terms = if may_drift { 6 } else { 2 };
    let (waves, kept) = (terms * frequencies.len(), &mut recording.kept[rows.clone()]);
    let basis = Mat::from_fn(rows.len(), waves + 2, |row, term| {
        let ramp = (2 * row + 1) as f64 / rows.len() as f64 - 1.0;
        let value = match frequencies.get(term / terms).filter(|_| term < waves) {
            None => [1.0, ramp][term - waves],
            Some(frequency) => {
                let wave = [libm::cos, libm::sin][term % 2](TAU * frequency * row as f64);
                wave * [1.0, ramp, ramp * ramp][term % terms / 2]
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
