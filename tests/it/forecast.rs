//! Forecasts of signals: their quality, what they may not see, saved models, and bad input.

use std::{fs, path::Path};

use phiscope::{
    experiment::{
        Completed, Report,
        forecast::{self, Findings, simulate},
    },
    math::random::Stream,
    ndarray::{Array1, Array2, s},
    settings::{ForecastSettings, Simulation},
    table::Series,
};

use crate::support::{assert_refused, phiscope, result, settings};

fn on_array(names: &[&str], values: &Array2<f64>, changes: &str) -> Completed<Findings> {
    forecast::measure(&settings(changes), Series::from_array(names, values).unwrap().into())
        .unwrap()
}

fn built_in(changes: &str) -> Report {
    let settings: ForecastSettings = settings(changes);
    let series =
        simulate(settings.simulation().unwrap(), settings.steps as usize, settings.seed).unwrap();
    forecast::measure(&settings, series.into()).unwrap().report
}

fn lorenz(rows: usize, seed: u32) -> Array2<f64> {
    simulate(Simulation::Lorenz, rows, seed).unwrap().to_array()
}

fn save(folder: &Path, name: &str, header: &str, values: &Array2<f64>) {
    let lines = values
        .rows()
        .into_iter()
        .map(|row| Vec::from_iter(row.iter().map(f64::to_string)).join(",") + "\n");
    fs::write(folder.join(name), format!("{header}\n{}", String::from_iter(lines))).unwrap();
}

fn has_note(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.text.contains(words))
}

#[test]
fn with_no_flags_it_meets_its_targets() {
    let folder = tempfile::tempdir().unwrap();
    let metric = |arguments: &str, name: &str| {
        result(folder.path(), arguments)["metrics"][name].as_f64().unwrap()
    };
    assert!(metric("forecast lorenz", "lyapunov_times") >= 5.0);
    assert!(metric("forecast narma10", "test_nrmse") <= 0.25);
}

/// An independent implementation gave these ranges over five seeds of its own.
#[test]
fn the_references_settings_give_figures_in_its_ranges() {
    for (changes, name, range) in [
        ("signal=narma10&rho=0.95&measure=forecast", "test_nrmse", 0.17..0.23),
        ("rho=0.95&measure=memory", "memory_capacity", 25.8..28.5),
        ("rho=0.6&input-scale=0.3&measure=free-run", "lyapunov_times", 6.7..9.2),
    ] {
        let mut found = Vec::from_iter((0..5).map(|seed| {
            built_in(&format!("lambda=1e-8&seed={seed}&{changes}")).number(name).unwrap()
        }));
        found.sort_by(f64::total_cmp);
        assert!(range.contains(&found[2]), "{name}: {found:?}");
    }
}

#[test]
fn nothing_of_the_test_part_reaches_the_model_or_any_figure_but_the_tests() {
    for changes in ["units=40", "units=40&horizon=30&attention-gain=1&rho=2"] {
        let values = lorenz(3000, 0);
        let mut spoilt = values.clone();
        spoilt.slice_mut(s![2550.., ..]).mapv_inplace(|value| 1e9 * value.sin());
        let [clean, other] =
            [&values, &spoilt].map(|values| on_array(&["x", "y", "z"], values, changes));
        let [ours, theirs] = [&clean, &other].map(|run| run.archive().unwrap());
        assert!(
            ours.names().count() > 8
                && ours.names().all(|name| ours.array(name) == theirs.array(name))
        );
        let differing = clean
            .report
            .metrics
            .iter()
            .filter(|(name, value)| other.report.metrics.get(*name) != Some(value));
        let mut differing = Vec::from_iter(differing.map(|(name, _)| name.as_str()));
        differing.retain(|name| !name.starts_with("valid_steps"));
        assert_eq!(differing, ["test_nrmse", "persistence_nrmse", "linear_nrmse"]);

        // Nor does a forecast see the row that it is about, or any after it.
        let [ours, theirs] = [&clean, &other].map(|run| run.outcome.predictions.as_ref().unwrap());
        let horizon = clean.report.settings["horizon"].as_u64().unwrap() as usize;
        let is_same = |place: &usize| ours.values.row(*place) == theirs.values.row(*place);
        assert_eq!((ours.rows[0], (0..100).take_while(is_same).count()), (2550, horizon));
    }
}

