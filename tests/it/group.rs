//! Group studies: the rows, the comparison, and what it must not be fooled by.

use std::{f64::consts::TAU, fs, path::Path};

use phiscope::ndarray::{Array1, Array2};
use serde_json::{Value, json};

use crate::{
    data::{csv, driven, noise},
    support::{assert_refused, phiscope, result},
};

const CHANNELS: usize = 3;
const HEADER: &str = "a,b,c";

/// One condition of a simulated EEG: a rhythm in each channel, over a slow background.
#[derive(Clone, Copy)]
struct Eeg {
    rows: usize,
    alpha: f64,
    /// Of each channel's rhythm on the next one's.
    coupling: f64,
    /// The share of each neighbour that a sensor picks up.
    mixing: f64,
}

const REST: Eeg = Eeg { rows: 2500, alpha: 1.0, coupling: 0.0, mixing: 0.0 };

impl Eeg {
    fn draw(self, seed: u32) -> Vec<Vec<f64>> {
        let square = |of: &dyn Fn(usize, usize) -> f64| {
            Array2::from_shape_fn((CHANNELS, CHANNELS), |(a, b)| of(a, b))
        };
        let turns =
            Array1::from_iter([8.0, 10.0, 13.0].map(|hertz| 1.8 * f64::cos(TAU * hertz / 100.0)));
        let latest = Array2::from_diag(&turns)
            + square(&|to, from| self.coupling * f64::from(to == (from + 1) % CHANNELS));
        let rhythms = driven(
            noise(self.rows, CHANNELS, 0.0, 2 * seed),
            &[latest, Array2::eye(CHANNELS) * -0.81],
        );
        let background =
            driven(noise(self.rows, CHANNELS, 0.0, 2 * seed + 1), &[Array2::eye(CHANNELS) * 0.8]);
        let sources = rhythms * Array1::from_iter([0.6, 0.3, 0.15]) * self.alpha + background;
        let sensors = sources.dot(&square(&|a, b| self.mixing.powi(a.abs_diff(b) as i32)));
        sensors.outer_iter().map(|row| row.to_vec()).collect()
    }
}

/// Writes a file for each subject, and gives their names. Every other subject does the task first.
fn write_subjects(folder: &Path, count: u32, [rest, task]: [Eeg; 2], seed: u32) -> String {
    let write = |subject: u32| {
        let mut parts = [("rest", rest, 0), ("task", task, 1)];
        parts.rotate_left(subject as usize % 2);
        let [first, second] =
            parts.map(|(_, own, draw)| own.draw(1000 * seed + 2 * subject + draw));
        let label = |row: usize| format!("{},", parts[usize::from(row >= first.len())].0);
        let name = format!("sub-{subject}.csv");
        fs::write(
            folder.join(&name),
            csv(&format!("condition,{HEADER}"), &[&first[..], &second].concat(), label),
        )
        .unwrap();
        name
    };
    Vec::from_iter((0..count).map(write)).join(" ")
}

fn study(conditions: [Eeg; 2], flags: &str, seed: u32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let files = write_subjects(folder.path(), 10, conditions, seed);
    result(folder.path(), &format!("phi {files} --paired rest,task {flags}"))
}

fn number(report: &Value, metric: &str) -> f64 {
    report["metrics"][metric].as_f64().unwrap()
}

#[test]
fn more_power_is_not_taken_for_coupling() {
    let louder = |rest: Eeg| [rest, Eeg { alpha: 3.0, ..rest }];
    let unmixed = study(louder(REST), "", 0);
    assert_eq!(unmixed["metrics"]["verdict"], "none");
    assert!(number(&unmixed, "power_ratio") > 2.0);

    let mixed = study(louder(Eeg { mixing: 0.5, ..REST }), "", 1);
    assert!(number(&mixed, "difference_p_value") < 0.01);
    assert_eq!(mixed["metrics"]["verdict"], "coupled or mixed");
    assert!(
        mixed["metrics"]["verdict_sentence"].as_str().unwrap().contains("mixing could explain")
    );
    assert!(mixed["notes"].to_string().contains("power differs too"));
}

#[test]
fn more_coupling_is_found_even_behind_mixing_sensors() {
    let rest = Eeg { alpha: 3.0, mixing: 0.3, ..REST };
    let found = study([rest, Eeg { coupling: 0.08, ..rest }], "", 2);
    assert_eq!(found["metrics"]["verdict"], "coupled");
    assert!(number(&found, "difference_low_bits") > 0.0);
    assert_eq!(number(&found, "difference_p_value"), 2.0 / 1024.0);
}

#[test]
fn a_longer_condition_is_cut_to_the_others_length() {
    let found = study([Eeg { rows: 4000, ..REST }, Eeg { rows: 2100, ..REST }], "--cut halves", 3);
    let transitions = found["series"]["row_transitions"].as_array().unwrap();
    assert!(transitions.chunks(2).all(|pair| pair[0] == pair[1]), "{transitions:?}");
    assert!(found["notes"].to_string().contains("of the longer condition"));
}

