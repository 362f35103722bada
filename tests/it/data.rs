//! Φ of time series: its estimate, its uncertainty, and the ways to slice the data.

use std::f64::consts::TAU;

use faer::Mat;
use phiscope::{
    experiment::{Report, data},
    math::random::Stream,
    ndarray::{Array1, Array2, Axis, concatenate},
    phi::{Autoregression, Dynamics, Partition},
    settings::{PhiMeasure, PhiSettings, Settings},
    table::Series,
};
use serde_json::json;

use crate::{
    support::{assert_refused, result, settings},
    testing::{planted, planted_matrices, system},
};

pub fn rows(system: &Autoregression, count: usize, seed: u32) -> Vec<Vec<f64>> {
    system.simulate(count, Stream::new(seed, "test")).outer_iter().map(|row| row.to_vec()).collect()
}

/// A header, and then each row after what `lead` gives for it.
pub fn csv(header: &str, rows: &[Vec<f64>], lead: impl Fn(usize) -> String) -> String {
    let line = |(place, row): (usize, &Vec<f64>)| {
        lead(place) + &Vec::from_iter(row.iter().map(f64::to_string)).join(",") + "\n"
    };
    format!("{header}\n{}", String::from_iter(rows.iter().enumerate().map(line)))
}

pub fn measure(file: impl AsRef<[u8]>, changes: &str) -> phiscope::Result<Report> {
    let settings: PhiSettings = settings(changes);
    Ok(data::measure(&settings, &Series::read(file.as_ref(), &settings.table)?)?.report)
}

fn simulate(system: &Autoregression, count: usize, seed: u32, changes: &str) -> Report {
    of_array(&system.simulate(count, Stream::new(seed, "test")), &format!("seed={seed}&{changes}"))
}

/// Each row, plus the weighted rows before it. The weights on the latest come first.
pub fn driven(noise: Array2<f64>, weights: &[Array2<f64>]) -> Array2<f64> {
    let mut states = noise;
    for row in weights.len()..states.nrows() {
        for (back, weights) in (1..).zip(weights) {
            let expected = weights.dot(&states.row(row - back));
            states.row_mut(row).scaled_add(1.0, &expected);
        }
    }
    states
}

/// Of unit variance, and with the correlation `shared` between any two columns.
pub fn noise(rows: usize, columns: usize, shared: f64, seed: u32) -> Array2<f64> {
    let mut stream = Stream::new(seed, "noise");
    let common = Array2::from_shape_simple_fn((rows, 1), || stream.normal() * shared.sqrt());
    Array2::from_shape_simple_fn((rows, columns), || stream.normal() * (1.0 - shared).sqrt())
        + common
}

/// The weights of nodes with a memory of 0.4, each driven by the next.
pub fn ring(nodes: usize, coupling: f64) -> Array2<f64> {
    let weight = |(a, b)| 0.4 * f64::from(a == b) + coupling * f64::from(b == (a + 1) % nodes);
    Array2::from_shape_fn((nodes, nodes), weight)
}

/// The weights of unconnected rhythms, at so many cycles in 250 rows.
pub fn rhythms(cycles: &[f64]) -> [Array2<f64>; 2] {
    let turns = cycles.iter().map(|cycles| 1.9 * (TAU * cycles / 250.0).cos());
    [Array2::from_diag(&Array1::from_iter(turns)), Array2::eye(cycles.len()) * -0.9025]
}

/// The columns are named by their numbers.
pub fn of_array(values: &Array2<f64>, changes: &str) -> Report {
    let series = Series::from_array(&vec![""; values.ncols()], values).unwrap();
    data::measure(&settings(&format!("lags=0&{changes}")), &series).unwrap().report
}

