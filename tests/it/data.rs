//! Φ of time series: its estimate, its uncertainty, and the ways to slice the data.

use faer::Mat;
use phiscope::{
    experiment::{Report, data},
    math::random::Stream,
    phi::{Autoregression, Dynamics, Partition},
    settings::{PhiMeasure, PhiSettings},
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
    let values = system.simulate(count, Stream::new(seed, "test"));
    let series = Series::from_array(&vec![""; values.ncols()], &values);
    data::measure(&settings(&format!("lags=0&seed={seed}&{changes}")), &series.unwrap())
        .unwrap()
        .report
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
    assert!(default.number("phi_bits").unwrap() < 0.01);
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
        let report = simulate(&system, 2000, seed, "");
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
