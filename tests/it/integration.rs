//! Causal integration and the Lyapunov exponent, against an independent implementation's figures.

use phiscope::{
    corpus::Corpus,
    experiment::{Report, reservoir::measure},
    figure::{Bound, Value},
};
use proptest::{prelude::*, sample::select};
use serde_json::json;

use crate::support::{seeded, settings};

fn run(changes: &str) -> Report {
    measure(&settings(&format!("measure=causal,lyapunov&{changes}")), &Corpus::sample())
        .unwrap()
        .report
}

fn mean_of_three_seeds(changes: &str, metric: &str) -> f64 {
    (0..3).map(|seed| run(&format!("seed={seed}&{changes}")).number(metric).unwrap()).sum::<f64>()
        / 3.0
}

/// The reference has its own random draws, and read text8.
#[test]
fn integration_is_near_the_reference() {
    for (changes, reference) in [
        ("", 21.5),
        ("rho=0.1", 0.28),
        ("rho=0.5", 6.8),
        ("rho=1.5", 38.0),
        ("rho=3", 54.0),
        ("blocks=2&quadratic-gain=1", 12.0),
        ("quadratic-gain=0.5", 23.0),
        ("quadratic-gain=1", 30.0),
        ("quadratic-gain=2", 53.0),
        ("attention-gain=1", 22.0),
    ] {
        let found = mean_of_three_seeds(changes, "causal_percent");
        assert!((found / reference - 1.0).abs() < 0.15, "{changes}: {found}");
    }
}

#[test]
fn the_exponent_is_near_the_reference() {
    for (rho, reference) in
        [(0.5, -1.0), (0.95, -0.41), (1.5, -0.08), (1.75, 0.01), (2.0, 0.07), (3.0, 0.25)]
    {
        let found = mean_of_three_seeds(&format!("rho={rho}"), "lyapunov_exponent");
        assert!((found - reference).abs() < 0.04, "{rho}: {found}");
    }
}

#[test]
fn at_rest_the_exponent_is_the_logarithm_of_the_radius() {
    for rho in [0.05_f64, 0.5, 0.9] {
        let report =
            run(&format!("rho={rho}&input-scale=0&bias-scale=0&topology=ring&fan-in=1&units=8"));
        assert!((report.number("lyapunov_exponent").unwrap() - rho.ln()).abs() < 0.005, "{rho}");
        assert!(report.metrics["causal_status"].to_string().contains("never changes"));
    }
    let Value::Censored(vanishing) = &run("rho=0").figures["lyapunov_exponent"].value else {
        panic!()
    };
    assert!(matches!(vanishing.bound, Bound::Under(..-5.0)));
}

#[test]
fn a_chaotic_reservoir_with_no_input_is_integrated() {
    let report = run("rho=3&input-scale=0");
    assert!(
        report.number("causal_percent").unwrap() > 40.0
            && report.number("lyapunov_exponent").unwrap() > 0.1
    );
}

#[test]
fn the_cut_is_named_and_the_proxy_says_how_much_is_shared_noise() {
    let report = run("units=96&blocks=3&measure=causal,anatomy");
    assert_eq!(report.metrics["causal_partition"], json!([["1-32"], ["33-96"]]));
    assert_eq!(report.metrics["causal_cut"], "between blocks");
    // The plug-in estimate of the same, which is a little high.
    let [held_out, plug_in] =
        ["phi_shared_noise_bits", "shared_noise_bits"].map(|name| report.number(name).unwrap());
    assert!((held_out / plug_in - 1.0).abs() < 0.05, "{held_out} and {plug_in}");
    assert!(run("units=1").metrics["causal_status"].to_string().contains("one unit"));
    assert!(run("train-chars=500").metrics["causal_status"].to_string().contains("needs 1,000"));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn whatever_is_disconnected_scores_exactly_0(
        width in 1..40_u32,
        blocks in 2..6_u32,
        apart in select(vec!["", "variant=heterogeneous", "blocks=1&rho=0", "blocks=1&topology=modular&rewiring=0"]),
        topology in select(vec!["random", "ring", "small-world", "modular"]),
        others in select(vec!["", "rho=4", "leak=0.2", "input-scale=0", "input-scale=100", "train-chars=100", "fan-in=1"]),
        seed in 0..1000_u32,
    ) {
        let report = run(&format!("seed={seed}&units={}&blocks={blocks}&topology={topology}&{others}&{apart}", width * blocks));
        let figure = &report.figures["causal_percent"];
        prop_assert_eq!((figure.number(), figure.interval.clone()), (Some(0.0), Some([0.0.into(), 0.0.into()])));
    }
}
