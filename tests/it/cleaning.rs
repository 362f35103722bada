//! A recording with a fault gives its clean twin's figure, and says what was removed.

use std::f64::consts::TAU;

use phiscope::{
    experiment::{Report, data},
    ndarray::{Array2, Axis, concatenate, s},
    settings::{PhiSettings, Settings},
    table::Series,
};
use proptest::prelude::*;
use serde_json::json;

use crate::{
    data::{csv, driven, measure, noise, of_array, rhythms, ring},
    support::{seeded, settings},
};

const ROWS: usize = 2500;

fn twin(seed: u32) -> Array2<f64> {
    driven(noise(ROWS, 3, 0.2, seed), &[ring(3, 0.25)])
}

/// The twin, plus something that depends on the row and the column.
fn spoilt(seed: u32, fault: impl Fn(f64, f64) -> f64) -> Array2<f64> {
    twin(seed) + Array2::from_shape_fn((ROWS, 3), |(row, column)| fault(row as f64, column as f64))
}

fn phi(report: &Report) -> f64 {
    report.number("phi_bits").unwrap()
}

#[track_caller]
fn assert_twins(report: &Report, twin: &Report) {
    assert!((phi(report) / phi(twin) - 1.0).abs() < 0.08, "{} for {}", phi(report), phi(twin));
}

fn says(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.text.contains(words))
}

/// Each step of the cleaning is a test, which may be wrong now and then, and must then do no harm.
#[test]
fn a_clean_recording_is_left_as_it_is() {
    let is_exact = |&seed: &u32| {
        let values = match seed % 2 {
            0 => driven(noise(ROWS, 3, 0.5, seed), &rhythms(&[9.0, 20.0, 50.0])),
            _ => twin(seed),
        };
        let [cleaned, kept] = ["", "clean=off"].map(|changes| of_array(&values, changes));
        assert!((phi(&cleaned) - phi(&kept)).abs() < 0.003);
        cleaned.metrics == kept.metrics
    };
    assert!((0..16).filter(is_exact).count() >= 15);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_wave_with_its_harmonic_is_removed_and_named(seed: u32, cycles in 0.02..0.24_f64, size in 2.0..300.0_f64) {
        let wave = |row: f64, column: f64| (TAU * cycles * row + 0.2 * column).sin();
        let fault = |row, column| size * (wave(row, column) + wave(2.0 * row, column) / 2.0);
        let report = of_array(&spoilt(seed, fault), "time-step=0.004");
        assert_twins(&report, &of_array(&twin(seed), ""));
        for (place, times) in [1.0, 2.0].into_iter().enumerate() {
            let hertz = report.metrics["removed_frequencies"][place].as_f64().unwrap();
            prop_assert!((hertz - times * cycles * 250.0).abs() < 0.05, "{hertz}");
        }
    }
}

#[test]
fn drifting_hum_a_trend_and_a_spike_are_removed_together() {
    let fault = |row: f64, column: f64| {
        let hum = 10.0 * (TAU * 0.2 * row + 1.5 * (row / 400.0).sin() + 0.1 * column).sin();
        hum + 0.01 * row * (column - 0.5) + if row == 700.0 { 9e4 } else { 0.0 }
    };
    let report = of_array(&spoilt(0, fault), "");
    assert_twins(&report, &of_array(&twin(0), ""));
    assert_eq!(
        (&report.metrics["removed_rows"], &report.metrics["order"]),
        (&json!([701]), &json!(1))
    );
    assert!(
        says(&report, "data row 701") && says(&report, "a steady wave") && says(&report, "trend")
    );
}

#[test]
fn a_spike_is_found_within_a_walks_own_range() {
    let mut walks = driven(noise(ROWS, 2, 0.0, 0), &[Array2::eye(2)]);
    walks.row_mut(99).mapv_inplace(|value| value + 25.0);
    assert_eq!(of_array(&walks, "").metrics["removed_rows"], json!([100, 101]));
}

#[test]
fn a_missing_value_flag_is_a_gap_however_often_it_stands() {
    for (scale, every) in [(1.0, 100), (1.0, 8), (150.0, 100)] {
        let mut flagged = twin(0) * scale;
        flagged.slice_mut(s![..;every, 1]).fill(-999.0);
        let report = of_array(&flagged, "");
        assert_eq!(report.metrics["removed_row_count"], ROWS.div_ceil(every));
        assert!(says(&report, "-999 as a missing value"));
        assert!((phi(&report) - phi(&of_array(&twin(0), ""))).abs() < 0.02);
    }
}

