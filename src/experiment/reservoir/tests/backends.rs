//! One test body for the CPU and the GPU, against the plain f64 version.

use std::sync::LazyLock;

use futures::executor::block_on;

use super::plain;
use crate::{
    Error, Result, Unattended,
    corpus::Corpus,
    experiment::{Context, Gpu, Report, Threads, complete, reservoir::Reservoir},
    settings::ReservoirSettings,
    testing::settings,
};

pub(in crate::experiment) static GPU: LazyLock<Gpu> = LazyLock::new(open_gpu);

pub(super) fn open_gpu() -> Gpu {
    block_on(Gpu::open())
        .expect("these tests need a GPU or a software driver: `cargo xtask test` installs one")
}

pub(super) fn small(changes: &str) -> ReservoirSettings {
    settings(&format!("units=48&train-chars=5001&valid-chars=3003&test-chars=1000&{changes}"))
}

pub(super) fn measure(settings: &ReservoirSettings, gpu: Result<Gpu>) -> Report {
    let host = Threads::with_gpu(gpu);
    block_on(complete::<Reservoir>(
        settings,
        &Corpus::sample().into(),
        Context::new(&Unattended, &host),
    ))
    .unwrap()
    .report
}

/// Each figure that the report gives must be as near the plain version's as the docs promise.
#[track_caller]
fn assert_near_plain(settings: &ReservoirSettings, report: &Report) {
    let plain = plain::measure(settings, Corpus::sample().splits(settings.text.budget()));
    let near = |name: &str, expected: f64, tolerance: f64| match report.number(name) {
        Some(value) => assert!(
            (value - expected).abs() < tolerance,
            "{name}: {value} for {expected}, {settings:?}"
        ),
        None => assert!(
            name == "phi_bits" && report.metrics["phi_status"].to_string().contains("singular")
        ),
    };
    near("ridge_valid_bpc", plain.valid_bpc, 0.002);
    near("ridge_test_bpc", plain.test_bpc, 0.002);
    near("phi_bits", plain.phi_bits, 0.05);
    let accuracies = report.series["lag_accuracy"].as_array().unwrap();
    for (accuracy, expected) in accuracies.iter().zip(plain.lag_accuracy) {
        assert!(
            (accuracy.as_f64().unwrap() - expected).abs() < 0.01,
            "{accuracy} for {expected}, {settings:?}"
        );
    }
}

fn backend_note(report: &Report) -> &str {
    report.notes.iter().find(|note| note.topic == "backend").map_or("", |note| &note.text)
}

