//! The agent experiment: what it finds, how it is replayed, and what it makes of bad input.

use std::path::Path;

use futures::executor::block_on;
use phiscope::{
    Unattended,
    agent::{Change, Episode, RepairStatus, Run, Trainer},
    experiment::{
        self, Report,
        agent::{self, Agent, Findings, Race},
    },
    math::random::Stream,
    settings::{Actuator, AgentSettings, Cell, Settings},
};
use serde_json::json;

use crate::support::{assert_refused, phiscope, result, settings};

/// The same experiment on a network that trains in a few milliseconds.
const TINY: &str = "layers=2&hidden=6&meta=3&window=12&rank=2&episodes=12&damage-at=4";

fn report(changes: &str) -> Report {
    experiment::run::<Agent>(&settings(changes), &(), &Unattended).unwrap().report
}

fn train(settings: &AgentSettings, cell: Cell, seed: u32) -> Run {
    block_on(agent::train(settings, cell, seed, &Unattended)).unwrap()
}

fn numbers(report: &Report, series: &str) -> Vec<f64> {
    serde_json::from_value(report.series[series].clone()).unwrap()
}

fn has_note(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.text.contains(words))
}

#[test]
fn the_riiu_learns_falls_and_recovers_on_at_least_16_of_20_seeds() {
    let report = report("seeds=20");
    let [before, after] =
        ["before", "after"].map(|when| numbers(&report, &format!("seed_return_{when}_damage")));
    let recovered = |seed: usize| report.series["seed_repair_status"][seed] == "recovered";
    let count = (0..20).filter(|&s| before[s] >= 0.8 && after[s] < 0.4 && recovered(s)).count();
    assert!(count >= 16, "{count}");
    let outcomes = ["recovered", "not_recovered", "undefined"];
    let counted = outcomes.iter().filter_map(|outcome| report.number(&format!("seeds_{outcome}")));
    assert_eq!(counted.sum::<f64>(), 20.0);
}

#[test]
fn the_literal_world_is_not_recovered_and_says_why() {
    let run = result(Path::new("."), "agent --preset literal --episodes 70");
    let metrics = &run["metrics"];
    assert_eq!(metrics.get("repair_episodes"), Some(&json!(null)));
    assert_eq!(metrics["repair_status"], "not recovered");
    assert!((metrics["return_final"].as_f64().unwrap() + 0.2).abs() < 1e-9);
    let shown = phiscope(Path::new("."), "agent --preset literal --episodes 60").stdout;
    assert!(
        shown.contains("not recovered: without \"right\" no route leads to the goal"),
        "{shown}"
    );
}

#[test]
fn by_the_papers_clock_nothing_has_been_learned_yet() {
    let settings = settings("world=corner&damage-clock=step&episodes=10");
    let repair = train(&settings, Cell::Riiu, 1).repairs().remove(0);
    assert_eq!((repair.damage.steps, repair.status), (50, RepairStatus::Undefined));
    assert!(repair.reason.unwrap().contains("had not learned"));
}

#[test]
fn a_window_of_8_gives_auto_phi_0_and_says_why() {
    let short = report("window=8&episodes=10");
    assert_eq!(numbers(&short, "auto_phi"), [0.0; 10]);
    assert!(has_note(&short, "a window of 8 steps spans at most 7"));
    let long = report("window=32&episodes=10");
    assert_eq!(
        long.number("auto_phi_peak"),
        numbers(&long, "auto_phi").into_iter().reduce(f64::max)
    );
    assert!(long.number("auto_phi_mean").unwrap() > 0.0 && !has_note(&long, "by construction"));
}

#[test]
fn the_baselines_are_within_5_percent_of_the_riius_size() {
    for changes in ["", "layers=1", "layers=7&hidden=50&meta=9", "hidden=24&meta=40"] {
        let size =
            |cell| Trainer::new(&settings(changes), cell, 0).unwrap().run().parameters as f64;
        for cell in [Cell::Gru, Cell::Mlp] {
            assert!((size(cell) / size(Cell::Riiu) - 1.0).abs() < 0.05, "{cell}, {changes}");
        }
    }
}