#[test]
fn each_row_is_what_the_file_gives_alone_and_a_bad_file_loses_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, short) = (folder.path(), Eeg { rows: 600, alpha: 3.0, coupling: 0.05, ..REST });
    let files = write_subjects(folder, 3, [short, short], 4);
    fs::write(folder.join("=bad.csv"), "a,b\n1,2\n3,oops\n").unwrap();
    fs::copy(folder.join("sub-0.csv"), folder.join("copy.csv")).unwrap();
    let command = format!("phi =bad.csv {files} copy.csv gone.csv --atoms");
    let group = result(folder, &format!("{command} --csv group.csv --out group.json"));
    let (metrics, series) = (&group["metrics"], &group["series"]);
    assert_eq!(metrics["failed_files"], json!(["=bad.csv", "copy.csv", "gone.csv"]));
    assert_eq!(
        (&metrics["paired"], &metrics["paired_subjects"]),
        (&json!(["rest", "task"]), &json!(3))
    );
    assert!(group["figures"]["verdict"].to_string().contains("too few subjects"));

    let alone = result(folder, "phi sub-1.csv --lags 0");
    for (row, condition) in ["phi_corrected_bits", "mixing_p_value"]
        .map(|name| (format!("row_{name}"), format!("condition_{name}")))
    {
        assert_eq!(
            series[row].as_array().unwrap()[3..5],
            alone["series"][condition].as_array().unwrap()[..]
        );
    }
    let bits = |row: usize| series["row_phi_corrected_bits"][row].as_f64().unwrap();
    let mean = (bits(2) - bits(1) + bits(3) - bits(4) + bits(6) - bits(5)) / 3.0;
    assert!((number(&group, "difference_bits") - mean).abs() < 1e-15);

    let table = fs::read_to_string(folder.join("group.csv")).unwrap();
    let lines = Vec::from_iter(table.lines());
    assert!(
        lines[0].starts_with("file,condition,subject,phi_corrected_bits,")
            && lines[0].contains("synergy_bits")
    );
    assert!(
        lines[1].starts_with("'=bad.csv,,1,,") && lines[2].starts_with("sub-0.csv,rest,"),
        "{table}"
    );
    assert!(lines.len() == 10 && lines[8].contains("same contents as"), "{table}");

    assert_eq!(result(folder, &format!("{command} --threads 1"))["series"], *series);
    assert_eq!(result(folder, "run group.json")["series"], *series);
    fs::copy(folder.join("sub-1.csv"), folder.join("sub-2.csv")).unwrap();
    assert!(phiscope(folder, "run group.json").stdout.contains("not the data that these settings"));
}

#[test]
fn conditions_in_files_of_their_own_are_paired_by_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, short) = (folder.path(), Eeg { rows: 600, ..REST });
    let write = |name: &str, header: &str, rows: &[Vec<f64>]| {
        fs::write(folder.join(name), csv(header, rows, |_| String::new())).unwrap();
    };
    write_subjects(folder, 1, [short, short], 0);
    write("s1_task-rest.csv", HEADER, &short.draw(0));
    let reversed =
        Vec::from_iter(short.draw(1).into_iter().map(|row| row.into_iter().rev().collect()));
    write("s1_task-task.csv", "c,b,a", &reversed);
    write("s2_task-rest.csv", HEADER, &short.draw(2));
    write("s3_task-rest.csv", HEADER, &short.draw(3));
    write("s3_task-task.csv", "a,b,d", &short.draw(4));

    let files =
        "s1_task-task.csv s1_task-rest.csv s2_task-rest.csv s3_task-rest.csv s3_task-task.csv";
    let group = result(folder, &format!("phi sub-0.csv {files} --paired rest,task"));
    let (series, notes) = (&group["series"], group["notes"].to_string());
    assert_eq!(
        series["row_file"].as_array().unwrap()[2..4],
        ["s1_task-rest.csv", "s1_task-task.csv"]
    );
    let bits = series["row_phi_bits"].as_array().unwrap();
    assert_eq!(bits[..2], bits[2..4]);
    assert!(notes.contains(r#"Left out of the comparison: \"s2_task-rest.csv\"."#), "{notes}");
    assert!(notes.contains("have different columns"), "{notes}");
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, short) = (folder.path(), Eeg { rows: 300, ..REST });
    let files = write_subjects(folder, 2, [short, short], 0);
    for (flags, words) in [
        ("--csv sub-1.csv", "this run's input"),
        ("--csv a --out a", "different files"),
        ("--paired rest", "two conditions"),
        ("--window 100", "window must be 0"),
        ("--columns x,y", "no file could be measured"),
    ] {
        assert_refused(folder, &format!("phi {files} {flags}"), &[words]);
    }
    let misspelt = result(folder, &format!("phi {files} --paired rest,tusk"));
    assert!(misspelt["notes"].to_string().contains(r#"found are \"rest\" and \"task\""#));
}
