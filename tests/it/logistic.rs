//! The logistic readout: its batch, its rounding, and its memory budget.

use phiscope::{
    corpus::Corpus,
    experiment::{Report, reservoir},
    settings::{ReservoirSettings, Settings},
};
use tempfile::tempdir;

use crate::support::{assert_refused, result, settings};

fn with(changes: &str) -> ReservoirSettings {
    settings(&format!("measure=logistic&backend=cpu&units=48&test-chars=0&{changes}"))
}

fn fit(changes: &str) -> Report {
    reservoir::measure(&with(changes), &Corpus::sample()).unwrap().report
}

fn bpc(changes: &str) -> f64 {
    fit(changes).number("logistic_valid_bpc").unwrap()
}

fn curve(report: &Report) -> Vec<f64> {
    serde_json::from_value(report.series["logistic_valid_bpc"].clone()).unwrap()
}

#[test]
fn rounding_the_states_never_shows_in_the_figure() {
    for whitening in ["off", "on"] {
        for (rho, scale) in [(0.1, 0.05), (0.1, 0.4), (0.1, 10.0), (0.95, 1.0), (1.5, 0.05)] {
            let changes = format!(
                "rho={rho}&input-scale={scale}&whitening={whitening}&batch=256&epochs=3&train-chars=30000"
            );
            let gap = bpc(&changes) - bpc(&format!("{changes}&state-format=f32"));
            assert!(gap.abs() < 0.002, "{changes}: {gap}");
        }
    }
}

#[test]
fn it_stops_three_epochs_after_the_best_and_keeps_that() {
    // With no room for the validation states, epochs are validated several at a time.
    for memory in [2000, 26] {
        let changes = "units=256&train-chars=500&batch=64&epochs=500&state-format=f32";
        let report = fit(&format!("{changes}&memory={memory}"));
        let curve = curve(&report);
        let best = curve[curve.len() - 4];
        assert!(curve.iter().all(|&bpc| bpc >= best), "{curve:?}");
        assert!((report.number("logistic_valid_bpc").unwrap() - best).abs() < 1e-4);
    }
}

#[test]
fn whitening_gets_further_in_fewer_epochs() {
    let [plain, whitened] = ["epochs=8", "epochs=4&whitening=on"]
        .map(|changes| bpc(&format!("units=128&batch=512&{changes}")));
    assert!(whitened < plain, "{whitened} for {plain}");
}

#[test]
fn the_default_batch_converges_and_the_papers_preset_keeps_theirs() {
    let [default, theirs] = ["units=256", "units=256&batch=8192"].map(bpc);
    assert!(default < 2.84 && theirs > 2.9, "{default} and {theirs}");
    let mut paper = ReservoirSettings::default();
    paper.apply_preset("paper").unwrap();
    assert_eq!(paper.logistic.batch, 8192);
}

#[test]
fn a_fit_that_is_cut_short_says_so() {
    let is_noted = |changes| fit(changes).notes.iter().any(|note| note.topic == "logistic");
    assert!(is_noted("train-chars=20000&epochs=5&batch=8192"));
    assert!(!is_noted("train-chars=20000&batch=64"));
}

#[test]
fn states_that_do_not_fit_are_made_again_whatever_the_threads() {
    let folder = tempdir().unwrap();
    let metrics = |flags: &str| {
        let fit = "--measure logistic --units 128 --batch 512 --epochs 2 --state-format f32";
        result(folder.path(), &format!("reservoir --backend cpu {fit} {flags}"))["metrics"].take()
    };
    // The training states alone are 48 MB.
    let [roomy, tight] = ["", "--memory 40 --threads 1"].map(metrics);
    let gap = roomy["logistic_valid_bpc"].as_f64().unwrap()
        - tight["logistic_valid_bpc"].as_f64().unwrap();
    assert!(gap != 0.0 && gap.abs() < 0.02, "{gap}");
    assert_eq!(metrics("--memory 40 --threads 3"), tight);
    assert_eq!(metrics("--threads 3"), roomy);
    assert_refused(
        folder.path(),
        "reservoir --measure logistic --memory 5",
        &["memory", "MB", "5"],
    );
}

#[test]
fn a_wild_learning_rate_gives_the_step_and_the_curve_so_far() {
    let report = fit("learning-rate=10&batch=256");
    assert!(report.metrics["logistic_valid_bpc"].is_null());
    assert!(report.metrics["logistic_status"].as_str().unwrap().starts_with("diverged at step "));
    assert_eq!(report.series["logistic_step"][0], report.metrics["logistic_steps"]);
}

#[test]
fn the_smallest_jobs_have_a_figure() {
    for changes in [
        "units=2&fan-in=2",
        "train-chars=100&valid-chars=100&batch=16",
        "input-scale=0&bias-scale=0",
    ] {
        for whitening in ["off", "on"] {
            let bpc = bpc(&format!("train-chars=2000&epochs=2&{changes}&whitening={whitening}"));
            assert!((3.0..4.76).contains(&bpc), "{changes}: {bpc}");
        }
    }
}