/// A finished run of ten steps an episode, in which "right" breaks between the two lists.
fn recorded(before: &[f64], after: &[f64]) -> Run {
    let episode = |(count, &mean_return): (u32, _)| Episode {
        mean_return,
        phi: None,
        entropy: 1.0,
        steps: 10 * count,
    };
    let (episodes, actuator) = (before.len() as u32, Actuator::Right);
    Run {
        episodes: (1..).zip(before.iter().chain(after)).map(episode).collect(),
        changes: vec![Change {
            breaks: true,
            actuator,
            episodes,
            steps: 10 * episodes,
            route: Some(7),
            missed: vec![],
        }],
        finished: true,
        ..Run::new(Cell::Mlp, 0, 1)
    }
}

#[test]
fn latency_is_read_as_defined_and_a_failure_is_never_dropped() {
    // Only the last ten count, so the line is 0.81. The first five to average that end at the ninth.
    let learned = [&[0.0; 5][..], &[0.9; 10]].concat();
    let slow = recorded(&learned, &[0.0, 0.9, 0.0, 0.3, 0.6, 0.9, 0.9, 0.9, 0.9, 0.0]);
    let repair = slow.repairs().remove(0);
    assert_eq!((repair.episodes.number(), repair.steps.number()), (Some(9.0), Some(90.0)));
    assert!((repair.after.unwrap() - 0.36).abs() < 1e-12);

    let (never, unlearned) = (recorded(&learned, &[0.8; 30]), recorded(&[0.79; 10], &[0.9; 10]));
    let tally = |runs: &[&Run]| {
        let runs: Vec<Run> = runs.iter().copied().cloned().collect();
        let tally = Findings::new(&settings("cell=mlp"), runs).tallies.remove(0);
        (
            tally.episodes.number(),
            tally.status,
            [tally.recovered, tally.not_recovered, tally.undefined],
        )
    };
    assert_eq!(tally(&[&unlearned]), (None, RepairStatus::Undefined, [0, 0, 1]));
    assert_eq!(tally(&[&slow, &never, &never]), (None, RepairStatus::NotRecovered, [1, 2, 0]));
    assert_eq!(
        tally(&[&slow, &slow, &never, &unlearned]),
        (Some(9.0), RepairStatus::Recovered, [2, 1, 1])
    );
}

#[test]
fn what_a_hand_or_a_second_damage_did_is_not_the_agents() {
    let with_change = |after: &[f64], breaks, actuator, episodes| {
        let mut run = recorded(&[0.9; 10], after);
        run.changes.push(Change {
            breaks,
            actuator,
            episodes,
            steps: 10 * episodes,
            ..run.changes[0].clone()
        });
        run.repairs()
    };
    let back_at_8 = [&[0.0; 3][..], &[0.9; 12]].concat();
    let by_hand = with_change(&back_at_8, false, Actuator::Right, 13).remove(0);
    assert_eq!(
        (by_hand.status, by_hand.episodes.value.range()),
        (RepairStatus::RepairedByHand, Some([3.0, f64::INFINITY]))
    );
    let before_the_hand = with_change(&back_at_8, false, Actuator::Right, 20).remove(0);
    assert_eq!(
        (before_the_hand.status, before_the_hand.episodes.number()),
        (RepairStatus::Recovered, Some(8.0))
    );

    let twice = with_change(&[0.0; 15], true, Actuator::Up, 16);
    assert_eq!(
        [twice[0].status, twice[1].status],
        [RepairStatus::Interrupted, RepairStatus::Undefined]
    );
    assert!(twice[1].reason.as_ref().unwrap().contains("had not got over the damage to \"right\""));
}

