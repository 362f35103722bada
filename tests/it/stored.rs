//! What users stored in format 1 must always open. Never change these files to make a test pass.

use std::{fs, path::Path};

use phiscope::{
    experiment::Report,
    settings::{Cleaning, Link, PhiSettings, Settings},
    study::Stored,
};
use serde_json::{Value, json};

use crate::support::result;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn stored(name: &str) -> Value {
    serde_json::from_slice(&fs::read(Path::new(FOLDER).join(name)).unwrap()).unwrap()
}

fn run(arguments: &str) -> Value {
    result(Path::new(FOLDER), arguments)
}

/// Numbers may differ by rounding, which differs between processors. All else must be the same.
#[track_caller]
fn assert_near(ours: &Value, theirs: &Value) {
    match (ours, theirs) {
        (Value::Number(a), Value::Number(b)) => {
            let gap = a.as_f64().unwrap() - b.as_f64().unwrap();
            assert!(gap.abs() < 0.002 && a.is_f64() == b.is_f64(), "{a} is not {b}");
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).for_each(|(a, b)| assert_near(a, b))
        }
        (Value::Object(_), Value::Object(kept)) => {
            kept.iter().for_each(|(name, b)| assert_near(ours.get(name).expect(name), b))
        }
        _ => assert_eq!(ours, theirs),
    }
}

#[test]
fn a_link_a_settings_file_and_a_result_give_what_they_gave() {
    let link = fs::read_to_string(Path::new(FOLDER).join("link.txt")).unwrap();
    for (source, name) in [
        (link.trim(), "reservoir.json"),
        ("settings.toml", "reservoir.json"),
        ("reservoir.json", "reservoir.json"),
        ("phi.json", "phi.json"),
        ("agent.json", "agent.json"),
    ] {
        let (again, mut stored) = (run(&format!("run {source}")), stored(name));
        // The estimate and its cut are kept. What it is tested against has been mended since.
        for metric in ["low_bits", "high_bits", "bias_bits", "surrogate_bits", "p_value"] {
            stored["metrics"].as_object_mut().unwrap().shift_remove(&format!("phi_{metric}"));
        }
        // Neither names a batch, nor trains the readout that would use one.
        if !source.ends_with(".json") {
            stored["settings"]["batch"] = again["settings"]["batch"].clone();
        }
        // It names no measure either, and more are taken by default now.
        if source.ends_with(".toml") {
            stored["settings"]["measure"] = again["settings"]["measure"].clone();
        }
        for part in ["settings", "corpus", "metrics", "series"] {
            assert_near(&again[part], &stored[part]);
        }
    }
}

#[test]
fn a_stored_result_has_the_figures_of_a_new_one_and_can_be_shown() {
    for name in ["reservoir.json", "phi.json", "agent.json"] {
        let [old, mut new] = [stored(name), run(&format!("run {name}"))]
            .map(|json| Report::from_json(json).unwrap());
        let headlines = |report: &Report| {
            let headlines = report.figures.iter().filter(|(_, figure)| figure.is_headline);
            Value::from_iter(headlines.map(|(name, figure)| {
                (name, json!([figure.value.range(), figure.interval.is_some()]))
            }))
        };
        assert!(!old.figures.is_empty());
        // A recording's headline is now its corrected figure, and the stored one is still there.
        if new.figures.shift_remove("phi_corrected_bits").is_some() {
            new.figures["phi_bits"].is_headline = true;
        }
        assert_near(&headlines(&old), &headlines(&new));
    }
    for name in ["reservoir.json", "phi.json", "agent.json", "sweep.json"] {
        let stored = Stored::parse(&fs::read(Path::new(FOLDER).join(name)).unwrap()).unwrap();
        assert!(stored.to_html().contains("<h"), "{name}");
    }
}