#[test]
fn every_measure_is_near_its_true_value_at_a_higher_order() {
    let system = planted(&[true, false, true], 0.4, 0.4, 3);
    let report = simulate(&system, 100_000, 0, "order=3&lags=2&partition=1,3");
    for (measure, lag) in PhiMeasure::ALL.into_iter().flat_map(|own| [(own, 1), (own, 2)]) {
        let exact = Dynamics::new(&system.lagged_at_order(lag, 3)).unwrap();
        let exact = exact.phi(measure, &Partition::by_label([0, 1, 0])).unwrap();
        let ours = report.series[&format!("lag_{}", measure.metric("bits"))][lag - 1].as_f64();
        assert!(
            (ours.unwrap() - exact).abs() < 0.025,
            "{measure:?} at {lag}: {ours:?} for {exact}"
        );
    }
}

#[test]
fn rhythms_get_a_second_row_and_are_told_to_need_it() {
    let values = driven(noise(3000, 2, 0.8, 0), &rhythms(&[9.0, 11.0]));
    let [chosen, short] = ["", "order=1"].map(|changes| of_array(&values, changes));
    assert_eq!(chosen.metrics["order"], 2);
    assert!(chosen.number("phi_bits").unwrap() < 0.005 && short.number("phi_bits").unwrap() > 0.1);
    let is_warned = |report: &Report| report.notes.iter().any(|own| own.text.contains("a memory"));
    assert!(is_warned(&short) && short.number("whiteness_p_value").unwrap() < 1e-6);
    assert!(!is_warned(&chosen));
}

/// A white node drives another after five rows, so Φ is that link's Granger causality.
#[test]
fn a_delayed_link_is_found_with_its_direction() {
    let mut weights = vec![Array2::zeros((2, 2)); 5];
    weights[4][(1, 0)] = 0.5;
    let series = Series::from_array(&["a", "b"], &driven(noise(20_000, 2, 0.0, 0), &weights));
    let found = data::measure(&settings(""), &series.unwrap()).unwrap().outcome;
    let truth = 1.25_f64.log2() / 2.0;
    assert_eq!((found.order, found.whole.noise.unwrap().verdict()), (5, data::Verdict::Coupled));
    let influence = found.picture.influence;
    assert!((found.whole.corrected.number().unwrap() - truth).abs() < 0.012);
    assert!((influence[1][0] - truth).abs() < 0.012 && influence[0][1] < 0.001, "{influence:?}");
}

#[test]
fn unrelated_columns_empty_the_whole_and_leave_its_complex() {
    for (nodes, spare, is_exact) in [(4, 1, true), (5, 15, false)] {
        let alone = driven(noise(1500, nodes, 0.0, 1), &[ring(nodes, 0.25)]);
        let with = concatenate![Axis(1), alone, noise(1500, spare, 0.3, 2)];
        let (alone, with) = (of_array(&alone, ""), of_array(&with, ""));
        assert_eq!(with.metrics["complex"], alone.metrics["complex"]);
        assert_eq!(with.metrics["complex"].as_array().unwrap().len(), nodes);
        assert!(
            (with.number("complex_phi_bits").unwrap() - alone.number("phi_bits").unwrap()).abs()
                < 1e-9
        );
        assert_eq!(
            [&with.metrics["verdict"], &with.metrics["complex_verdict"]],
            ["none", "coupled"]
        );
        assert_eq!(with.metrics["complex_exact"], is_exact);
    }
}

#[test]
fn the_pairs_presets_and_the_eeg_get_the_verdicts_that_they_are_made_for() {
    let run = |preset: Option<&str>, changes| {
        let mut settings: PhiSettings = settings(changes);
        preset.into_iter().for_each(|preset| settings.apply_preset(preset).unwrap());
        data::measure(&settings, &data::simulated(&settings.table).unwrap()).unwrap().report
    };
    for (preset, verdict) in
        [("one-way", "coupled"), ("mixed", "coupled or mixed"), ("noise", "none")]
    {
        assert_eq!(run(Some(preset), "").metrics["verdict"], verdict, "{preset}");
    }
    let eeg = run(None, "data=simulated-eeg");
    let of_conditions = |name: &str| [0, 1].map(|place| eeg.series[name][place].as_f64().unwrap());
    let [rest, task] = of_conditions("condition_phi_corrected_bits");
    assert_eq!(eeg.series["condition_difference_bits"][1], task - rest);
    assert!(eeg.series["condition_difference_low_bits"][1].as_f64().unwrap() > 0.0);
    assert_eq!((&eeg.metrics["order"], &eeg.metrics["removed_rows"]), (&json!(2), &json!([1235])));
    assert!((eeg.metrics["removed_frequencies"][0].as_f64().unwrap() - 50.0).abs() < 0.01);
}

