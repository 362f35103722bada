//! Sweeps, run as a user would: verdicts, kills, shards, failures and bad files.

use std::{fs, path::Path, process::Stdio, thread, time::Duration};

use phiscope::math::random::Stream;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::support::{assert_refused, command, phiscope, result};

const HEAD: &str = r#"
command = "reservoir"
seeds = 4
settings = { units = 48, train-chars = 5000, valid-chars = 3000, measure = ["ridge", "phi"] }
grid = { quadratic-gain = [0, 1, 2] }
"#;

const CLAIM: &str = r#"
[[claim]]
id = "falls"
test = [{ metric = "phi_bits", falls = "quadratic-gain=0; quadratic-gain=2" }]
"#;

pub fn folder_with(sweep: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), sweep).unwrap();
    folder
}

pub fn reports(folder: &Path) -> [String; 3] {
    ["result.json", "results.csv", "report.html"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

fn finished_runs(folder: &Path) -> usize {
    let files = fs::read_dir(folder.join("runs")).into_iter().flatten().flatten();
    files.filter(|file| file.path().extension().is_some_and(|end| end == "json")).count()
}

#[test]
fn a_killed_sweep_and_three_shards_both_equal_an_unbroken_one() {
    let folder = folder_with(&format!("{HEAD}{CLAIM}"));
    let here = folder.path();
    result(here, "sweep s.toml --out whole");
    let whole = reports(&here.join("whole"));

    let mut stream = Stream::new(0, "moments");
    for _ in 0..3 {
        let goal = finished_runs(&here.join("killed")) + 1;
        let mut sweep = command(here, "sweep s.toml --out killed --threads 1");
        let mut sweep = sweep.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while finished_runs(&here.join("killed")) < goal && sweep.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        thread::sleep(Duration::from_micros(stream.below(20_000).into()));
        sweep.kill().and_then(|()| sweep.wait()).unwrap();
    }
    let kept = finished_runs(&here.join("killed"));
    let resumed = phiscope(here, "sweep s.toml --out killed");
    assert!(kept >= 3 && resumed.stderr.matches(": done").count() == 12 - kept);
    assert_eq!(reports(&here.join("killed")), whole);

    for shard in 1..=3 {
        let run = phiscope(here, &format!("sweep s.toml --shard {shard}/3 --out part{shard}"));
        assert_eq!((run.code, finished_runs(&here.join(format!("part{shard}")))), (Some(0), 4));
    }
    let partial = phiscope(here, "sweep s.toml --out merged --merge part1 part2");
    assert!(partial.code == Some(1) && partial.stdout.contains("4 of 12 runs have no result"));
    assert!(partial.stdout.contains("By its rule: undecided"));
    result(here, "sweep s.toml --out merged --merge part3");
    assert_eq!(reports(&here.join("merged")), whole);
}

#[test]
fn verdicts_follow_from_the_runs() {
    let [zero, one] = [0, 1].map(|gain| format!("\"quadratic-gain={gain}\""));
    let folder = folder_with(HEAD);
    let cells = result(folder.path(), "sweep s.toml")["cells"].clone();
    let phi = |cell: usize, seed: usize| cells[cell]["metrics"]["phi_bits"][seed].as_f64().unwrap();
    let alone =
        result(folder.path(), &format!("run {} --seed 2", cells[1]["link"].as_str().unwrap()));
    assert_eq!(alone["metrics"]["phi_bits"], phi(1, 2));

    let drops = [0, 1, 2, 3].map(|seed| phi(1, seed) - phi(0, seed));
    let mut sorted = drops;
    sorted.sort_by(f64::total_cmp);
    let (mean, third) = (drops.iter().sum::<f64>() / 4.0, (sorted[2] + sorted[3]) / 2.0);
    let drop = format!("of = {one}, minus = {zero}");
    let cases = [
        ("falls = \"\"".to_owned(), ["holds", "holds"]),
        ("rises = \"\"".into(), ["fails", "fails"]),
        (format!("{drop}, below = {third}"), ["fails", "undecided"]),
        (format!("{drop}, below = {third}, rule = \"3 of 4\""), ["holds", "undecided"]),
        (format!("{drop}, below = 0, rule = \"5 of 5\""), ["undecided", "holds"]),
        (format!("{drop}, above = {}, rule = \"mean\"", mean - 0.01), ["holds", "undecided"]),
        (format!("of = {one}, over = {zero}, above = 0, below = 1"), ["holds", "holds"]),
        (
            format!("of = {{ cells = \"\", best = \"highest\" }}, minus = {zero}, above = 0"),
            ["fails"; 2],
        ),
        (
            format!("of = {{ cells = \"\", best = \"lowest\" }}, minus = {one}, below = 0"),
            ["holds"; 2],
        ),
    ];
    let claims = cases.iter().map(|(test, _)| {
        format!("[[claim]]\nid = \"c\"\ntest = [{{ metric = \"phi_bits\", {test} }}]\n")
    });
    fs::write(folder.path().join("s.toml"), HEAD.to_owned() + &claims.collect::<String>()).unwrap();
    let study = result(folder.path(), "sweep s.toml --merge");
    for (claim, (test, verdicts)) in study["claims"].as_array().unwrap().iter().zip(&cases) {
        assert_eq!(
            [&claim["by_rule"], &claim["by_interval"]],
            verdicts.each_ref(),
            "{test}: {claim}"
        );
    }
    let compared = &study["claims"][2]["comparisons"][0];
    assert_eq!(compared["estimate"]["values"], Value::from(drops.to_vec()));
    assert!(compared["tally"].as_str().unwrap().starts_with("won 4, tied 0, lost 0"));
}

#[test]
fn the_best_is_chosen_on_other_seeds_and_a_count_stands_for_every_seed() {
    let folder = folder_with(&format!(
        r#"{}
        group = [
            {{ name = "judged", grid = {{ quadratic-gain = [2, 0] }} }},
            {{ name = "trial", seeds = [7], grid = {{ quadratic-gain = [0, 2] }} }},
        ]
        [[claim]]
        id = "c"
        [[claim.test]]
        metric = "phi_bits"
        of = {{ cells = "judged", best = "highest", chosen-on = "trial" }}
        above = 0"#,
        HEAD.replace("seeds = 4", "seeds = 1")
    ));
    // The trials are listed the other way round, so going by them picks the worse cell.
    let what = &result(folder.path(), "sweep s.toml")["claims"][0]["comparisons"][0]["what"];
    assert_eq!(what, "phi_bits: judged quadratic-gain=2");

    let folder = folder_with(
        r#"seeds = 2
        group = [
            { name = "table", command = "ngram", settings = { order = 1 } },
            { name = "echo", command = "reservoir", settings = { units = 32, measure = "ridge" } },
        ]
        [[claim]]
        id = "c"
        test = [{ metric = "ridge_valid_bpc", of = "echo", minus = { cells = "table", metric = "valid_bpc" }, below = 0 }]"#,
    );
    let claim = &result(folder.path(), "sweep s.toml")["claims"][0];
    assert!(claim["by_rule"] == "holds" && claim["comparisons"][0]["estimate"]["seeds"][1] == 1);
}

#[test]
fn a_failed_run_loses_no_other_and_text_stays_text() {
    let folder = folder_with(
        r#"title = "<script>alert(1)</script>"
        command = "reservoir"
        settings = { units = 512, train-chars = 2000, valid-chars = 500, epochs = 1 }
        group = [
            { name = "starved", settings = { measure = "logistic", memory = 1 } },
            { name = "=1+1", settings = { measure = "ridge" } },
        ]"#,
    );
    let run = phiscope(folder.path(), "sweep s.toml");
    assert!(
        run.code == Some(1) && run.stderr.contains("starved, seed 0: failed: memory"),
        "{}",
        run.stderr
    );
    let [json, csv, html] = reports(&folder.path().join("s-results"));
    let study: Value = serde_json::from_str(&json).unwrap();
    assert!(study["cells"][1]["metrics"]["ridge_valid_bpc"][0].is_f64());
    assert!(csv.contains("\n'=1+1,reservoir,0,") && csv.lines().count() == 3);
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script"));
}

#[test]
fn a_changed_text_or_a_damaged_run_is_made_again() {
    let folder = folder_with("command = \"ngram\"\nsettings = { corpus = \"t.txt\", order = 1 }");
    let bpc = |text: &str| {
        fs::write(folder.path().join("t.txt"), text.repeat(500)).unwrap();
        result(folder.path(), "sweep s.toml")["cells"][0]["metrics"]["valid_bpc"][0]
            .as_f64()
            .unwrap()
    };
    assert!((bpc("abab") - 1.0).abs() < 0.01 && (bpc("abcd") - 2.0).abs() < 0.01);
    for run in fs::read_dir(folder.path().join("s-results/runs")).unwrap() {
        fs::write(run.unwrap().path(), "{\"format\": 1,").unwrap();
    }
    assert!((bpc("abab") - 1.0).abs() < 0.01);
}

#[test]
fn a_bad_sweep_is_refused_before_anything_runs() {
    let test = |fields: &str| {
        format!("{HEAD}[[claim]]\nid = \"c\"\ntest = [{{ metric = \"m\", {fields} }}]")
    };
    for (sweep, words) in [
        ("seeds = 2".to_owned(), "command"),
        (format!("format = 3{HEAD}"), "version"),
        (format!("gird = 1{HEAD}"), "gird"),
        (HEAD.replace("units", "unit"), "did you mean units"),
        (HEAD.replace("[0, 1, 2]", "[0, 11]"), "quadratic-gain=11"),
        (HEAD.replace("[0, 1, 2]", "1"), "must be a list"),
        (HEAD.replace("[0, 1, 2]", "[1, 1.0]"), "two cells"),
        (HEAD.replace("quadratic-gain", "seed"), "seeds = "),
        (HEAD.replace("seeds = 4", "seeds = [1, 1]"), "listed twice"),
        (HEAD.replace("seeds = 4", "seeds = 4000000000"), "at most 100,000 runs"),
        (
            HEAD.replace("units = 48", "preset = \"paper\", corpus = \"sample\"")
                .replace("5000", "2000000"),
            "preset paper needs",
        ),
        (test("of = \"rho=0.5\", below = 0"), "no cell matches"),
        (test("of = \"\""), "`above` or `below`"),
        (test("of = \"\", below = 0, rule = \"3 of 2\""), "2 of 3"),
        (test("falls = \"quadratic-gain=1\""), "two cells or more"),
    ] {
        let folder = folder_with(&sweep);
        assert_refused(folder.path(), "sweep s.toml", &[words]);
        assert!(!folder.path().join("s-results").exists());
    }
    let folder = folder_with(HEAD);
    assert_refused(folder.path(), "sweep s.toml --shard 4/3", &["K from 1 to N"]);
    assert_refused(folder.path(), "sweep s.toml --window 8", &["--window"]);
    fs::write(folder.path().join("report.html"), "mine").unwrap();
    assert_refused(folder.path(), "sweep s.toml --out .", &["would be lost"]);
}

#[test]
fn each_paper_has_a_quick_version_that_says_what_it_is() {
    let folder = tempdir().unwrap();
    for (study, smaller) in [
        ("phi-gains", "--units 32 --train-chars 3000 --valid-chars 2000 --epochs 1"),
        ("fragmentation", "--units 64 --train-chars 2000 --valid-chars 500 --epochs 1"),
        ("transformer", "--units 32 --steps 5"),
        ("riiu", "--hidden 4 --meta 2 --window 4 --rank 1"),
        ("phi-anatomy", "--units 64 --phi-dimensions 16 --train-chars 2000 --valid-chars 2000"),
    ] {
        let study = result(folder.path(), &format!("reproduce {study} --quick {smaller}"));
        assert!(study["caveats"][0].as_str().unwrap().starts_with("Not comparable"));
        assert!(study["claims"].as_array().unwrap().len() > 3);
    }
}
