//! The command line: results, replays, files, and what it refuses.

use std::{fs, io::Read, net::TcpListener, process::Stdio};

use serde_json::json;
use tempfile::tempdir;

use crate::support::{assert_refused, command, phiscope, result};

const SAMPLE: &str = include_str!("../../src/io/corpus/sample.txt");

#[test]
fn runs_with_no_flags_and_prints_a_table() {
    let run = phiscope(tempdir().unwrap().path(), "reservoir");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    for label in ["Φ", "Ridge, validation", "Ridge, test", "Decode depth", "sample"] {
        assert!(run.stdout.contains(label), "{}", run.stdout);
    }
}

#[test]
fn a_link_a_settings_file_and_a_result_all_replay() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let first = result(
        folder,
        "reservoir --units 48 --quadratic-gain 0.5 --measure phi,ridge --out a.json",
    );
    assert_eq!((&first["format"], &first["backend"]), (&json!(2), &json!("cpu")));
    assert_eq!(first["corpus"]["hash"].as_str().unwrap().len(), 64);
    assert!(
        first["metrics"]["ridge_test_bpc"].is_f64()
            && first["metrics"].get("decode_depth").is_none()
    );

    let toml =
        "command = 'reservoir'\r\nunits = 48\r\nquadratic_gain = 0.5\r\nmeasure = ['ridge', 'phi']";
    fs::write(folder.join("a.toml"), format!("\u{feff}{toml}")).unwrap();
    let link = "https://example.org/x/#reservoir?v=1&units=48&quadratic-gain=0.5&measure=ridge,phi";
    for source in ["a.json", "a.toml", link] {
        let replayed = result(folder, &format!("run {source}"));
        assert_eq!(
            (&replayed["metrics"], &replayed["settings"]),
            (&first["metrics"], &first["settings"])
        );
    }
    let overridden = result(folder, "run --seed 3 a.json --units 32");
    let kept = ["seed", "units", "quadratic-gain"].map(|name| &overridden["settings"][name]);
    assert_eq!(kept, [&json!(3), &json!(32), &json!(0.5)]);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let folder = tempdir().unwrap();
    // The second is too ill-conditioned for fixed point, so its sums are in f64.
    for settings in ["--attention-gain 1", "--rho 0.1 --input-scale 0.05 --lambda 1e-6"] {
        let metrics = |threads: usize| {
            result(folder.path(), &format!("reservoir --units 64 {settings} --threads {threads}"))["metrics"].take()
        };
        let alone = metrics(1);
        (1..10).for_each(|threads| assert_eq!(metrics(threads), alone));
    }
}

#[test]
fn bad_settings_are_named() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("broken.toml"), "command = 'reservoir'\nunits = ").unwrap();
    fs::write(folder.path().join("nameless.toml"), "units = 8").unwrap();
    for (arguments, words) in [
        ("run #reservoir?units=2000000", &["units", "2000000", "16,384"][..]),
        ("run #reservoir?rho=NaN", &["rho", "NaN"]),
        ("run #reservoir?unitz=8", &["unitz", "did you mean units"]),
        ("run #reservoir?v=3", &["version", "\"3\"", "newer"]),
        ("run #reservoir?leak=<b>1</b>", &["leak", "<b>1</b>"]),
        ("run #lake?units=8", &["lake", "reservoir"]),
        ("run #reservoir?corpus=moby-dick", &["moby-dick", "--corpus FILE"]),
        ("run missing.toml", &["missing.toml", "no such file"]),
        ("run broken.toml", &["broken.toml", "line 2"]),
        ("run nameless.toml", &["command ="]),
        ("reservoir --blocks 7", &["blocks must divide units", "try 4 or 8"]),
        ("reservoir --rho -1", &["rho", "-1"]),
        ("reservoir --preset papr", &["did you mean paper"]),
        ("reservoir --preset paper --corpus sample", &["2,000,000", "sample has"]),
        ("reservoir --out nowhere/a.json", &["nowhere/a.json", "cannot be written"]),
    ] {
        assert_refused(folder.path(), arguments, words);
    }
}

#[test]
fn unusable_texts_say_how_much_was_found_and_is_needed() {
    let folder = tempdir().unwrap();
    let binary: Vec<u8> = (0..50_000_u32).map(|i| (i * 167 + i / 256) as u8).collect();
    let chinese = "我们在这里测量信息的整合。".repeat(500);
    for (bytes, found) in [
        (&b""[..], "has 0 usable"),
        (&[b'x'; 50], "has 50 usable"),
        (chinese.as_bytes(), "has 0 usable"),
        (&binary, "has 0 usable"),
    ] {
        fs::write(folder.path().join("text"), bytes).unwrap();
        assert_refused(folder.path(), "reservoir --corpus text", &[found, "1,000 are needed"]);
    }
    fs::File::create(folder.path().join("huge")).unwrap().set_len(1_000_000_001).unwrap();
    assert_refused(folder.path(), "reservoir --corpus huge", &["1,001 MB", "1,000 MB"]);
}

