//! A quick version of `benches/calibration.py`. With so few draws, each bound is where a test that
//! just meets its goal would still pass 99 times in 100.

use phiscope::{
    experiment::Report,
    ndarray::{Array1, Array2, Axis, concatenate},
};

use crate::data::{driven, noise, of_array, rhythms, ring};

const DRAWS: u32 = 30;
/// At a true rate of 5 %, and of 80 %.
const MOST_ALARMS: usize = 5;
const FEWEST_FOUND: usize = 19;

fn runs(changes: &str, draw: impl Fn(u32) -> Array2<f64>) -> Vec<Report> {
    (0..DRAWS).map(|seed| of_array(&draw(seed), &format!("seed={seed}&{changes}"))).collect()
}

fn count(runs: &[Report], metric: &str, holds: fn(f64) -> bool) -> usize {
    runs.iter().filter(|run| holds(run.number(metric).unwrap())).count()
}

fn independent(rows: usize, memories: &[f64], shared: f64, seed: u32) -> Array2<f64> {
    let weights = Array2::from_diag(&Array1::from(memories.to_vec()));
    driven(noise(rows, memories.len(), shared, seed), &[weights])
}

#[track_caller]
fn assert_rarely_alarmed(runs: &[Report]) {
    let alarms = count(runs, "phi_p_value", |p| p <= 0.05);
    let misses = count(runs, "phi_low_bits", |low| low > 0.0);
    assert!(alarms.max(misses) <= MOST_ALARMS, "{alarms} alarms, {misses} intervals above 0");
}

#[test]
fn slow_and_wandering_columns_are_not_called_integrated() {
    assert_rarely_alarmed(&runs("cut=halves", |seed| independent(150, &[0.95; 6], 0.0, seed)));
    let walks = runs("cut=halves", |seed| independent(500, &[1.0; 4], 0.0, seed));
    assert_rarely_alarmed(&walks);
    let is_offered = |run: &&Report| run.notes.iter().any(|own| own.text.contains("difference"));
    assert!(walks.iter().filter(is_offered).count() >= FEWEST_FOUND);
}

#[test]
fn rhythms_with_shared_noise_are_not_by_either_null() {
    for (rows, null) in [(600, "resampled"), (4000, "large-sample")] {
        let runs = runs("", |seed| driven(noise(rows, 3, 0.8, seed), &rhythms(&[9.0, 14.0, 20.0])));
        assert!(runs.iter().all(|run| run.metrics["phi_null"] == null));
        assert_rarely_alarmed(&runs);
        assert!(count(&runs, "complex_p_value", |p| p <= 0.05) <= MOST_ALARMS);
    }
}

/// With its bias, a cut round one variable loses less than the empty one between the rings.
#[test]
fn two_groups_with_nothing_between_them_are_parted() {
    let group = |seed| driven(noise(400, 7, 0.0, seed), &[ring(7, 0.22)]);
    let both = |seed| concatenate![Axis(1), group(seed), group(seed + DRAWS)];
    let sizes = |changes: &str| {
        let size =
            |seed| of_array(&both(seed), changes).metrics["partition"][0].as_array().unwrap().len();
        (0..5).filter(|&seed| size(seed) == 7).count()
    };
    let [corrected, plug_in] = ["", "rank-cuts=plug-in"].map(sizes);
    assert!(corrected >= 3 && plug_in <= 1, "{corrected} and {plug_in} of 5");
}

#[test]
fn a_weak_ring_is_found() {
    let runs = runs("cut=halves", |seed| driven(noise(1000, 4, 0.0, seed), &[ring(4, 0.1)]));
    assert!(count(&runs, "phi_p_value", |p| p <= 0.05) >= FEWEST_FOUND);
}

#[test]
fn mixed_sources_are_told_from_a_mixed_ring() {
    let sensors = Array2::<f64>::eye(4) * 0.5 + 0.5;
    let coupled = |draw: &dyn Fn(u32) -> Array2<f64>| {
        let runs = runs("", |seed| draw(seed).dot(&sensors));
        assert!(count(&runs, "phi_p_value", |p| p <= 0.05) >= FEWEST_FOUND);
        runs.iter().filter(|run| run.metrics["verdict"] == "coupled").count()
    };
    assert!(coupled(&|seed| independent(2500, &[0.9, 0.2, 0.6, 0.4], 0.0, seed)) <= MOST_ALARMS);
    assert!(coupled(&|seed| driven(noise(2500, 4, 0.0, seed), &[ring(4, 0.25)])) >= FEWEST_FOUND);
}