macro_rules! on_each_backend {
    ($($test:ident),*) => {
        mod cpu { $(#[test] fn $test() { super::$test("cpu") })* }
        mod gpu { $(#[test] fn $test() { super::$test("gpu") })* }
    };
}
on_each_backend!(
    every_variant_matches_the_plain_version,
    degenerate_reservoirs_give_a_right_figure_or_a_reason
);

fn every_variant_matches_the_plain_version(backend: &str) {
    for changes in [
        "",
        "units=37&leak=0.3&fan-in=3&bias-scale=0.5",
        "attention-gain=1",
        "quadratic-gain=0.7",
        "units=20&attention-gain=0.5&quadratic-gain=0.5&blocks=2&variant=mean-field",
        "blocks=4",
        "topology=small-world",
        "blocks=4&variant=heterogeneous",
        "blocks=6&variant=mean-field",
    ] {
        let settings = small(&format!("backend={backend}&{changes}"));
        let report = measure(&settings, Ok(GPU.clone()));
        assert_eq!(report.backend, backend, "{changes}: {}", backend_note(&report));
        assert!(report.number("phi_bits").is_some(), "{changes}");
        assert_near_plain(&settings, &report);
    }
}

/// The plain version takes other moments, so they agree only within their sampling errors.
#[test]
fn integration_and_the_exponent_match_the_plain_version() {
    // They are measured on the CPU even beside a fit on the GPU, so one such run will do.
    for (backend, changes) in [
        ("gpu", ""),
        ("cpu", "rho=2.5"),
        ("cpu", "leak=0.3&topology=ring"),
        ("cpu", "blocks=2&quadratic-gain=1"),
        ("cpu", "blocks=2&attention-gain=1"),
        ("cpu", "blocks=2&variant=mean-field"),
    ] {
        let settings = small(&format!("backend={backend}&measure=ridge,causal,lyapunov&{changes}"));
        let (report, weights) =
            (measure(&settings, Ok(GPU.clone())), plain::text_weights(&settings));
        assert_eq!(report.backend, backend);
        let reservoir = plain::Reservoir::new(&weights);
        let inputs =
            plain::inputs(&reservoir, Corpus::sample().splits(settings.text.budget()).train);
        let [percent, exponent] =
            ["causal_percent", "lyapunov_exponent"].map(|name| report.number(name).unwrap());
        let expected = [reservoir.causal_percent(&inputs), reservoir.lyapunov_exponent(&inputs)];
        // A ring has many cuts as weak as its halves, and some are weaker.
        let is_halves =
            report.metrics["causal_partition"] == serde_json::json!([["1-24"], ["25-48"]]);
        assert!(
            percent < 1.06 * expected[0] && (percent > 0.94 * expected[0] || !is_halves),
            "{changes}: {percent} for {expected:?}"
        );
        assert!((exponent - expected[1]).abs() < 0.012, "{changes}: {exponent} for {expected:?}");
    }
}

fn degenerate_reservoirs_give_a_right_figure_or_a_reason(backend: &str) {
    let measure = |changes: &str| {
        let settings = small(&format!("backend={backend}&{changes}"));
        (measure(&settings, Ok(GPU.clone())), settings)
    };
    for changes in ["units=10&fan-in=1", "blocks=48", "rho=0", "input-scale=100"] {
        let (report, settings) = measure(changes);
        assert_near_plain(&settings, &report);
    }
    assert!(
        measure("rho=0&units=128").0.metrics["phi_status"]
            .to_string()
            .contains("undefined: singular")
    );

    let (chaotic, settings) = measure("rho=5");
    assert_eq!(chaotic.metrics["forgets"], false);
    assert!(chaotic.notes.iter().any(|note| note.text.contains("does not forget")));
    // Trajectories part ways, so on so short a text the figures agree only roughly.
    let plain = plain::measure(&settings, Corpus::sample().splits(settings.text.budget()));
    assert!((chaotic.number("ridge_valid_bpc").unwrap() - plain.valid_bpc).abs() < 0.1);
    assert!((chaotic.number("phi_bits").unwrap() - plain.phi_bits).abs() < 1.0);
}

#[test]
fn reduced_precision_never_shows_in_a_figure() {
    for rho in [0.1, 0.5, 0.95, 1.5] {
        for input_scale in [0.05, 0.3, 1.0, 10.0] {
            for lambda in [1e-6, 0.01] {
                let changes =
                    format!("units=128&rho={rho}&input-scale={input_scale}&lambda={lambda}");
                let settings = small(&format!("backend=cpu&{changes}"));
                let report = measure(&settings, Err(Error::Cancelled));
                // Weak input leaves the largest radius chaotic, and then no two versions agree.
                if report.metrics["forgets"] == true {
                    assert_near_plain(&settings, &report);
                } else {
                    assert!(rho == 1.5 && input_scale < 1.0, "{changes}");
                }
            }
        }
    }
}

#[test]
fn a_job_past_the_buffer_limit_runs_in_smaller_batches() {
    let settings = small("backend=gpu&train-chars=33000&measure=ridge");
    let report = measure(&settings, Ok(GPU.clone().with_buffer_limit(40_000)));
    assert_eq!(report.backend, "gpu", "{}", backend_note(&report));
    assert_eq!(report.metrics, measure(&settings, Ok(GPU.clone())).metrics);
}

#[test]
fn whitening_and_retrieval_stay_on_the_gpu() {
    let changes = "measure=logistic,retrieval&whitening=on&epochs=2";
    let on = |backend| measure(&small(&format!("backend={backend}&{changes}")), Ok(GPU.clone()));
    let (gpu, cpu) = (on("gpu"), on("cpu"));
    assert_eq!(gpu.backend, "gpu", "{}", backend_note(&gpu));
    for metric in ["logistic_valid_bpc", "retrieval_valid_bpc"] {
        let [gpu, cpu] = [&gpu, &cpu].map(|report| report.number(metric).unwrap());
        assert!((gpu - cpu).abs() < 0.002, "{metric}: {gpu} and {cpu}");
    }
}

#[test]
fn what_the_gpu_cannot_do_goes_to_the_cpu_and_says_why() {
    let lost = open_gpu();
    lost.destroy();
    for (changes, gpu, why) in [
        ("", Err(Error::Device("no GPU adapter is available".into())), "no GPU adapter"),
        ("", Ok(lost), "lost"),
        ("", Ok(GPU.clone().with_buffer_limit(1000)), "past the GPU's limit"),
        ("rho=0.1&input-scale=0.05&lambda=1e-6", Ok(GPU.clone()), "f64"),
    ] {
        let report = measure(&small(&format!("backend=gpu&{changes}")), gpu);
        assert!(
            report.backend == "cpu" && backend_note(&report).contains(why),
            "{}",
            backend_note(&report)
        );
        assert_eq!(report.metrics, measure(&small(changes), Err(Error::Cancelled)).metrics);
    }
}

#[test]
fn auto_tries_only_real_hardware_and_only_for_a_big_job() {
    let little = measure(&small(""), Ok(GPU.clone()));
    assert_eq!((&*little.backend, backend_note(&little)), ("cpu", ""));
    let big = measure(
        &settings("units=2304&measure=ridge&valid-chars=1000&test-chars=0"),
        Ok(GPU.clone()),
    );
    assert_eq!(backend_note(&big).contains("short trial"), !GPU.is_software());
    assert!(big.backend == "cpu" || !GPU.is_software());
    assert_eq!(backend_note(&big).contains("software"), GPU.is_software());
}