#[test]
fn a_table_is_not_taken_for_a_text() {
    let folder = tempdir().unwrap();
    let numbers = String::from_iter(
        (0..3000).map(|row| format!("{row},{:.3},{}\n", f64::from(row).sin(), row % 7)),
    );
    fs::write(folder.path().join("numbers.csv"), format!("time,voltage,trial\n{numbers}")).unwrap();
    for command in ["reservoir", "ngram", "transformer", "scoreboard"] {
        assert_refused(
            folder.path(),
            &format!("{command} --corpus numbers.csv"),
            &["a table", "phi"],
        );
    }
    // Prose that is full of figures is still prose.
    fs::write(
        folder.path().join("dates.txt"),
        "On 12 May 1820, all 3 ships left the harbour with 450 sailors on board.\n".repeat(200),
    )
    .unwrap();
    result(folder.path(), "ngram --corpus dates.txt");
}

#[test]
fn a_fresh_seed_is_recorded_and_replays() {
    let folder = tempdir().unwrap();
    let draw =
        || result(folder.path(), "reservoir --units 8 --measure ridge --seed random --out a.json");
    let [first, second, last] = [draw(), draw(), draw()];
    assert!(first["settings"] != last["settings"] || second["settings"] != last["settings"]);
    assert_eq!(result(folder.path(), "run a.json")["metrics"], last["metrics"]);
}

#[test]
fn a_text_as_people_save_it_gives_the_clean_result() {
    let folder = tempdir().unwrap();
    let measure = |bytes: &[u8]| {
        fs::write(folder.path().join("text"), bytes).unwrap();
        let mut result = result(folder.path(), "reservoir --units 16 --corpus text");
        (result["metrics"].take(), result["corpus"].take())
    };
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(order).collect()
    };
    let clean = measure(SAMPLE.as_bytes());
    for saved in [
        SAMPLE.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{SAMPLE}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        SAMPLE.to_uppercase().into_bytes(),
        SAMPLE.replace('e', "é").replace('o', "o\u{308}").replace("fi", "ﬁ").into_bytes(),
        SAMPLE.replace('\'', "’").replace('"', "“").into_bytes(),
    ] {
        assert_eq!(measure(&saved), clean);
    }
}

#[test]
fn a_result_is_not_replayed_on_another_text_unasked() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("mine.txt"), SAMPLE).unwrap();
    assert_refused(folder, "reservoir --corpus mine.txt --out ./mine.txt", &["this run's input"]);
    result(folder, "reservoir --units 16 --corpus mine.txt --out a.json");
    fs::write(folder.join("mine.txt"), format!("Edited. {SAMPLE}")).unwrap();
    assert_refused(folder, "run a.json", &["mine.txt is not the text"]);
    result(folder, "run a.json --corpus mine.txt");
}

#[test]
fn a_folder_gives_its_own_splits() {
    let folder = tempdir().unwrap();
    for (name, words) in [("train.txt", 900), ("valid.txt", 500)] {
        fs::write(folder.path().join(name), "word ".repeat(words)).unwrap();
    }
    assert_refused(folder.path(), "reservoir --corpus .", &["test.txt"]);
    fs::write(folder.path().join("test.txt"), " word".repeat(100)).unwrap();
    let corpus =
        result(folder.path(), "reservoir --units 8 --corpus . --valid-chars 2000")["corpus"].take();
    let lengths =
        ["train_chars", "valid_chars", "test_chars"].map(|name| corpus[name].as_u64().unwrap());
    assert_eq!(lengths, [4500, 2000, 500]);
}

#[test]
fn the_download_goes_through_the_http_proxy_though_a_socks_one_is_set() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, address) = (tempdir().unwrap(), proxy.local_addr().unwrap());
    let mut download = command(folder.path(), "text8");
    download
        .env_clear()
        .env("PHISCOPE_CACHE", folder.path())
        .env("PHISCOPE_TEXT8_URL", format!("http://{address}/text8.zip"));
    // One listener stands for all three, and its first bytes tell which of them was meant.
    download
        .env("http_proxy", format!("http://{address}"))
        .env("all_proxy", format!("socks5://{address}"));
    let mut download = download.stderr(Stdio::null()).spawn().unwrap();
    let mut start = [0; 8];
    proxy.accept().unwrap().0.read_exact(&mut start).unwrap();
    assert_eq!((&start, download.wait().unwrap().code()), (b"GET http", Some(1)));
}

#[test]
fn offline_text8_says_how_to_pass_a_copy() {
    let run = phiscope(tempdir().unwrap().path(), "reservoir --preset paper");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("--corpus FILE"), "{}", run.stderr);
}
