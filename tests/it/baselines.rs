//! The n-gram, transformer and scoreboard commands.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Stdio},
};

use phiscope::{
    Control, Error,
    corpus::Corpus,
    experiment::{self, reservoir::Reservoir, scoreboard::entries},
    settings::{Link, Settings},
};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{assert_refused, command, phiscope, result, settings};

const TINY: &str =
    "transformer --width 6 --context 10 --batch 19 --valid-chars 100 --test-chars 100";

fn number(result: &Value, metric: &str) -> f64 {
    result["metrics"][metric].as_f64().unwrap()
}

#[test]
fn the_unigram_is_the_closed_form_and_longer_contexts_gain() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("aab.txt"), "aab".repeat(1000)).unwrap();
    let run = result(folder.path(), "ngram --order 1 --alpha 2 --corpus aab.txt");
    let bits = |count: f64| -((count + 2.0) / (2400.0 + 27.0 * 2.0)).log2();
    assert!((number(&run, "valid_bpc") - (2.0 * bits(1600.0) + bits(800.0)) / 3.0).abs() < 1e-12);
    assert_eq!(run["notes"][0]["topic"], "text");

    let ladder = ["--order 2", "--order 4", "--order 12 --smoothing kneser-ney"]
        .map(|flags| number(&result(folder.path(), &format!("ngram {flags}")), "valid_bpc"));
    assert!(ladder.is_sorted_by(|a, b| a > b), "{ladder:?}");
}

#[test]
fn matching_gives_the_papers_widths_and_admits_a_poor_match() {
    let folder = tempdir().unwrap();
    let matched = |units: u32| {
        let flags = "--steps 1 --batch 1 --valid-chars 100 --test-chars 0";
        result(folder.path(), &format!("transformer --match-units {units} {flags}"))
    };
    for (units, width, count) in [(512, 20, 13_827), (1024, 30, 27_927), (2048, 44, 55_731)] {
        let run = matched(units);
        let found = json!([run["settings"]["width"], run["metrics"]["parameters"], run["notes"]]);
        assert_eq!(found, json!([width, count, []]));
    }
    assert!(matched(2)["notes"][0]["text"].as_str().unwrap().contains("No width is a close"));
}

/// After "ab" comes "c" or "d", as the letter before says: no model without attention can tell.
#[test]
fn a_transformer_learns_to_look_back_whatever_the_threads() {
    let folder = tempdir().unwrap();
    let mut stream = phiscope::math::random::Stream::new(0, "test");
    let text: String = (0..2000).map(|_| ["xabc", "yabd"][stream.below(2) as usize]).collect();
    fs::write(folder.path().join("t.txt"), text).unwrap();
    let run = |threads: u32| {
        let flags = "--corpus t.txt --width 16 --context 16 --steps 300 --learning-rate 0.01";
        result(folder.path(), &format!("{TINY} {flags} --valid-chars 800 --threads {threads}"))
    };
    let alone = run(1);
    // The choice of word costs a quarter of a bit a letter, and a model that forgets it twice that.
    assert!((0.24..0.35).contains(&number(&alone, "valid_bpc")), "{}", alone["metrics"]);
    assert_eq!(run(3)["metrics"], alone["metrics"]);
}

#[test]
fn a_wild_learning_rate_gives_the_step_and_saves_no_model() {
    let folder = tempdir().unwrap();
    for rate in [10, 1000] {
        let run = result(folder.path(), &format!("{TINY} --learning-rate {rate} --save m"));
        let steps = number(&run, "steps");
        let status = format!("diverged at step {steps}: the learning rate is too high");
        assert_eq!(
            json!([run["metrics"]["valid_bpc"], run["metrics"]["status"]]),
            json!([null, status])
        );
        assert!(steps < 100.0 && !folder.path().join("m").exists());
    }
    let table = phiscope(folder.path(), &format!("{TINY} --learning-rate 10")).stdout;
    assert!(table.contains("diverged at step") && table.contains("Curve"), "{table}");
}