#[test]
fn each_trial_warms_up_on_itself() {
    let forecasts = |first_trial: u32| {
        let line = |trial: u32| {
            lorenz(500, trial)
                .outer_iter()
                .map(|row| format!("{trial},{},{}\n", row[0], row[1]))
                .collect::<String>()
        };
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("train.csv"),
            format!("trial,x,y\n{}", String::from_iter((0..6).map(line))),
        )
        .unwrap();
        fs::write(
            folder.path().join("new.csv"),
            format!("trial,x,y\n{}{}", line(first_trial), line(20)),
        )
        .unwrap();
        // So chaotic a reservoir would never forget an earlier trial.
        result(folder.path(), "forecast train.csv --units 30 --rho 3 --measure forecast --save m");
        result(folder.path(), "forecast new.csv --model m --measure forecast --predictions p.csv");
        Vec::from_iter(
            fs::read_to_string(folder.path().join("p.csv")).unwrap().lines().map(String::from),
        )
    };
    let (a, b) = (forecasts(10), forecasts(11));
    assert!(a[399].starts_with("500,") && a[400].starts_with("602,") && a[..400] != b[..400]);
    assert_eq!(a[400..], b[400..]);
}

#[test]
fn where_there_is_nothing_to_find_it_finds_nothing() {
    let (mut stream, mut level) = (Stream::new(0, "test"), 0.0);
    let noise = Array2::from_shape_simple_fn((4000, 1), || stream.normal());
    let report = on_array(&["x"], &noise, "").report;
    assert!(
        (report.number("test_nrmse").unwrap() - 1.0).abs() < 0.01
            && report.number("valid_steps").unwrap() < 2.0
    );
    // A slow drift looks well forecast, and the baselines show that it is not.
    let drift = noise.mapv(|step| {
        level = 0.995 * level + step;
        level
    });
    let report = on_array(&["x"], &drift, "").report;
    let [ours, last, linear] = ["test_nrmse", "persistence_nrmse", "linear_nrmse"]
        .map(|name| report.number(name).unwrap());
    assert!(
        ours < 0.3 && ours > 0.99 * last && (linear / last - 1.0).abs() < 0.02,
        "{ours}, {last}, {linear}"
    );
    assert!(has_note(&report, "hardly better than"));
    let trend = Array2::from_shape_fn((4000, 1), |(row, _)| row as f64 + 20.0 * noise[(row, 0)]);
    assert!(has_note(&on_array(&["x"], &trend, "").report, "outside the range"));
}

#[test]
fn a_free_run_that_diverges_or_never_fails_says_so() {
    assert!(has_note(&built_in("rho=0.95&units=64&measure=free-run"), "free run diverged"));
    let wave = Array2::from_shape_fn((3000, 1), |(row, _)| (row as f64 / 9.0).sin());
    let run = on_array(&["wave"], &wave, "units=30&beyond=50");
    assert!(run.report.metrics["valid_steps_status"].to_string().contains("225 or more"));
    let predictions = run.outcome.predictions.unwrap();
    assert_eq!(predictions.rows, Vec::from_iter(2550..3050));
    assert!((predictions.values[(499, 0)] - (3049.0_f64 / 9.0).sin()).abs() < 0.01);
}

