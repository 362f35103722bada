//! What the registry promises of every experiment: it tells of its progress, and can be stopped.

use std::cell::{Cell, RefCell};

use futures::executor::block_on;
use phiscope::{
    Control, Error, Result, Unattended,
    experiment::{Context, Runnable, Threads, find, registry},
    io::InMemory,
    settings::{AgentSettings, Cell as Kind, Link, Table},
};

use crate::{
    data::{csv, rows},
    support::settings,
    testing::planted,
};

/// Hears every share, and stops the run at the first check after the one that it is told to.
#[derive(Default)]
struct Listener {
    heard: RefCell<Vec<(String, f64)>>,
    stops_after: Option<f64>,
    has_stopped: Cell<bool>,
}

impl Control for Listener {
    fn check(&self) -> Result<()> {
        if self.has_stopped.get() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn progress(&self, stage: &str, share: f64) {
        self.heard.borrow_mut().push((stage.into(), share));
        self.has_stopped.update(|has| has || self.stops_after.is_some_and(|limit| share > limit));
    }
}

fn run(link: &str, input: Option<&[u8]>, control: &dyn Control) -> Result<()> {
    let (link, host) = (Link::parse(link), Threads::default());
    block_on(find::<Runnable>(&link.command)?.run(
        &link,
        &InMemory(&Vec::from_iter(link.get("data").zip(input))),
        Context::new(control, &host),
    ))
    .map(drop)
}

/// Each would take minutes or hours, so a run that ignores its control shows.
#[test]
fn a_long_run_of_each_experiment_tells_how_far_it_is_and_stops() {
    let wide = csv("", &rows(&planted(&[true; 96], 1.0, 0.1, 0), 3000, 0), |_| String::new());
    let crowd = format!("#group?data={}", ["simulated-eeg"; 1000].join("%0A"));
    let runs = [
        ("#reservoir?units=1024&backend=cpu&measure=logistic&epochs=1000&patience=1000", None),
        ("#forecast?units=2048&steps=1000000", None),
        ("#phi?data=wide&lags=64", Some(wide.as_bytes())),
        (&crowd, None),
        ("#atoms?data=wide", Some(wide.as_bytes())),
        ("#agent?episodes=100000&seeds=4", None),
        ("#adapt?updates=1000000", None),
        (
            "#iit?gates=A=B^P;B=C;C=D;D=E;E=F;F=G;G=H;H=I;I=J;J=K;K=L;L=M;M=N;N=O;O=P;P=A&noise=0.1&state=all",
            None,
        ),
        ("#ngram?order=12", None),
        ("#transformer?steps=1000000&patience=1000", None),
        ("#scoreboard?units=4096", None),
        ("#proxies?systems=10000", None),
        ("#calibrate?networks=10000", None),
        ("#speed?units=512&train-chars=20000000", None),
    ];
    let names = registry::<Runnable>().into_iter().map(|experiment| experiment.description.name);
    assert!(
        names.eq(runs.map(|(link, _)| Link::parse(link).command)),
        "an experiment has no run here"
    );
    for (link, input) in runs {
        let listener = Listener { stops_after: Some(0.0), ..Default::default() };
        assert_eq!(run(link, input, &listener), Err(Error::Cancelled), "{link}");
        assert!(
            listener.heard.take().iter().all(|(_, share)| (0.0..=1.0).contains(share)),
            "{link}"
        );
    }
}

/// The time left is reckoned from the share, so the share must be that of the work.
#[test]
fn a_transformers_progress_counts_its_validations() {
    let listener = Listener::default();
    let link = "#transformer?width=4&context=8&batch=1&steps=20&validate-every=10&valid-chars=2400&test-chars=0";
    run(link, None, &listener).unwrap();
    let heard = listener.heard.take().into_iter().filter(|(stage, _)| stage == "training");
    let shares = Vec::from_iter(heard.map(|(_, share)| share));
    assert!(shares.len() == 20 && shares.is_sorted(), "{shares:?}");
    // A validation reads a hundred steps' worth of text.
    assert!(shares[9] < 0.1 && shares[10] == 0.5 && shares[19] < 0.6, "{shares:?}");
}

#[test]
fn every_cell_can_be_chosen_and_all_keeps_its_four() {
    let table = AgentSettings::table();
    let phiscope::settings::Kind::OneOf { options, .. } =
        &table.iter().find(|row| row.name == "cell").unwrap().kind
    else {
        panic!("it is a choice")
    };
    let alone = options.iter().filter(|option| option.name != "all");
    let alone = alone.flat_map(|option| {
        settings::<AgentSettings>(&format!("cell={}", option.name)).cells().to_vec()
    });
    assert_eq!(Vec::from_iter(alone), Kind::ALL);
    assert_eq!(
        settings::<AgentSettings>("cell=all").cells(),
        [Kind::Riiu, Kind::RiiuNoMeta, Kind::Gru, Kind::Mlp]
    );
    assert_eq!(settings::<AgentSettings>("cell=lstm, GRU,gru").cells(), [Kind::Gru, Kind::Lstm]);
    run("#agent?cell=all,elman,lstm&episodes=1", None, &Unattended).unwrap();
}
