//! What users stored in format 1 must always open. Never change these files to make a test pass.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::result;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn stored(name: &str) -> Value {
    serde_json::from_slice(&fs::read(Path::new(FOLDER).join(name)).unwrap()).unwrap()
}

fn run(arguments: &str) -> Value {
    result(Path::new(FOLDER), arguments)
}

#[track_caller]
fn assert_near(ours: &Value, theirs: &Value) {
    assert!(
        (ours.as_f64().unwrap() - theirs.as_f64().unwrap()).abs() < 0.002,
        "{ours} is not {theirs}"
    );
}

#[test]
fn a_link_a_settings_file_and_a_result_give_what_they_gave() {
    let link = fs::read_to_string(Path::new(FOLDER).join("link.txt")).unwrap();
    for (source, name, metric) in [
        (link.trim(), "reservoir.json", "ridge_valid_bpc"),
        ("settings.toml", "reservoir.json", "ridge_valid_bpc"),
        ("reservoir.json", "reservoir.json", "phi_bits"),
        ("phi.json", "phi.json", "phi_high_bits"),
        ("agent.json", "agent.json", "parameters"),
    ] {
        let (again, stored) = (run(&format!("run {source}")), stored(name));
        assert_near(&again["metrics"][metric], &stored["metrics"][metric]);
        for (setting, value) in stored["settings"].as_object().unwrap() {
            assert_eq!(&again["settings"][setting], value, "{setting} of {source}");
        }
        let names = stored["metrics"].as_object().unwrap().keys();
        assert_eq!(
            Vec::from_iter(names.filter(|name| again["metrics"].get(name).is_none())),
            [""; 0]
        );
    }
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