#[test]
fn estimates_near_the_true_values_at_each_lag() {
    let system = planted(&[true, false, true, false], 0.4, 0.4, 3);
    let report = simulate(&system, 200_000, 0, "lags=3&partition=1,3");
    for measure in PhiMeasure::ALL {
        for lag in 1..=3 {
            let exact = Dynamics::new(&system.lagged(lag)).unwrap();
            let exact = exact.phi(measure, &Partition::by_label([0, 1, 0, 1])).unwrap();
            let ours = report.series[&format!("lag_{}", measure.metric("bits"))][lag - 1]
                .as_f64()
                .unwrap();
            assert!((ours - exact).abs() < 0.015, "{measure:?} at {lag}: {ours} for {exact}");
        }
    }
}

#[test]
fn mixed_white_noise_scores_about_zero_by_default() {
    let [_, mixing] = planted_matrices(&[true; 16], 1.0, 0.4, 0);
    let white = system(Mat::zeros(16, 16), mixing);
    let default = simulate(&white, 5000, 0, "");
    assert!(default.number("phi_corrected_bits").unwrap() < 0.002);
    assert_eq!(default.number("phi_low_bits"), Some(0.0));
    assert!(default.notes.iter().any(|note| note.text.contains("no more than noise")));

    // Its surrogates show stochastic interaction's bits for what they are.
    let other = simulate(&white, 5000, 0, "phi-measure=stochastic-interaction&cut=halves");
    let [bits, surrogates] =
        ["phi_bits", "phi_surrogate_bits"].map(|name| other.number(name).unwrap());
    assert!(bits > 2.0 && (bits - surrogates).abs() < 0.01, "{bits} and {surrogates}");
}

/// At a long lag, slow nodes have several times the bias that shuffled rows would show.
#[test]
fn slow_independent_nodes_are_not_read_as_integrated() {
    let slow = system(Mat::<f64>::identity(4, 4) * 0.9, Mat::identity(4, 4));
    for lag in [1, 8] {
        let runs = Vec::from_iter(
            (0..40).map(|seed| simulate(&slow, 4000, seed, &format!("cut=halves&lag={lag}"))),
        );
        let sum = |name| runs.iter().map(|run| run.number(name).unwrap()).sum::<f64>();
        let ratio = sum("phi_bias_bits") / sum("phi_bits");
        assert!((0.7..1.4).contains(&ratio), "the bias is {ratio} of the truth at lag {lag}");
        assert!(runs.iter().filter(|run| run.number("phi_p_value").unwrap() <= 0.05).count() <= 6);
    }
}

#[test]
fn the_interval_covers_the_true_value_and_is_no_wider_than_it_must_be() {
    let system = Autoregression::pair(0.3, 0.5);
    let truth = Dynamics::new(&system.lagged(1))
        .unwrap()
        .phi(PhiMeasure::Geometric, &Partition::halves(2))
        .unwrap();
    let ends = |seed| {
        let report = simulate(&system, 2500, seed, "");
        ["phi_low_bits", "phi_high_bits"].map(|name| report.number(name).unwrap())
    };
    let covering = (0..200).map(ends).filter(|[low, high]| (*low..*high).contains(&truth)).count();
    assert!((178..199).contains(&covering), "{covering} of 200");
}

