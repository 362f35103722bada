//! The user's own weights: every way of saving them, and what is wrong with them.

use std::{fs, path::Path};

use phiscope::{io::Matrix, math::random::Stream, ndarray::Array2};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{assert_refused, phiscope, result, seeded};

const SMALL: &str = "--train-chars 4000 --valid-chars 2500 --test-chars 0";

/// Sparse and uneven, with a ring through it so that every unit is in the list of edges.
fn weights(units: usize) -> Array2<f64> {
    let mut stream = Stream::new(1, "weights");
    Array2::from_shape_fn((units, units), |(to, from)| {
        f64::from(to == (from + 1) % units || stream.unit() < 0.15)
            * (stream.symmetric() * 64.0).ceil().max(-63.5)
            / 32.0
            + 0.0
    })
}

fn dense(weights: &Array2<f64>, delimiter: &str, row_name: impl Fn(usize) -> String) -> String {
    let line = |(row, values): (usize, phiscope::ndarray::ArrayView1<f64>)| {
        row_name(row) + &Vec::from_iter(values.iter().map(f64::to_string)).join(delimiter) + "\n"
    };
    weights.rows().into_iter().enumerate().map(line).collect()
}

fn edges(weights: &Array2<f64>, line: impl Fn(usize, usize, f64) -> String) -> String {
    let by_source = weights
        .t()
        .indexed_iter()
        .map(|((from, to), &weight)| (from, to, weight))
        .collect::<Vec<_>>();
    by_source
        .into_iter()
        .filter(|edge| edge.2 != 0.0)
        .map(|(from, to, weight)| line(from, to, weight) + "\n")
        .collect()
}

