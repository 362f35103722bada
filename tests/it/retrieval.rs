//! Reservoir plus retrieval: its counts against plain distances, and its figure against its own
//! probabilities.

use futures::executor::block_on;
use phiscope::{
    corpus::{Corpus, spell},
    experiment::{Model, Threads, reservoir::measure},
    math::random::Stream,
    readout::retrieval::{Evidence, Index, Key, Mixer, Shells, States},
    reservoir::never_pause,
    settings::Measure,
};

use crate::support::{assert_refused, result, settings};

/// Keys at every scale of distance from one of a few centres, as a reservoir's are.
fn keys(count: usize, stream: &mut Stream) -> Vec<Key> {
    let mut key = || {
        let (centre, scale) = (stream.below(4) as usize, 0.5_f64.powi(2 + stream.below(7) as i32));
        std::array::from_fn(|i| (f64::from(i == centre) * 9.0 + scale * stream.symmetric()) as f32)
    };
    (0..count).map(|_| key()).collect()
}

#[test]
fn shells_hold_each_state_once_in_the_order_of_plain_distances() {
    // So few that every list is probed.
    let mut stream = Stream::new(0, "test");
    let (stored, asked) = (keys(27, &mut stream), keys(50, &mut stream));
    let states = States { keys: stored.clone(), next: (0..27).collect(), chances: vec![] };
    let index = block_on(Index::new(states, &never_pause)).unwrap();
    let found = index.search(&asked, 1, &never_pause, |place, shells| (place, *shells));
    let found = block_on(found).unwrap();
    assert_eq!(found.len(), asked.len());
    for (place, shells) in found {
        assert_eq!(shells, index.around(&asked[place]));
        assert_eq!(shells.as_flattened().iter().sum::<u32>(), 27);
        let scaled = (0..27).filter_map(|state| {
            let shell = shells.iter().position(|counts| counts[state] == 1).unwrap();
            let squares =
                stored[state].iter().zip(asked[place]).map(|(a, b)| f64::from(a - b).powi(2));
            (shell < shells.len() - 1).then(|| squares.sum::<f64>() * 2_f64.powi(shell as i32))
        });
        let [least, most] = [f64::min, f64::max].map(|pick| scaled.clone().reduce(pick).unwrap());
        assert!(most < 2.02 * least, "{least} to {most}");
    }
}

#[test]
fn fitted_probabilities_sum_to_one() {
    let mut stream = Stream::new(1, "test");
    let mut shells = || -> Shells {
        std::array::from_fn(|shell| {
            [0; 27].map(|_| stream.below(3000).saturating_sub(2900) >> (shell / 2))
        })
    };
    let sample = Vec::from_iter((0..200).map(|i| Evidence::new(&shells(), i % 27, 1.0 / 27.0)));
    let (mixer, counts) = (Mixer::fit(&sample), shells());
    let total: f64 =
        (0..27).map(|symbol| mixer.probability(&Evidence::new(&counts, symbol, 1.0 / 27.0))).sum();
    assert!((total - 1.0).abs() < 1e-5, "{total}");
}

/// The writer sees one character at a time, so agreeing with it rules out any look ahead.
#[test]
fn the_figure_is_that_of_reading_the_text_letter_by_letter() {
    let corpus = Corpus::sample();
    let outcome =
        measure(&settings("units=64&measure=retrieval&test-chars=4000"), &corpus).unwrap();
    let [ridge, ours] =
        ["ridge_test_bpc", "retrieval_test_bpc"].map(|name| outcome.report.number(name).unwrap());
    assert!(ours < ridge - 1.0, "{ours} and {ridge}");

    let retriever = outcome.findings.retrieval.clone().unwrap().unwrap().retriever;
    let model = Model::Retrieval(outcome.findings.predictor(Measure::Ridge).unwrap(), retriever);
    let test = corpus.splits([0, 0, 4000]).test;
    assert_eq!(block_on(model.bpc(&Threads::default(), test)), Ok(ours));
    let read = model.write(&spell(test), &Default::default()).prompt_bpc.unwrap();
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
