//! Information atoms: against closed forms, against their definition, and from the command line.

use std::fs;

use faer::Mat;
use phiscope::{
    phi::{Autoregression, Dynamics, Lagged, Partition, atoms::Atoms},
    settings::PhiMeasure,
};
use proptest::prelude::*;
use serde_json::json;

use crate::{
    data::{csv, rows},
    support::{assert_refused, result, seeded},
    testing::{planted, system},
};

/// What a Gaussian variable tells of another with this correlation.
fn bits(correlation: f64) -> f64 {
    -(1.0 - correlation * correlation).log2() / 2.0
}

/// Every atom that is not listed must be 0.
#[track_caller]
fn assert_atoms(weights: [[f64; 2]; 2], expected: &[(&str, f64)]) -> Atoms {
    let pair = system(Mat::from_fn(2, 2, |to, from| weights[to][from]), Mat::identity(2, 2));
    let atoms = Atoms::new(&pair.lagged(1), [0, 1]).unwrap();
    for (name, found) in Atoms::names().zip(atoms.bits()) {
        let expected = expected.iter().find(|(own, _)| *own == name).map_or(0.0, |own| own.1);
        assert!((found - expected).abs() < 1e-12, "{name} is {found}, not {expected}");
    }
    atoms
}

#[test]
fn one_variable_that_drives_the_other_is_pure_transfer() {
    let passed = (1.0_f64 + 0.8 * 0.8).log2() / 2.0;
    let atoms = assert_atoms([[0.0, 0.0], [0.8, 0.0]], &[("xty", passed)]);
    assert!((atoms.phi_r() - passed).abs() < 1e-12);
}

#[test]
fn unrelated_variables_with_memories_have_synergy_and_no_phi() {
    let (more, less) = (bits(0.9), bits(0.5));
    let expected = [
        ("xtx", more),
        ("yty", less),
        ("sts", 2.0 * less),
        ("rts", less),
        ("str", less),
        ("xts", -less),
        ("stx", -less),
        ("yts", -less),
        ("sty", -less),
    ];
    assert!(assert_atoms([[0.9, 0.0], [0.0, 0.5]], &expected).phi_r().abs() < 1e-12);
}

/// From determinants. Each side is a set of the pair's variables.
fn information(lagged: &Lagged, from: &[usize], to: &[usize]) -> f64 {
    let joint = lagged.to_array();
    let size = |of: &[usize]| {
        Mat::from_fn(of.len(), of.len(), |a, b| joint[(of[a], of[b])]).determinant().log2()
    };
    let to = Vec::from_iter(to.iter().map(|own| own + lagged.variables()));
    (size(from) + size(&to) - size(&[from, &to].concat())) / 2.0
}

proptest! {
    #![proptest_config(seeded(40))]

    /// That is the definition, and at the top it says that all 16 sum to the predictive information.
    #[test]
    fn the_atoms_under_each_node_sum_to_its_least_information(seed: u32, shared in 0.0..0.6, lag in 1..4_usize) {
        let (lagged, [x, y]) = (planted(&[true; 4], 1.0, shared, seed).lagged(lag), [3, 1]);
        let atoms = Atoms::new(&lagged, [x, y]).unwrap();
        let sources = [vec![vec![x], vec![y]], vec![vec![x]], vec![vec![y]], vec![vec![x, y]]];
        let under: [&[usize]; 4] = [&[0], &[0, 1], &[0, 2], &[0, 1, 2, 3]];
        for (from, to) in (0..4).flat_map(|from| (0..4).map(move |to| (from, to))) {
            let all = sources[from].iter().flat_map(|a| sources[to].iter().map(|b| information(&lagged, a, b)));
            let sum: f64 = under[from].iter().flat_map(|&a| under[to].iter().map(move |&b| atoms.0[a][b])).sum();
            prop_assert!((sum - all.fold(f64::MAX, f64::min)).abs() < 1e-9, "at {from}, {to}");
        }
        prop_assert!(atoms.phi_r() > -1e-12);
    }
}

#[test]
fn the_revised_phi_is_whole_minus_sum_with_the_redundancy_added() {
    let lagged = Autoregression::pair(0.2, 0.9).lagged(1);
    let whole_minus_sum = Dynamics::new(&lagged)
        .unwrap()
        .phi(PhiMeasure::WholeMinusSum, &Partition::halves(2))
        .unwrap();
    let atoms = Atoms::new(&lagged, [0, 1]).unwrap();
    assert!(whole_minus_sum < -0.1);
    assert!((atoms.phi_r() - whole_minus_sum - atoms.redundancy()).abs() < 1e-12);
}

#[test]
fn the_flag_and_the_command_give_the_same_atoms_and_they_are_near_the_true_ones() {
    let (folder, truth) = (tempfile::tempdir().unwrap(), planted(&[true; 3], 1.0, 0.3, 5));
    fs::write(
        folder.path().join("a.csv"),
        csv("a,b,=c", &rows(&truth, 20_000, 0), |_| String::new()),
    )
    .unwrap();
    let alone = result(folder.path(), "atoms a.csv --csv pairs.csv");
    for command in ["phi --atoms a.csv", "phi a.csv --atoms", "phi --atoms on a.csv"] {
        let with_phi = result(folder.path(), &format!("{command} --lags 0"));
        for (name, values) in alone["series"].as_object().unwrap() {
            assert_eq!(&with_phi["series"][name], values, "{name}");
        }
    }
    assert_refused(folder.path(), "phi a.csv --atoms false", &["atoms must be"]);
    let (series, true_atoms) = (&alone["series"], Atoms::new(&truth.lagged(1), [0, 2]).unwrap());
    assert_eq!([&series["pair_x"], &series["pair_y"]], [&json!([1, 1, 2]), &json!([2, 3, 3])]);
    for (name, bits) in Atoms::names().zip(true_atoms.bits()) {
        assert!(
            (series[format!("pair_{name}_bits")][1].as_f64().unwrap() - bits).abs() < 0.02,
            "{name}"
        );
    }
    assert_eq!(series["synergy_matrix_bits"][2][0], series["pair_sts_bits"][1]);
    assert_eq!(series["redundancy_matrix_bits"][0][2], series["pair_rtr_bits"][1]);
    let pairs = fs::read_to_string(folder.path().join("pairs.csv")).unwrap();
    assert!(pairs.starts_with("x,y,synergy_bits,redundancy_bits,phi_r_bits,rtr_bits,"));
    assert!(pairs.lines().nth(2).unwrap().starts_with("a,'=c,"), "{pairs}");
}

#[test]
fn a_table_too_short_for_phi_has_atoms_and_a_copy_costs_only_its_pair() {
    let folder = tempfile::tempdir().unwrap();
    let mut wide = rows(&planted(&[true; 30], 1.0, 0.0, 1), 50, 0);
    wide.iter_mut().for_each(|row| row[29] = 2.0 * row[0]);
    let header = Vec::from_iter((1..=30).map(|column| format!("r{column}"))).join(",");
    fs::write(folder.path().join("a.csv"), csv(&header, &wide, |_| String::new())).unwrap();
    assert_refused(folder.path(), "phi a.csv", &["fewer samples than dimensions"]);
    let found = result(folder.path(), "atoms a.csv");
    let each = found["series"]["pair_sts_bits"].as_array().unwrap();
    assert_eq!((each.len(), each.iter().filter(|bits| bits.is_null()).count()), (435, 1));
    assert!(found["notes"].to_string().contains(r#"no atoms: 1, such as \"r1\" and \"r30\""#));
    assert_refused(folder.path(), "atoms a.csv --lag 45", &["need at least 9 transitions"]);
}
