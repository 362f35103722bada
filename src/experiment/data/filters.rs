//! What the user may ask to be done to every column: differences, a band, and fewer rows.

use std::f64::consts::PI;

use faer::Mat;

use super::recording::Recording;
use crate::table::Stretch;

/// A filter has settled after this many of its lowest edge's cycles.
const SETTLING_CYCLES: f64 = 2.0;

/// Each value less the one before. A stretch's first row has none, and is not used.
pub(super) fn difference(recording: &mut Recording) {
    for column in recording.columns_mut() {
        (1..column.len()).rev().for_each(|row| column[row] -= column[row - 1]);
    }
    recording.stretches().iter().for_each(|stretch| recording.kept[stretch.rows.start] = false);
}

/// Keeps a band, whose edges are in cycles a row. An edge of 0 or ½ is none.
///
/// Each edge is a second-order Butterworth filter that runs forwards only, since one that also ran
/// backwards would put each row's future into its past. Rows are not used until it has settled.
pub(super) fn band(recording: &mut Recording, [low, high]: [f64; 2]) {
    let edges = [(low > 0.0, low, -1.0), (high < 0.5, high, 1.0)].into_iter().filter(|edge| edge.0);
    for (_, edge, passes_low) in edges {
        let (stretches, warped) = (recording.stretches(), libm::tan(PI * edge));
        let scale = (1.0 + 2_f64.sqrt() * warped + warped * warped).recip();
        let gain = scale * if passes_low > 0.0 { warped * warped } else { 1.0 };
        let feedback =
            [2.0 * (warped * warped - 1.0), 1.0 - 2_f64.sqrt() * warped + warped * warped];
        for column in recording.columns_mut() {
            for stretch in &stretches {
                let mut state = [0.0; 2];
                for value in &mut column[stretch.rows.clone()] {
                    let (input, output) = (gain * *value, gain * *value + state[0]);
                    state = [
                        state[1] + 2.0 * passes_low * input - scale * feedback[0] * output,
                        input - scale * feedback[1] * output,
                    ];
                    *value = output;
                }
            }
        }
    }
    let settling = (SETTLING_CYCLES / if low > 0.0 { low } else { high }) as usize;
    for Stretch { rows, .. } in recording.stretches() {
        recording.kept[rows].iter_mut().take(settling).for_each(|is_kept| *is_kept = false);
    }
    recording.blank_unused();
}

/// The mean of each `factor` rows of a trial. It is used only if they all are.
pub(super) fn downsample(recording: &mut Recording, factor: usize) {
    let mut firsts = Vec::new();
    for Stretch { rows, .. } in &mut recording.trials {
        let start = firsts.len();
        firsts.extend(rows.clone().step_by(factor).take(rows.len() / factor));
        *rows = start..firsts.len();
    }
    let is_kept = |&first: &usize| !recording.kept[first..first + factor].contains(&false);
    recording.kept = firsts.iter().map(is_kept).collect();
    recording.values = Mat::from_fn(firsts.len(), recording.values.ncols(), |row, column| {
        recording.values.col(column).subrows(firsts[row], factor).sum() / factor as f64
    });
    recording.blank_unused();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Series;

    #[test]
    fn a_band_has_butterworths_gain() {
        for cycles in [0.005, 0.02, 0.05, 0.2, 0.4] {
            let wave = (0..6000).map(|row| vec![(2.0 * PI * cycles * f64::from(row)).sin()]);
            let series = Series::of_rows(&["a"], wave).unwrap();
            let mut recording = Recording::new(&series).unwrap();
            band(&mut recording, [0.02, 0.2]);
            let power = recording.values.subrows(2000, 4000).squared_norm_l2() / 2000.0;
            let ratio = |edge: f64| ((PI * cycles).tan() / (PI * edge).tan()).powi(4);
            let expected = 1.0 / (1.0 + 1.0 / ratio(0.02)) / (1.0 + ratio(0.2));
            assert!((power / expected - 1.0).abs() < 1e-6, "{power} at {cycles}");
        }
    }
}