#[test]
fn limits_are_named() {
    let folder = tempdir().unwrap();
    for (arguments, words) in [
        ("ngram --order 13", ["order", "13", "12"]),
        ("ngram --alpha 1e-300", ["alpha", "1e-300", "1e-9"]),
        ("transformer --width 100000", ["width", "100000", "256"]),
        ("transformer --width 21", ["heads", "21", "22"]),
        ("transformer --train-chars 100", ["context", "129", "100"]),
        ("transformer --save no/such/m", ["no/such/m", "cannot be written", ""]),
        ("transformer --save m --checkpoint m", ["--save", "--checkpoint", "different"]),
        ("reservoir --measure phi --save m", ["--save", "ridge", "logistic"]),
        ("scoreboard --units 5000", ["units", "5000", "4,096"]),
        ("scoreboard --preset paper --corpus sample", ["paper", "2,000,000", "sample"]),
    ] {
        assert_refused(folder.path(), arguments, &words);
    }
}

/// Stops a run that is some way in. It cannot have finished: its log is longer than a pipe holds.
fn stop_early(folder: &Path, arguments: &str, stop: fn(&mut Child)) {
    let mut run = command(folder, &format!("{arguments} --checkpoint-every 0"));
    let mut child = run.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.nth(20).unwrap().unwrap().starts_with("step "));
    stop(&mut child);
    log.for_each(drop);
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_stopped_run_goes_on_to_the_same_model() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let run =
        format!("{TINY} --batch 2 --steps 1500 --validate-every 1 --patience 1000 --threads 1");
    let whole = result(folder, &format!("{run} --save whole"));

    stop_early(folder, &run, |child| child.kill().unwrap());
    #[cfg(unix)]
    stop_early(folder, &run, |child| crate::support::interrupt(child));
    let checkpoints = || -> Vec<String> {
        let names = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
        names
            .map(|name| name.into_string().unwrap())
            .filter(|name| name.starts_with("check"))
            .collect()
    };
    let kept = &checkpoints()[0];
    let other = format!("{run} --seed 1 --checkpoint {kept}");
    assert_refused(folder, &other, &["another run", "seed"]);
    assert_refused(folder, &format!("{run} --checkpoint whole"), &["not a checkpoint"]);

    let resumed = result(folder, &format!("{run} --save resumed"));
    assert_eq!(resumed["notes"][0]["topic"], "time");
    assert_eq!([&resumed["metrics"], &resumed["series"]], [&whole["metrics"], &whole["series"]]);
    assert!(fs::read(folder.join("whole")).unwrap() == fs::read(folder.join("resumed")).unwrap());
    assert_eq!(checkpoints(), [""; 0]);
}

#[test]
fn each_entry_of_the_scoreboard_is_the_experiment_that_its_link_names() {
    let folder = tempdir().unwrap();
    let query =
        "units=128&steps=20&epochs=2&seed=4&train-chars=9000&valid-chars=900&test-chars=900";
    let board = result(folder.path(), &format!("run #scoreboard?{query}"));
    let entries = entries(&settings(query));
    assert_eq!(entries.len(), 16);
    for entry in entries {
        let own = result(folder.path(), &format!("run {}", entry.link));
        let readout = own["settings"]["measure"][0].as_str();
        let prefix = readout.map_or(String::new(), |name| format!("{name}_"));
        for metric in ["valid_bpc", "test_bpc"] {
            let shown = number(&board, &format!("{}_{metric}", entry.id));
            assert_eq!(shown, number(&own, &format!("{prefix}{metric}")), "{}", entry.id);
        }
    }
}

#[test]
fn no_entry_of_the_scoreboard_is_refused_for_its_memory_on_a_long_text() {
    struct StopAtOnce;
    impl Control for StopAtOnce {
        fn check(&self) -> phiscope::Result<()> {
            Err(Error::Cancelled)
        }
    }
    let mut stream = phiscope::math::random::Stream::new(0, "test");
    let text = Vec::from_iter((0..7_600_000).map(|_| b'a' + stream.below(26) as u8));
    let (corpus, query) =
        (Corpus::from_text("long", &text).unwrap(), "units=128&train-chars=6000000");
    let links =
        Vec::from_iter(entries(&settings(query)).iter().map(|entry| Link::parse(&entry.link)));
    let reservoirs = Vec::from_iter(links.iter().filter(|link| link.command == "reservoir"));
    assert!(reservoirs.iter().any(|link| link.get("measure") == Some("retrieval")));
    for link in reservoirs {
        // A refusal comes before the first chance to stop.
        let run = experiment::run::<Reservoir>(
            &Settings::try_from_link(link).unwrap(),
            &corpus.clone().into(),
            &StopAtOnce,
        );
        assert_eq!(run.err(), Some(Error::Cancelled), "{link}");
    }
}