#[test]
fn the_link_replays_whatever_was_broken_and_repaired_in_a_race() {
    for seed in 0..12 {
        let clock = ["episode", "step&damage-at=30"][seed as usize % 2];
        let changes =
            format!("{TINY}&cell=all&learning-rate=0.03&seed={seed}&damage-clock={clock}");
        let (mut race, mut user) =
            (Race::new(&settings(&changes)).unwrap(), Stream::new(seed, "user"));
        while race.now().is_some() {
            while user.below(12) == 0 {
                race.intervene(Actuator::ALL[user.below(4) as usize], user.below(4) == 0).unwrap();
            }
            race.step();
        }
        let (replayed, problems) = AgentSettings::from_link(&race.settings().link());
        assert_eq!(problems, [""; 0]);
        for run in race.runs() {
            assert!(!run.changes.is_empty());
            assert_eq!(run, train(&replayed, run.cell, seed));
        }
    }
}

#[test]
fn threads_change_nothing_and_seeds_do() {
    let run = |flags: &str| {
        let all = format!("run #agent?{TINY}&cell=all&seeds=6 {flags}");
        result(Path::new("."), &all)["series"].take()
    };
    assert_eq!(run("--threads 1"), run("--threads 3"));
    assert_ne!(run("")["riiu_return"], run("--seed 6")["riiu_return"]);
}

#[test]
fn every_setting_of_the_network_and_its_training_takes_effect() {
    let course =
        |change: &str| train(&settings(&format!("{TINY}&{change}")), Cell::Riiu, 0).episodes;
    let changes = "layers=3 hidden=7 meta=2 window=11 rank=3 top-k=2 phi-bonus=1 entropy=0 \
                   learning-rate=0.001 discount=0.5 damage=down damage=none damage-at=5 \
                   damage-clock=step events=break-up-1.3 world=corner";
    for change in changes.split_whitespace() {
        assert_ne!(course(change), course(""), "{change}");
    }
}

#[test]
fn a_learning_rate_of_10_is_reported_with_the_curve_so_far() {
    let report = report("cell=all&learning-rate=10&episodes=30");
    let step = report.number("riiu_diverged_at_step").unwrap();
    assert!(has_note(&report, &format!("RIIU diverged at step {step}")));
    assert!((1..30).contains(&numbers(&report, "riiu_return").len()));
    assert_eq!(report.metrics["riiu_repair_status"], "undefined");
    // Its tanh keeps a GRU's numbers finite, so it can only stop exploring.
    assert!(has_note(&report, "GRU collapsed"));
}

#[test]
fn settings_at_their_limits_give_figures_or_a_reason() {
    let limits = "layers=1&hidden=1&meta=1 window=2&rank=0 window=4096 rank=384 top-k=0 top-k=256 \
                  learning-rate=0 learning-rate=1000 phi-bonus=1e6 entropy=1000 discount=0 \
                  episodes=1 damage-at=0 damage-at=2000000 seed=4294967295&seeds=2 layers=16 \
                  events=break-up-0,break-down-0,break-left-0,repair-up-4294967295.4294967295";
    for changes in limits.split_whitespace() {
        let report = report(&format!("{TINY}&cell=all&{changes}"));
        for cell in ["riiu", "riiu_no_meta", "gru", "mlp"] {
            let returns = numbers(&report, &format!("{cell}_return"));
            assert!(returns.iter().all(|r| (-0.201..0.941).contains(r)), "{changes}");
            assert!(report.metrics[&format!("{cell}_repair_reason")].is_string(), "{changes}");
        }
        assert!(numbers(&report, "riiu_auto_phi").iter().all(|phi| (0.0..=1.0).contains(phi)));
    }
}

#[test]
fn settings_past_their_limits_are_refused_by_name() {
    let crowd = format!("--events {}", vec!["break-up-1"; 1001].join(","));
    for (flags, words) in [
        ("--hidden 2000000", &["hidden", "2000000", "256"][..]),
        ("--window 1", &["window", "2 to 4,096"]),
        ("--episodes 0", &["episodes", "1 to 100,000"]),
        ("--learning-rate NaN", &["learning-rate", "NaN"]),
        ("--cell rnn", &["cell", "rnn", "riiu-no-meta"]),
        ("--events break-sideways-3", &["events", "break-sideways-3", "break-down-70"]),
        (&crowd, &["events", "1,000", "1,001"]),
        ("--episodes 100000 --seeds 1000", &["seeds", "at most 20"]),
    ] {
        assert_refused(Path::new("."), &format!("agent {flags}"), words);
    }
}
