//! `phiscope iit`, against PyPhi's figures and on bad input.

use std::{fs, path::Path};

use npyz::WriterBuilder;
use serde_json::{Value, json};

use crate::support::{assert_refused, result};

fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < tolerance, "{found} is not {expected}");
}

fn metrics(folder: &Path, flags: &str) -> Value {
    result(folder, &format!("iit {flags}"))["metrics"].clone()
}

fn csv(rows: &[Vec<f64>]) -> String {
    rows.iter().map(|row| Vec::from_iter(row.iter().map(f64::to_string)).join(",") + "\n").collect()
}

/// The figures in `pyphi.json` were computed by PyPhi 2.0 (Mayner et al. 2018), at commit 05105210.
#[test]
fn twelve_networks_have_pyphis_figures() {
    let folder = tempfile::tempdir().unwrap();
    for case in serde_json::from_str::<Vec<Value>>(include_str!("pyphi.json")).unwrap() {
        let weights: Vec<Vec<f64>> = serde_json::from_value(case["weights"].clone()).unwrap();
        fs::write(folder.path().join("w.csv"), csv(&weights)).unwrap();
        let found = metrics(
            folder.path(),
            &format!("--weights w.csv --state {}", case["state"].as_str().unwrap()),
        );
        for name in ["system_phi", "distinctions", "distinctions_phi", "relations", "relations_phi"]
        {
            assert_near(&found[name], case[name].as_f64().unwrap(), 1e-8);
        }
        let Some(complexes) = case["complexes"].as_array() else { continue };
        assert_eq!(found["complexes"].as_array().unwrap().len(), complexes.len());
        for (found, expected) in found["complexes"].as_array().unwrap().iter().zip(complexes) {
            let units = expected["units"]
                .as_array()
                .unwrap()
                .iter()
                .map(|unit| char::from(b'A' + unit.as_u64().unwrap() as u8));
            assert_eq!(found["units"], json!(Vec::from_iter(units)));
            assert_near(&found["system_phi"], expected["system_phi"].as_f64().unwrap(), 1e-8);
        }
    }
}

#[test]
fn the_papers_figures_and_the_usual_gates() {
    for (flags, expected) in [
        ("", &[("system_phi", 0.1339)][..]),
        ("--units A", &[("system_phi", 0.0396)]),
        (
            "--units A,2",
            &[("system_phi", 0.1719), ("distinctions", 3.0), ("structure_phi", 1.5627)],
        ),
        ("--preset figure-6c", &[("system_phi", 1.7467), ("relations", 4.0)]),
        (
            "--preset figure-6d",
            &[("system_phi", 1.0539), ("distinctions", 27.0), ("structure_phi", 11451.9868)],
        ),
        ("--preset figure-7a", &[("system_phi", 1.1056), ("relations", 13740.0)]),
        ("--gates A=B|C;B=A&C;C=A^B --state 100", &[("system_phi", 0.415037)]),
        (
            "--preset xor",
            &[
                ("system_phi", 1.5),
                ("distinctions", 4.0),
                ("relations", 15.0),
                ("structure_phi", 9.5),
            ],
        ),
        ("--preset copies", &[("system_phi", 2.0), ("distinctions", 3.0), ("structure_phi", 3.5)]),
        ("--gates A=maj(A,B,C);B=maj(A,B,C);C=maj(A,B,C) --state 111", &[("system_phi", 0.0)]),
        ("--preset feed-forward", &[("system_phi", 0.0)]),
    ] {
        let found = metrics(Path::new("."), flags);
        expected.iter().for_each(|&(name, value)| assert_near(&found[name], value, 5.1e-5));
    }
    let complexes = |flags| {
        Vec::from_iter(
            metrics(Path::new("."), flags)["complexes"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own["units"].clone()),
        )
    };
    assert_eq!(complexes(""), [json!(["C"]), json!(["A", "B"])]);
    assert_eq!(complexes("--preset loop"), [json!(["A", "B", "C", "D"])]);
    assert_eq!(complexes("--preset modules").len(), 3);
}