#[test]
fn whatever_says_format_1_gets_its_model_and_nothing_else_does() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(FOLDER).join("table.csv"), folder.path().join("table.csv")).unwrap();
    let model = |source: &str| {
        let settings = &result(folder.path(), &format!("run {source}"))["settings"];
        ["order", "clean", "rank-cuts"].map(|name| settings[name].as_str().unwrap().to_owned())
    };
    let (former, present) = (["1", "off", "plug-in"], ["auto", "auto", "corrected"]);
    let kept = Report::from_json(stored("phi.json")).unwrap();
    let link = kept.link().to_string();
    assert_eq!(model(&link), former);
    assert_eq!(model(&format!("{link} --order 2")), ["2", "off", "plug-in"]);
    assert_eq!(model("#phi?data=table.csv"), present);
    assert_eq!(model("#phi?v=2&data=table.csv"), present);
    // The page and the libraries read a link this way.
    assert_eq!(PhiSettings::try_from_link(&kept.link()).unwrap().preparation.clean, Cleaning::Off);

    for (format, expected) in [("format = 1", former), ("", present)] {
        let file = format!("{format}\ncommand = 'phi'\nsettings = {{ data = 'table.csv' }}");
        fs::write(folder.path().join("s.toml"), file).unwrap();
        assert_eq!(model("s.toml"), expected);
        let cell = &result(folder.path(), "sweep s.toml")["cells"][0];
        assert_eq!(Link::parse(cell["link"].as_str().unwrap()).get("order"), Some(expected[0]));
    }
    let again = result(folder.path(), &format!("run {link}"))["metrics"].clone();
    assert_eq!(again["partition"], kept.metrics["partition"]);
    assert!((again["phi_bits"].as_f64().unwrap() - kept.number("phi_bits").unwrap()).abs() < 1e-9);
}

#[test]
fn a_sweeps_folder_is_reported_on_without_running_anything() {
    let folder = tempfile::tempdir().unwrap();
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1-sweep");
    fs::create_dir(folder.path().join("runs")).unwrap();
    for file in
        ["", "runs"].iter().flat_map(|part| fs::read_dir(Path::new(kept).join(part)).unwrap())
    {
        let path = file.unwrap().path();
        if path.is_file() {
            fs::copy(&path, folder.path().join(path.strip_prefix(kept).unwrap())).unwrap();
        }
    }
    let before: Value =
        serde_json::from_slice(&fs::read(folder.path().join("result.json")).unwrap()).unwrap();
    let after = result(folder.path(), "sweep sweep.toml --out . --merge");
    for (place, cell) in before["cells"].as_array().unwrap().iter().enumerate() {
        assert_eq!(after["cells"][place]["metrics"], cell["metrics"]);
    }
    assert_eq!(after["claims"][0]["by_rule"], before["claims"][0]["by_rule"]);
}

#[test]
fn a_sweep_file_gives_the_verdict_that_it_gave() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(FOLDER).join("sweep.toml"), folder.path().join("sweep.toml")).unwrap();
    let [ours, theirs] = [result(folder.path(), "sweep sweep.toml"), stored("sweep.json")];
    assert_eq!(ours["claims"][0]["by_rule"], theirs["claims"][0]["by_rule"]);
    let centre = "/claims/0/comparisons/0/estimate/centre";
    assert_near(ours.pointer(centre).unwrap(), theirs.pointer(centre).unwrap());
}

#[test]
fn each_kind_of_model_scores_as_it_did() {
    for (model, bpc) in stored("scores.json").as_object().unwrap() {
        assert_near(
            &run(&format!("score {model}.safetensors --text one,fine,morning"))["bpc"],
            bpc,
        );
    }
}

#[test]
fn each_committed_study_can_be_shown_with_its_evidence_in_words() {
    for name in ["phi-gains", "fragmentation", "transformer", "riiu", "phi-anatomy"] {
        let Ok(Stored::Study(study)) =
            Stored::parse(&fs::read(format!("studies/{name}.json")).unwrap())
        else {
            panic!("{name} cannot be read")
        };
        let mut comparisons = study.claims.iter().flat_map(|claim| &claim.comparisons);
        assert!(comparisons.all(|comparison| comparison.in_words.is_some()), "{name}");
        assert_eq!(study.source.is_some(), name != "phi-anatomy");
    }
}
