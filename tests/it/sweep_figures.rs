//! A sweep's figures mean what its runs' did: their notes, their bounds and their intervals.

use std::{collections::HashMap, fs, path::Path};

use phiscope::math::random::Stream;
use serde_json::json;

use crate::{
    stored::FOLDER,
    support::{assert_refused, phiscope, result},
    sweep::{folder_with, reports},
};

#[test]
fn a_runs_notes_reach_the_terminal_and_every_report() {
    let folder = folder_with(
        "command = 'reservoir'\nseeds = 2\nsettings = { units = 32, measure = 'phi' }\ngrid = { rho = [0.9, 5] }",
    );
    let shown = phiscope(folder.path(), "sweep s.toml").stdout;
    let [json, csv, html] = reports(&folder.path().join("s-results"));
    assert!(
        shown.contains("(1 run of “rho=5”) It is there with other numbers in 1 more."),
        "{shown}"
    );
    for text in [&shown, &json, &html] {
        assert!(text.contains("does not forget"), "{text}");
    }
    assert_eq!(
        Vec::from_iter(csv.lines().map(|row| row.contains("does not forget"))),
        [false, false, false, true, true]
    );
}

#[test]
fn seeds_that_never_recover_rank_last_in_a_race() {
    let folder = folder_with(
        r#"command = "agent"
        seeds = 3
        settings = { cell = "all" }
        [[claim]]
        id = "c"
        test = [{ metric = "gru_repair_episodes", of = "", below = 100, rule = "median" }]"#,
    );
    let study = result(folder.path(), "sweep s.toml");
    let statuses = study["cells"][0]["metrics"]["gru_repair_status"].as_array().unwrap();
    assert!(
        statuses.iter().filter(|&status| status == "not recovered").count() >= 2,
        "{statuses:?}"
    );
    let (claim, summary) = (&study["claims"][0], "/comparisons/0/estimate/summary");
    assert_eq!(claim["by_rule"], "fails", "{claim}");
    assert!(
        claim.pointer(summary).unwrap().as_str().unwrap().starts_with("∞, median of 3"),
        "{claim}"
    );
}

#[test]
fn seeds_on_one_file_give_its_own_interval() {
    let folder = folder_with(
        r#"command = "phi"
        seeds = 6
        settings = { data = "t.csv" }
        [[claim]]
        id = "c"
        test = [{ metric = "phi_bits", of = "", above = 0.01 }]"#,
    );
    fs::copy(Path::new(FOLDER).join("table.csv"), folder.path().join("t.csv")).unwrap();
    let (claim, alone) =
        (&result(folder.path(), "sweep s.toml")["claims"][0], result(folder.path(), "phi t.csv"));
    for end in ["low", "high"] {
        let [swept, own] = [
            &claim["comparisons"][0]["estimate"][end],
            &alone["metrics"][format!("phi_{end}_bits")],
        ];
        assert!((swept.as_f64().unwrap() - own.as_f64().unwrap()).abs() < 0.02, "{claim}");
    }
    assert_eq!(claim["by_interval"], json!("undecided"));
}

#[test]
fn a_wrong_hash_is_refused_and_the_right_one_is_taken() {
    let folder = folder_with("");
    let here = folder.path();
    fs::copy(Path::new(FOLDER).join("table.csv"), here.join("t.csv")).unwrap();
    fs::write(here.join("t.txt"), "some words ".repeat(500)).unwrap();
    for (command, input, alone) in
        [("phi", "data", "phi t.csv"), ("ngram", "corpus", "ngram --corpus t.txt")]
    {
        let settings = &result(here, alone)["settings"];
        let write = |hash: &str| {
            let settings = format!("{input} = {}, {input}-hash = '{hash}'", settings[input]);
            fs::write(
                here.join("s.toml"),
                format!("command = '{command}'\nsettings = {{ {settings} }}"),
            )
            .unwrap();
        };
        write(&"0".repeat(64));
        assert_refused(here, "sweep s.toml", &["is not the"]);
        write(settings[format!("{input}-hash")].as_str().unwrap());
        result(here, "sweep s.toml");
    }
}

#[test]
fn the_csv_has_each_conditions_figures_under_its_name() {
    let folder = folder_with("command = 'phi'\ngrid = { data = ['a.csv', 'b.csv'] }");
    let (here, mut stream) = (folder.path(), Stream::new(0, "conditions"));
    let files = [("a.csv", ["rest", "task"]), ("b.csv", ["=odd, one", "rest"])];
    for (file, names) in files {
        let mut row = |name| format!("{},{},\"{name}\"\n", stream.below(1000), stream.below(1000));
        let rows = String::from_iter((0..400).map(|place| row(names[place / 200])));
        fs::write(here.join(file), format!("x,y,condition\n{rows}")).unwrap();
    }
    result(here, "sweep s.toml");
    let mut table = csv::Reader::from_path(here.join("s-results/results.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2);
    for (row, (file, names)) in rows.iter().zip(files) {
        let alone = result(here, &format!("phi {file}"));
        assert_eq!(alone["metrics"]["conditions"], json!(names));
        for (place, name) in names.into_iter().enumerate() {
            for figure in [
                "phi_corrected_bits",
                "phi_bits",
                "low_bits",
                "high_bits",
                "p_value",
                "mixing_p_value",
                "difference_bits",
                "difference_low_bits",
                "difference_high_bits",
            ] {
                let own = alone["series"][format!("condition_{figure}")][place].as_f64();
                assert_eq!(row[&format!("condition_{figure}[{name}]")].parse().ok(), own);
                assert!(own.is_some() || place == 0 && figure.starts_with("difference"));
            }
            let verdict = &alone["metrics"]["condition_verdicts"][place];
            assert_eq!(*verdict, row[&format!("condition_verdicts[{name}]")]);
        }
    }
    assert_eq!(rows[1]["condition_phi_bits[task]"], "");
}