fn npy(weights: &Array2<f64>, is_fortran: bool) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '<f8', 'fortran_order': {order}, 'shape': {:?}, }}\n", weights.dim());
    let values = if is_fortran { weights.t() } else { weights.view() };
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()]
        .concat();
    start.into_iter().chain(values.iter().flat_map(|value| value.to_le_bytes())).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_matrix() {
    let w = weights(12);
    let plain = dense(&w, ",", |_| String::new());
    let header = |name: fn(usize) -> String| Vec::from_iter((0..12).map(name)).join(",") + "\n";
    let texts = [
        plain.replace('\n', "\r\n"),
        format!("\u{feff}# saved by numpy\n{}\n\n", dense(&w, "  ", |_| " ".into())),
        dense(&w, ";", |_| String::new()).replace('.', ","),
        dense(&w, "\t", |_| String::new()).replace('\n', "\t\n"),
        format!(",{}{}", header(|unit| unit.to_string()), dense(&w, ",", |row| format!("{row},"))),
        format!(
            "\"\",{}{}",
            header(|unit| format!("\"V, {unit}\"")),
            dense(&w, ",", |row| format!("\"V, {row}\","))
        ),
        header(|unit| format!("V{unit}")) + &plain,
        edges(&w, |from, to, weight| format!("{from} {to} {weight}")),
        edges(&w, |from, to, weight| format!("{}.0,{}.0,{weight:e}", from + 1, to + 1)),
        "Weight,Target,Source\n".to_owned()
            + &edges(&w, |from, to, weight| format!("{weight},{to},{from}")),
        "i,j,w\n".to_owned()
            + &edges(&w, |from, to, weight| {
                format!("{from},{to},{0}\n{from},{to},{0}", weight / 2.0)
            }),
    ];
    let utf16 =
        [0xfeff].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for file in
        texts.map(String::into_bytes).into_iter().chain([utf16, npy(&w, false), npy(&w, true)])
    {
        let read = Matrix::read(&file).map(|matrix| matrix.to_array());
        assert_eq!(read, Ok(w.clone()), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn each_fault_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let chain = Array2::from_shape_fn((6, 6), |(to, from)| f64::from(to > from));
    let plain = |weights: &Array2<f64>| dense(weights, ",", |_| String::new()).into_bytes();
    let mut spoilt = weights(6);
    spoilt[(1, 4)] = f64::NAN;
    for (file, words) in [
        (plain(&Array2::ones((5, 7))), &["not square", "5 rows of 7"][..]),
        (npy(&Array2::ones((9, 4)), false), &["not square", "9 rows of 4"]),
        (plain(&spoilt), &["row 2, column 5", "NaN"]),
        (npy(&spoilt, true), &["row 2, column 5", "NaN"]),
        (b"source,target,weight\n0,1,1\n1,0,inf\n".into(), &["line 3", "inf"]),
        (b"0,1,0,1\n1,,0,0\n0,1,0,0\n0,0,1,0\n".into(), &["line 2, field 2", "not a number"]),
        (plain(&chain), &["no cycle", "scale-weights"]),
        (b"1,1\n-1,-1\n".into(), &["cancel", "scale-weights"]),
        (b"0,1,0.5\n1,2,0.5\n2,0,0.5\n".into(), &["square matrix or a list of edges"]),
        (b",a,b,c,d\nb,0,1,0,0\na,1,0,0,0\nc,0,0,0,1\nd,0,0,1,0\n".into(), &["one order"]),
        (
            b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n".into(),
            &["Matrix Market"],
        ),
        (Vec::new(), &["no rows"]),
    ] {
        fs::write(folder.path().join("w.csv"), file).unwrap();
        assert_refused(folder.path(), "reservoir --weights w.csv", words);
    }
    fs::write(folder.path().join("w.csv"), plain(&chain)).unwrap();
    assert_refused(folder.path(), "forecast --weights w.csv --blocks 4", &["4 does not divide 6"]);
    assert_refused(folder.path(), "reservoir --weights w.csv --out w.csv", &["input"]);
    assert_refused(folder.path(), "reservoir --weights none.csv", &["none.csv"]);
    // Following the advice: a chain has no echo, and no influence runs back along it.
    let found =
        result(folder.path(), &format!("reservoir --weights w.csv --scale-weights off {SMALL}"));
    assert_eq!(
        [&found["metrics"]["spectral_radius"], &found["metrics"]["causal_percent"]],
        [0.0, 0.0]
    );
}

fn read_f32(folder: &Path, name: &str) -> Vec<f32> {
    npyz::NpyFile::new(fs::File::open(folder.join(name)).unwrap()).unwrap().into_vec().unwrap()
}

#[test]
fn a_result_names_the_weights_and_a_model_keeps_them() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, w) = (folder.path(), weights(30));
    fs::write(folder.join("w.csv"), dense(&w, ",", |_| String::new())).unwrap();
    fs::write(folder.join("text"), "the quick brown fox jumps over the lazy dog").unwrap();
    let first = result(
        folder,
        &format!("reservoir --weights w.csv --rho 0.7 {SMALL} --out r.json --save m"),
    );
    assert_eq!(
        [&first["settings"]["units"], &first["metrics"]["spectral_radius"]],
        [&json!(30), &json!(0.7)]
    );
    assert_eq!(result(folder, "run r.json")["metrics"], first["metrics"]);
    assert_eq!(
        result(folder, &format!("reservoir --weights w.csv --blocks 3 {SMALL}"))["metrics"]["causal_percent"],
        0.0
    );
    let score = result(folder, "score m text");

    fs::write(folder.join("w.csv"), dense(&(&w * 2.0), ",", |_| String::new())).unwrap();
    assert_refused(
        folder,
        "run r.json",
        &["w.csv", "not the data that these settings were made with"],
    );
    fs::remove_file(folder.join("w.csv")).unwrap();
    assert_eq!(result(folder, "score m text"), score);

    assert_eq!(phiscope(folder, "export m out").code, Some(0));
    let eigenvalues = faer::Mat::from_fn(30, 30, |a, b| w[(a, b)]).eigenvalues().unwrap();
    let scale = 0.7 / eigenvalues.iter().map(|value| value.norm()).fold(0.0, f64::max);
    let saved = read_f32(folder, "out/recurrent.weight.npy");
    let given = Vec::from_iter(w.iter().filter(|&&weight| weight != 0.0));
    assert!(
        saved.len() == given.len()
            && saved
                .iter()
                .zip(given)
                .all(|(saved, given)| (f64::from(*saved) - scale * given).abs() < 1e-6)
    );
}

#[test]
fn named_units_stay_named_and_a_sweep_pins_both_files() {
    let folder = tempfile::tempdir().unwrap();
    let file = "from,to\nAVA,AVB\nRIM,AIB\nAVB,AVA\nAIB,RIM\nAIB,AIB\n";
    fs::write(folder.path().join("worm.csv"), file).unwrap();
    let found =
        result(folder.path(), &format!("reservoir --weights worm.csv --measure causal {SMALL}"));
    assert_eq!(found["metrics"]["causal_partition"], json!([["AVA", "AVB"], ["RIM", "AIB"]]));

    let sweep = "command = 'forecast'\nseeds = 2\n[[group]]\nname = 'all'\nsettings = { weights = 'worm.csv', steps = 2000, measure = 'forecast' }";
    fs::write(folder.path().join("s.toml"), sweep).unwrap();
    let errors = |study: Value| study["cells"][0]["metrics"]["test_nrmse"].clone();
    let before = errors(result(folder.path(), "sweep s.toml"));
    fs::write(folder.path().join("worm.csv"), format!("{file}AVA,RIM\n")).unwrap();
    assert!(before[1].is_number() && errors(result(folder.path(), "sweep s.toml")) != before);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_file_is_read_or_refused(text in "((source|to|row|a|0|1|2|-1.5|nan|1e40|)[,; \t\"]?){0,4}(\n((a|b|0|1|2|99999|0.5|)[,; ]){0,4}){0,5}") {
        if let Err(error) = Matrix::read(text.as_bytes()) {
            prop_assert!(error.is_bad_input());
        }
    }
}
