//! The reservoir's weights, and the cut of a tape into segments.

use faer::Mat;
use proptest::prelude::*;

use super::*;
use crate::{
    io::Matrix,
    phi::Partition,
    settings::{NetworkSettings, ReservoirSettings},
    testing::{seeded, settings},
};

pub(crate) fn weights_of(settings: &NetworkSettings, input: InputKind) -> Weights {
    let recurrence = Recurrence::new(&Graph::new(settings, None).unwrap(), settings).unwrap();
    Weights::around(recurrence, settings, input)
}

fn weights(changes: &str) -> Weights {
    weights_of(&NetworkSettings::of(&settings::<ReservoirSettings>(changes)), InputKind::Symbol)
}

pub(crate) fn recurrent_matrix(recurrence: &Recurrence) -> Mat<f64> {
    let mut matrix = Mat::zeros(recurrence.units(), recurrence.units());
    recurrence.for_each_term(|unit, source, weight| matrix[(unit, source)] += f64::from(weight));
    matrix
}

#[test]
fn the_radius_is_exact() {
    let radius = |changes: &str| {
        let recurrence = weights(changes).recurrence;
        let eigenvalues = recurrent_matrix(&recurrence).eigenvalues().unwrap();
        (
            eigenvalues.iter().map(|value| value.re.hypot(value.im)).fold(0.0, f64::max),
            recurrence.radius,
        )
    };
    for seed in 0..6 {
        for (changes, expected) in [
            ("units=7", 0.95),
            ("units=49", 0.95),
            ("units=300&rho=1.3", 1.3),
            ("units=120&fan-in=2", 0.95),
            ("units=12&fan-in=1", 0.95),
            ("units=90&topology=ring", 0.95),
            ("units=90&topology=ring&fan-in=1", 0.95),
            ("units=90&topology=ring&fan-in=2", 0.95),
            ("units=150&topology=small-world&blocks=2", 0.95),
            ("units=150&topology=modular", 0.95),
            ("units=200&blocks=2&variant=mean-field", 0.95),
            ("units=192&blocks=64&variant=mean-field", 0.95),
            ("units=128&blocks=16&variant=heterogeneous", 1.128),
        ] {
            let (dense, reported) = radius(&format!("seed={seed}&{changes}"));
            assert!((dense - expected).abs() < 2e-5, "{changes}, seed {seed}: {dense}");
            assert!((reported - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn a_change_of_one_part_leaves_the_others_as_they_were() {
    let (plain, both) = (weights(""), weights("attention-gain=1&quadratic-gain=1"));
    assert_eq!(Weights { attention: None, quadratic: None, ..both.clone() }, plain);
    let blocks = weights("attention-gain=1&quadratic-gain=1&blocks=16");
    assert!(blocks.recurrence != both.recurrence);
    blocks.recurrence.for_each_term(|unit, source, _| assert_eq!(unit / 16, source / 16));
    assert_eq!(Weights { recurrence: both.recurrence.clone(), ..blocks }, both);
}

/// The sums are those of the first release's weights.
#[test]
fn released_seeds_keep_their_weights() {
    for (changes, expected) in [
        ("seed=0", -1.321959),
        ("seed=7&units=1024", -73.931959),
        ("seed=3&units=60&fan-in=1", 54.859727),
        ("seed=4&units=128&blocks=4&variant=heterogeneous", -6.448886),
        ("seed=5&units=96&blocks=2&variant=mean-field&rho=1.2", -11.619997),
    ] {
        let wires = weights(changes).recurrence.wires;
        let sum: f64 = wires
            .entries()
            .map(|(unit, source, weight)| f64::from(weight) * ((unit * 7 + source * 3) % 11) as f64)
            .sum();
        assert!((sum - expected).abs() < 1e-5, "{changes}: {sum}");
    }
}

#[test]
fn each_topology_has_its_share_of_far_wires() {
    let far_share = |changes: &str, is_far: fn(usize, usize) -> bool| {
        let wires = weights(&format!("units=400&{changes}")).recurrence.wires;
        assert!(
            wires
                .rows()
                .all(|(sources, _)| std::collections::BTreeSet::from_iter(sources).len() == 10)
        );
        wires.entries().filter(|&(unit, source, _)| is_far(unit, source)).count() as f64 / 4000.0
    };
    let off_ring = |a: usize, b: usize| a == b || (6..395).contains(&a.abs_diff(b));
    assert_eq!(far_share("topology=ring", off_ring), 0.0);
    assert!((far_share("topology=small-world&rewiring=0.2", off_ring) - 0.2).abs() < 0.02);
    assert!((far_share("topology=modular&modules=5", |a, b| a / 80 != b / 80) - 0.1).abs() < 0.02);
    assert!(far_share("topology=random", off_ring) > 0.95);
}

#[test]
fn the_weakest_cut_finds_two_communities_however_they_are_numbered() {
    let side = |unit: usize| unit * unit % 7 < 2;
    let sides = Vec::from_iter((0..300).map(side));
    let members = |wanted: bool| (0..300).filter(move |&unit| side(unit) == wanted).take(100);
    let units = Vec::from_iter(
        (0..300).filter(|unit| members(true).chain(members(false)).any(|kept| kept == *unit)),
    );
    let mut stream = crate::math::random::Stream::new(0, "test");
    let array = ndarray::Array2::from_shape_fn((200, 200), |(a, b)| {
        let chance = if sides[units[a]] == sides[units[b]] { 0.1 } else { 0.005 };
        f64::from(stream.unit() < chance) * stream.symmetric()
    });
    let network = NetworkSettings { units: 200, ..Default::default() };
    let graph = Graph::new(&network, Some(&Matrix::from_array(&array).unwrap())).unwrap();
    let found = cuts(&Recurrence::new(&graph, &network).unwrap(), false);
    assert_eq!(
        found.last().unwrap().partition,
        Partition::by_label(units.iter().map(|&unit| sides[unit]))
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn segments_cover_their_range_once(length in 1..90_000_usize, start in 0..50_usize, groups in 1..4_usize) {
        let text: Vec<u8> = (0..start + length).map(|i| (i % 251) as u8).collect();
        let mut read = Vec::new();
        for segments in Segmentation::new(&text[..], start..text.len(), 200).batches(groups) {
            for (group, lane) in (0..segments.groups() * 16).map(|i| (i / 16, i % 16)) {
                let counted = (0..segments.length()).filter(|&step| segments.mask(group, step).0[lane] == 1.0);
                read.extend(counted.map(|step| segments.symbols_at(group, step as isize)[lane]));
            }
        }
        prop_assert!(read == text[start..]);
    }

    /// Each row holds its own number, from 1.
    #[test]
    fn a_signals_segments_see_only_their_own_trial(
        lengths in prop::collection::vec(1..700_usize, 1..30), washout in 0..40_usize, ahead in 0..9_usize, groups in 1..3_usize,
    ) {
        let ends = Vec::from_iter(lengths.iter().scan(0, |end, length| { *end += length; Some(*end) }));
        let trials = Vec::from_iter(ends.iter().zip(&lengths).map(|(end, length)| end - length..*end));
        let rows = ends[ends.len() - 1];
        let signal = Signal { values: (1..=rows).map(|row| row as f32).collect(), width: 1, trials, washout };
        let mut read = Vec::new();
        for segments in Segmentation::new(Tape::Signal { signal: &signal, ahead }, 0..rows, 50).batches(groups) {
            for (group, step) in (0..segments.groups()).flat_map(|group| (0..segments.length()).map(move |step| (group, step))) {
                let seen = [-50, 0, ahead as isize].map(|offset| segments.numbers_at(group, step as isize + offset, 0));
                for lane in 0..segments.filled(group, step) {
                    let row = segments.position(group, lane, step);
                    let trial = &signal.trials[ends.partition_point(|&end| end <= row)];
                    let before = if row >= trial.start + 50 { row - 49 } else { 0 };
                    prop_assert_eq!(seen.map(|lanes| lanes.0[lane] as usize), [before, row + 1, row + 1 + ahead]);
                    read.push(row);
                }
            }
        }
        read.sort_unstable();
        prop_assert!(read.into_iter().eq(signal.trials.iter().flat_map(|trial| trial.start + washout..trial.end.saturating_sub(ahead))));
    }
}