#[test]
fn a_reading_of_99_beside_one_of_98_is_no_flag() {
    let percentages = twin(0).mapv(|value| (97.0 + value).round().min(99.0));
    assert!(percentages.iter().filter(|&&value| value == 99.0).count() > 100);
    assert!(!says(&of_array(&percentages, ""), "missing value"));
}

#[test]
fn trials_lose_their_means_only_if_they_have_any() {
    let by_trial = |values: Array2<f64>| {
        let rows = Vec::from_iter(values.outer_iter().map(|row| row.to_vec()));
        measure(csv("trial,a,b,c", &rows, |row| format!("{},", row / 100)), "lags=0").unwrap()
    };
    let offset = |row: f64, _| 3.0 * (7.0 * (row / 100.0).floor()).sin();
    let (report, twin) = (by_trial(spoilt(0, offset)), by_trial(twin(0)));
    assert_twins(&report, &twin);
    assert!(says(&report, "each trial's mean") && !says(&twin, "Removed"));
}

#[test]
fn the_last_of_each_dependent_set_is_left_out() {
    let (first, second) = (twin(0), twin(1));
    let total = |set: &Array2<f64>| set.sum_axis(Axis(1)).insert_axis(Axis(1));
    let report =
        of_array(&concatenate![Axis(1), first, -total(&first), second, total(&second)], "");
    assert_eq!(report.metrics["removed_columns"], json!(["4", "8"]));
    assert_eq!(phi(&report), phi(&of_array(&concatenate![Axis(1), first, second], "")));
    assert!(says(&report, "average reference"));
}

#[test]
fn binary_and_heavy_tailed_columns_are_named_and_kept_whole() {
    let mut values = twin(0);
    values.column_mut(0).mapv_inplace(|value| f64::from(value > 0.0));
    values.column_mut(2).mapv_inplace(|value| f64::from(value > 3.0) * value);
    // Taking this trend off every column must not make outliers of the third's few spikes.
    values.column_mut(1).indexed_iter_mut().for_each(|(row, value)| *value += row as f64 / 500.0);
    let report = of_array(&values, "");
    assert_eq!(report.metrics["non_gaussian"], json!(["1", "3"]));
    assert_eq!(report.metrics["removed_row_count"], 0);
    assert!(says(&report, "Binary: column 1") && says(&report, "Far from Gaussian: column 3"));
}

#[test]
fn differences_and_means_of_rows_undo_sums_and_repeats() {
    let plain = phi(&of_array(&twin(0), ""));
    let summed = driven(twin(0), &[Array2::eye(3)]);
    assert!((phi(&of_array(&summed, "difference=on")) - plain).abs() < 0.001);
    let repeated = Array2::from_shape_fn((3 * ROWS, 3), {
        let twin = twin(0);
        move |(row, column)| twin[(row / 3, column)]
    });
    let report = of_array(&repeated, "downsample=3&time-step=0.5");
    assert!((phi(&report) - plain).abs() < 1e-9);
    assert_eq!(report.number("time_step"), Some(1.5));
}

#[test]
fn a_band_is_in_the_times_unit_and_bad_settings_are_refused_by_name() {
    let series = Series::from_array(&["a", "b", "c"], &twin(0)).unwrap();
    let run = |changes| data::measure(&settings(changes), &series).map(|done| done.outcome);
    let spectrum = run("band=20-60&time-step=0.004").unwrap().picture.spectrum.unwrap();
    let loss = |hertz: f64| {
        let place = spectrum.frequencies.partition_point(|&own| own < hertz);
        spectrum.before[place] - spectrum.after[place]
    };
    assert!(loss(35.0) < 2.0 && loss(5.0) > 15.0 && loss(110.0) > 15.0);
    assert!(run("band=1-40").unwrap_err().to_string().contains("set time-step"));

    for (name, text) in
        [("order", "0"), ("order", "many"), ("band", "40-1"), ("memory-gap", "0.55")]
    {
        let mut settings = PhiSettings::default();
        settings.set(name, text).unwrap();
        assert!(
            settings.validate().unwrap_err().to_string().starts_with(&format!("{name} must be"))
        );
    }
}