#[test]
fn no_transition_crosses_a_trial_or_a_gap() {
    let rows = rows(&Autoregression::pair(0.4, 0.0), 600, 0);
    let trials = csv("trial,a,b", &rows, |row| format!("{},", row / 100));
    let by_trial = measure(&trials, "lag=3").unwrap();
    assert_eq!(by_trial.metrics["transitions"], 6 * 97);

    let mut reversed = Vec::from_iter(rows.chunks(100).rev().flatten().cloned());
    let gapped =
        csv("a,b", &reversed, |row| if row % 100 == 0 { "NaN,1\n".into() } else { String::new() });
    let by_gap = measure(&gapped, "lag=3&gaps=break").unwrap();
    assert!(
        (by_gap.number("phi_bits").unwrap() - by_trial.number("phi_bits").unwrap()).abs() < 1e-9
    );

    reversed.truncate(300);
    let restarting = csv("time,a,b", &reversed, |row| format!("{},", row % 100));
    assert_eq!(measure(&restarting, "gaps=break").unwrap().metrics["transitions"], 297);
}

#[test]
fn conditions_and_windows_show_where_the_coupling_is() {
    let mut both = rows(&Autoregression::pair(0.0, 0.5), 3000, 0);
    // The second half also stands at another level, which is not memory.
    both.extend(
        rows(&Autoregression::pair(0.5, 0.5), 3000, 1)
            .iter()
            .map(|row| vec![row[0] + 50.0, row[1]]),
    );
    let file =
        csv("state,a,b", &both, |row| if row < 3000 { "rest,".into() } else { "task,".into() });
    let report = measure(&file, "condition-column=state&window=1000&window-step=1000").unwrap();
    let at = |name: &str, place: usize| report.series[name][place].as_f64().unwrap();
    assert_eq!(report.metrics["conditions"], json!(["rest", "task"]));
    assert!(at("condition_phi_bits", 0) < 0.005 && at("condition_difference_low_bits", 1) > 0.1);
    assert_eq!(
        Vec::from_iter((0..6).map(|place| at("window_phi_bits", place) > 0.05)),
        [false, false, false, true, true, true]
    );
}

#[test]
fn a_lag_may_be_a_time() {
    let file = csv("Time (s),a,b", &rows(&Autoregression::pair(0.4, 0.0), 500, 0), |row| {
        format!("{:.3},", row as f64 / 256.0)
    });
    assert_eq!(measure(&file, "lag-time=0.0156").unwrap().metrics["lag_rows"], 4);
    let refusal = measure(&file, "lag-time=0.01").unwrap_err().to_string();
    assert!(refusal.contains("whole number of steps of 0.0039"), "{refusal}");
}

#[test]
fn the_command_gives_the_partition_by_name_and_replays_on_the_same_data_alone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |seed| {
        let rows = rows(&planted(&[true, false, true, false], 0.0, 0.3, 2), 4000, seed);
        std::fs::write(folder.path().join("my.csv"), csv("Fz,Cz,Pz,Oz", &rows, |_| String::new()))
            .unwrap();
    };
    write(0);
    let run = |arguments| result(folder.path(), arguments)["metrics"].clone();
    let searched = run("phi my.csv --out r.json");
    assert_eq!(searched["partition"], json!([["Fz", "Pz"], ["Cz", "Oz"]]));
    assert_eq!(searched["phi_bits"], searched["geometric_bits"]);
    assert_eq!(run("run r.json --threads 1"), searched);
    assert_eq!(run("phi my.csv --cut halves")["partition"], json!([["Fz", "Cz"], ["Pz", "Oz"]]));
    assert_eq!(
        run("phi my.csv --columns cz-4 --partition Pz;Oz")["partition"],
        json!([["Cz"], ["Pz"], ["Oz"]])
    );
    assert_refused(folder.path(), "phi my.csv --out my.csv", &["this run's input"]);

    std::fs::write(folder.path().join("s.toml"), "command = 'phi'\nsettings = { data = 'my.csv' }")
        .unwrap();
    let swept =
        || result(folder.path(), "sweep s.toml")["cells"][0]["metrics"]["phi_bits"][0].clone();
    assert_eq!(swept(), searched["phi_bits"]);
    write(1);
    assert_refused(folder.path(), "run r.json", &["not the data"]);
    assert_eq!(swept(), run("phi my.csv")["phi_bits"]);
}