#[test]
fn a_saved_model_forecasts_new_data_and_gives_its_states() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, new) = (folder.path(), lorenz(600, 1));
    save(folder, "train.csv", "x,=y,z", &lorenz(4000, 0));
    save(folder, "new.csv", "z,=y,x", &new.slice(s![.., ..;-1]).to_owned());
    save(folder, "inputs.csv", "x,=y", &new.slice(s![.., ..2]).to_owned());
    let fitted = result(
        folder,
        "forecast train.csv --units 60 --inputs x,=y --target z --horizon 3 --lambda 1e-5 --save m",
    );
    let tested = result(folder, "forecast new.csv --model m --out r.json --predictions p.csv");
    assert_eq!([&tested["settings"]["units"], &tested["settings"]["horizon"]], [60, 3]);
    assert_eq!(result(folder, "run r.json")["metrics"], tested["metrics"]);
    let [before, after] =
        [&fitted, &tested].map(|run| run["metrics"]["test_nrmse"].as_f64().unwrap());
    // Sixty units at this penalty do no better: plain ridge regression on their states gives 0.13 to 0.19.
    assert!(after < 0.2 && after < 2.0 * before, "{after} and {before}");

    let table = |name: &str| {
        Vec::from_iter(
            fs::read_to_string(folder.join(name))
                .unwrap()
                .lines()
                .map(|line| Vec::from_iter(line.split(',').map(String::from))),
        )
    };
    let rows = table("p.csv");
    assert_eq!(
        (rows.len(), rows[0].join(","), &*rows[500][0], &*rows[500][1]),
        (501, "row,z,z forecast".into(), "603", "")
    );
    assert_eq!(rows[1][..2], ["104".to_owned(), new[(103, 2)].to_string()]);
    let forecasts = Array1::from_iter(rows[1..].iter().map(|row| row[2].parse::<f64>().unwrap()));
    let size = |errors: Array1<f64>| errors.pow2().mean().unwrap().sqrt();
    let truth = new.slice(s![103.., 2]);
    assert!((size(&forecasts.slice(s![..497]) - &truth) / truth.std(0.0) - after).abs() < 1e-5);
    // Without the target, it gives the same forecasts and no error.
    assert!(result(folder, "forecast inputs.csv --model m --predictions q.csv")["metrics"]["test_nrmse"].is_null());
    assert!(table("q.csv").iter().zip(&rows).all(|(blind, seeing)| blind[2] == seeing[2]));
    result(folder, "forecast train.csv --units 20 --measure forecast --predictions all.csv");
    assert_eq!(table("all.csv")[0][3], "'=y");

    // The exported states and weights give those forecasts again.
    assert_eq!(phiscope(folder, "export m out --states new.csv").code, Some(0));
    let file = |name: &str| {
        npyz::NpyFile::new(fs::File::open(folder.join(format!("out/{name}.npy"))).unwrap()).unwrap()
    };
    let states: Vec<f32> = file("states").into_vec().unwrap();
    let [weights, means, deviations] = ["forecast.weight", "columns.mean", "columns.deviation"]
        .map(|name| file(name).into_vec::<f64>().unwrap());
    let again = states.chunks(60).skip(100).map(|state| {
        let terms =
            state.iter().chain([&1.0]).zip(&weights).map(|(&h, weight)| f64::from(h) * weight);
        means[2] + deviations[2] * terms.sum::<f64>()
    });
    // The two runs start from different states, so they round differently in f32, and weights in the
    // hundreds make that 2 × 10⁻⁴ of a signal that spans 40.
    let difference = size(Array1::from_iter(again) - forecasts);
    assert!(difference < 5e-4, "{difference}");

    assert_refused(folder, "forecast narma10 --model m", &["reads the columns \"x\" and \"=y\""]);
    assert_refused(folder, "score m --text hello", &["forecast --model"]);
    assert_refused(folder, "forecast new.csv --model train.csv", &["the model", "safetensors"]);
    assert_refused(folder, "forecast new.csv --model m --predictions m", &["input"]);
}

#[test]
fn a_saved_model_tells_apart_names_that_differ_only_by_case() {
    let folder = tempfile::tempdir().unwrap();
    let error_with = |header: &str| {
        save(folder.path(), "a.csv", header, &lorenz(2000, 0));
        result(folder.path(), "forecast a.csv --units 30 --measure forecast --save m");
        result(folder.path(), "forecast a.csv --model m")["metrics"]["test_nrmse"].as_f64().unwrap()
    };
    assert_eq!(error_with("v,V,z"), error_with("x,y,z"));
}

#[test]
fn each_fault_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut values) = (folder.path(), lorenz(400, 0));
    save(folder, "short.csv", "x,y,z", &lorenz(40, 0));
    save(folder, "one.csv", "x", &values.slice(s![.., ..1]).to_owned());
    values.slice_mut(s![.., 1]).fill(2.5);
    save(folder, "flat.csv", "x,y,z", &values);
    for (arguments, words) in [
        ("short.csv", &["too short", "40 rows"][..]),
        ("one.csv --horizon 300", &["too short for a horizon of 300"]),
        ("flat.csv --target y", &["\"y\"", "constant"]),
        ("one.csv --target w", &["\"w\"", "not among"]),
        ("one.csv --horizon 0", &["horizon must be 1 or more"]),
        ("narma10 --beyond 5", &["beyond must be 0"]),
        ("one.csv --measure memory --predictions p.csv", &["needs a forecast"]),
        ("lorentz", &["lorentz"]),
    ] {
        assert_refused(folder, &format!("forecast {arguments}"), words);
    }
    assert!(
        result(folder, "forecast one.csv --units 40")["metrics"]["test_nrmse"].as_f64().unwrap()
            < 0.1
    );
}