#[test]
fn every_form_of_a_network_gives_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let on = |state: usize| {
        let [a, b, c] = [0, 1, 2].map(|unit| state >> unit & 1);
        Vec::from([b | c, a & c, a ^ b].map(|is_on| if is_on == 1 { 0.9 } else { 0.1 }))
    };
    let chance = |state, next: usize| {
        on(state)
            .iter()
            .zip(0..)
            .map(|(on, unit)| if next >> unit & 1 == 1 { *on } else { 1.0 - on })
            .product()
    };
    let by_unit = Vec::from_iter((0..8).map(on));
    fs::write(
        folder.join("units.csv"),
        format!("\u{feff}A;B;C\n{}", csv(&by_unit).replace(',', ";").replace('.', ",")),
    )
    .unwrap();
    fs::write(
        folder.join("states.csv"),
        csv(&Vec::from_iter((0..8).map(|state| (0..8).map(|next| chance(state, next)).collect()))),
    )
    .unwrap();
    // PyPhi's own form has an axis for each unit, the first unit first.
    let file = fs::File::create(folder.join("axes.npy")).unwrap();
    let mut npy = npyz::WriteOptions::new()
        .default_dtype()
        .shape(&[2, 2, 2, 3])
        .writer(file)
        .begin_nd()
        .unwrap();
    npy.extend((0..8u8).flat_map(|place| on(usize::from(place.reverse_bits() >> 5)))).unwrap();
    npy.finish().unwrap();
    let gates = metrics(folder, "--gates A=B|C;B=A&C;C=A^B --noise 0.1 --state 100");
    for file in ["units.csv", "states.csv", "axes.npy"] {
        let found = metrics(folder, &format!("--tpm {file} --state 100"));
        ["system_phi", "structure_phi"]
            .iter()
            .for_each(|name| assert_near(&found[name], gates[name].as_f64().unwrap(), 1e-10));
    }

    fs::write(
        folder.join("edges.csv"),
        "source,target,weight\nA,A,-.2\nA,B,.7\nA,C,.2\nB,A,.7\nB,B,-.2\nC,B,-.8\nC,C,.2",
    )
    .unwrap();
    assert_eq!(
        metrics(folder, "--weights edges.csv --state 011 --out r.json"),
        metrics(folder, "")
    );
    assert_eq!(result(folder, "run r.json")["metrics"], metrics(folder, ""));
}

#[test]
fn all_states_are_those_that_can_be_reached_and_a_tie_is_told() {
    let all = result(Path::new("."), "iit --preset or-and-xor --state all");
    assert_eq!(all["series"]["state"], json!(["000", "100", "110", "001", "101", "111"]));
    let each = all["series"]["state_system_phi"].as_array().unwrap();
    assert_near(&each[1], 0.415037, 1e-6);
    assert_near(
        &all["metrics"]["system_phi"],
        each.iter().map(|phi| phi.as_f64().unwrap()).sum::<f64>() / 6.0,
        1e-12,
    );
    assert!(result(Path::new("."), "iit --preset xor")["notes"].to_string().contains("tie"));
    assert!(!result(Path::new("."), "iit")["notes"].to_string().contains("tie"));
}

#[test]
fn bad_networks_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("sum.csv", "0.5,0.4\n0,1"),
        ("joint.csv", ".5,0,0,.5\n1,0,0,0\n1,0,0,0\n1,0,0,0"),
        ("size.csv", "0,1\n1,0\n1,1"),
        ("chance.csv", "0\n2"),
        ("spoilt.csv", "A,B\n#N/A,0.5\n0.5,0"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let ring = |units: usize| {
        String::from_iter((0..units).map(|unit| format!("u{unit}=u{};", (unit + 1) % units)))
    };
    for (flags, words) in [
        ("--tpm sum.csv".to_owned(), "row 1 sums to 0.9"),
        ("--tpm joint.csv".into(), "not independent"),
        ("--tpm size.csv".into(), "no power of two"),
        ("--tpm chance.csv".into(), "row 2, column 1"),
        ("--weights spoilt.csv".into(), "line 2, field 1 has \"#N/A\""),
        ("--preset xor --state 100".into(), "100 cannot be reached"),
        ("--gates A=B|D;B=A".into(), "\"D\" is not a unit"),
        ("--gates A=(B;B=A".into(), "closing bracket"),
        ("--gates A=B,B=A".into(), "semicolon"),
        (format!("--gates A={}A", "!".repeat(9999)), "nested"),
        ("--wires A=0.5B*;B=A".into(), "operator"),
        ("--state 10".into(), "3 units"),
        ("--units Z".into(), "A, B, C"),
        ("--gates A=A --tpm sum.csv".into(), "only one"),
        (format!("--gates {}", ring(17)), "1 to 16"),
        (format!("--gates {} --measure structure", ring(11)), "10 units at most"),
    ] {
        assert_refused(folder.path(), &format!("iit {flags}"), &[words]);
    }
}

#[test]
fn calibration_compares_seven_proxies_whatever_the_threads() {
    let [one, two] = [1, 2].map(|threads| {
        result(
                Path::new("."),
                &format!("calibrate --nodes 4 --networks 12 --threads {threads}"),
            )["metrics"]
                .clone()
    });
    assert_eq!(one, two);
    let correlations =
        one.as_object().unwrap().iter().filter(|(name, _)| name.ends_with("_spearman"));
    assert_eq!(correlations.filter(|(_, value)| value.as_f64().unwrap().abs() <= 1.0).count(), 7);
}
