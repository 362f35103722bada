//! The reservoir's science, and its answers where there is no figure to give.

use phiscope::{
    corpus::Corpus,
    experiment::{Report, reservoir::measure},
};

use crate::support::settings;

fn on_sample(changes: &str) -> Report {
    measure(&settings(changes), &Corpus::sample()).unwrap().report
}

fn on_text(text: &str, changes: &str) -> Report {
    measure(&settings(changes), &Corpus::from_text("mine", text.as_bytes()).unwrap())
        .unwrap()
        .report
}

fn has_note(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.text.contains(words))
}

#[track_caller]
fn assert_undefined(report: &Report, metric: &str, status: &str, cause: &str) {
    assert!(report.metrics[metric].is_null(), "{:?}", report.metrics);
    assert!(report.metrics[status].as_str().unwrap().contains(cause), "{:?}", report.metrics);
}

#[test]
fn phi_and_memory_fall_as_the_quadratic_gain_rises() {
    for seed in 0..3 {
        let ladder = [0.0, 0.5, 1.0, 2.0]
            .map(|gain| on_sample(&format!("seed={seed}&quadratic-gain={gain}")));
        let along = |name: &str| ladder.each_ref().map(|report| report.number(name).unwrap());
        // An independent NumPy implementation's figures at this size, on text8.
        for (phi, reference) in along("phi_bits").into_iter().zip([71.0, 58.0, 40.0, 20.0]) {
            assert!((phi - reference).abs() < 6.0, "{:?}", along("phi_bits"));
        }
        assert!(along("decode_depth").is_sorted_by(|a, b| a > b));
        assert!(along("ridge_valid_bpc").is_sorted());
        assert!(ladder[0].metrics["forgets"] == true && ladder[3].metrics["forgets"] == false);
    }
}

#[test]
fn the_proxys_blind_spots_are_noted_where_they_apply() {
    let plain = on_sample("measure=phi");
    assert_eq!(plain.notes, []);
    let weak = on_sample("measure=phi&rho=0.1");
    assert!(
        weak.number("phi_bits").unwrap() > plain.number("phi_bits").unwrap()
            && has_note(&weak, "not more integration")
    );
    assert!(has_note(&on_sample("measure=phi&blocks=16"), "never exchange state"));
    assert!(has_note(&on_sample("measure=phi&units=128"), "cannot be compared between sizes"));
}

#[test]
fn a_repeated_phrase_is_blamed_on_the_text() {
    let report = on_text(&"the cat sat on the mat. ".repeat(10_000), "units=64");
    assert!(has_note(&report, "the text, not the model") && has_note(&report, "ran to its bound"));
    assert!(report.number("ridge_valid_bpc").unwrap() < 0.01);
    assert_undefined(&report, "decode_depth", "decode_depth_status", "20 or more");
    assert_undefined(&report, "phi_bits", "phi_status", "singular");
}

#[test]
fn constant_states_and_too_few_samples_are_named() {
    let constant = on_text(&"a".repeat(50_000), "units=64&lambda=0");
    assert_undefined(&constant, "ridge_valid_bpc", "ridge_status", "constant or duplicated");
    assert_undefined(&constant, "phi_bits", "phi_status", "constant or duplicated");

    let short = on_sample("train-chars=200&valid-chars=300");
    assert_undefined(&short, "ridge_test_bpc", "ridge_status", "fewer samples than dimensions");
    assert_undefined(
        &short,
        "decode_depth",
        "decode_depth_status",
        "fewer samples than dimensions",
    );
    assert_undefined(&short, "phi_bits", "phi_status", "needs 2,000");
}

#[test]
fn typed_text_is_recalled_and_continued() {
    let corpus = Corpus::sample();
    let findings = measure(&settings(""), &corpus).unwrap().outcome;
    let reading = findings.read(&corpus, "Well, at the end of TH");
    assert_eq!(reading.recent, "ell at the end of th");
    assert!(reading.decoded.unwrap().ends_with("of th"));
    let next = reading.next.unwrap();
    assert!((next.iter().sum::<f64>() - 1.0).abs() < 1e-9 && next.iter().all(|&p| p <= next[5]));
    assert!(findings.read(&corpus, "route 6!").recent.ends_with(" route six "));
}

#[test]
fn the_anatomy_agrees_with_each_measure_alone_and_with_the_papers_estimator() {
    let run = |changes: &str| on_sample(&format!("units=32&cut=units&{changes}"));
    let all = run("measure=anatomy");
    let bits = |name| all.number(name).unwrap();
    assert_eq!(all.metrics["phi_estimator"], "held-out");
    assert!((bits("phi_bits") - bits("stochastic_interaction_bits")).abs() < 0.3);
    assert_eq!(bits("phi_noise_floor_bits"), 0.0);

    let geometric = run("measure=phi&phi-measure=geometric");
    assert_eq!(geometric.metrics["phi_estimator"], "plug-in");
    assert_eq!(geometric.number("phi_bits"), Some(bits("geometric_bits")));
    assert_undefined(
        &run("measure=phi&phi-measure=geometric&input-scale=0"),
        "phi_bits",
        "phi_status",
        "singular",
    );
}

#[test]
fn a_searched_cut_falls_between_blocks_that_never_meet() {
    let changes = "units=32&phi-dimensions=32&blocks=2&measure=phi&phi-measure=geometric";
    let searched = on_sample(&format!("{changes}&cut=searched&normalize=on"));
    assert_eq!(searched.metrics["partition"], serde_json::json!([["1-16"], ["17-32"]]));
    // With every unit measured, the projection only mixes within the parts.
    let halves = on_sample(&format!("{changes}&cut=units"));
    assert!(
        (searched.number("phi_bits").unwrap() - halves.number("phi_bits").unwrap()).abs() < 1e-3
    );
    assert_undefined(&on_sample("units=8&cut=searched"), "phi_bits", "phi_status", "too few units");
}

/// Nearly all of the noise is then shared, and the minimization is at its worst conditioned.
#[test]
fn geometric_phi_is_found_and_is_small_where_recurrence_is_weak() {
    let report = on_sample("rho=0.1&measure=anatomy");
    let [geometric, papers] =
        ["geometric_bits", "phi_bits"].map(|name| report.number(name).unwrap());
    assert!(geometric < papers / 10.0, "{geometric} and {papers}");
}
