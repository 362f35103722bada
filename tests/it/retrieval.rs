//! Reservoir plus retrieval: its figure against its own probabilities, and its memory.

use futures::executor::block_on;
use phiscope::{
    Unattended,
    corpus::{Corpus, spell},
    experiment::{Context, Threads, reservoir::measure},
    settings::Measure,
};

use crate::support::{assert_refused, result, settings};

/// The writer sees one character at a time, so agreeing with it rules out any look ahead.
#[test]
fn the_figure_is_that_of_reading_the_text_letter_by_letter() {
    let corpus = Corpus::sample();
    let outcome =
        measure(&settings("units=64&measure=retrieval&test-chars=4000"), &corpus).unwrap();
    let [ridge, ours] =
        ["ridge_test_bpc", "retrieval_test_bpc"].map(|name| outcome.report.number(name).unwrap());
    assert!(ours < ridge - 1.0, "{ours} and {ridge}");

    let model = outcome.outcome.model(Measure::Retrieval).unwrap();
    let test = spell(corpus.splits([0, 0, 4000]).test);
    let score = block_on(model.score(
        "test",
        test.as_bytes(),
        Context::new(&Unattended, &Threads::default()),
    ));
    assert_eq!(score.unwrap().bpc, ours);
    let read = model.write(&test, &Default::default()).unwrap().prompt_bpc.unwrap();
    assert!((read - ours).abs() < 0.01, "{read} and {ours}");
}

#[test]
fn it_does_not_depend_on_the_threads_and_keeps_to_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let run = "reservoir --units 32 --measure retrieval --train-chars 20000";
    let metrics =
        |threads| result(folder.path(), &format!("{run} --threads {threads}"))["metrics"].clone();
    assert_eq!(metrics(1), metrics(3));
    assert_refused(folder.path(), &format!("{run} --memory 5"), &["needs 8 MB", "train-chars"]);
}
