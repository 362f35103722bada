//! The reservoir's weights, and the cut of a text into segments.

use faer::Mat;
use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, settings};

pub(crate) fn recurrent_matrix(recurrence: &Recurrence) -> Mat<f64> {
    let mut matrix = Mat::zeros(recurrence.units(), recurrence.units());
    recurrence.for_each_term(|unit, source, weight| matrix[(unit, source)] += f64::from(weight));
    matrix
}

#[test]
fn the_radius_is_exact() {
    let radius = |changes: &str| {
        let recurrence = Recurrence::new(&settings(changes)).unwrap();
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
            ("units=200&blocks=2&variant=mean-field", 0.95),
            ("units=192&blocks=64&variant=mean-field", 0.95),
            ("units=128&blocks=16&variant=heterogeneous", 1.128),
        ] {
            let (dense, reported) = radius(&format!("seed={seed}&{changes}"));
            assert!((dense - expected).abs() < 1e-6, "{changes}, seed {seed}: {dense}");
            assert!((reported - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn a_change_of_one_part_leaves_the_others_as_they_were() {
    let weights = |changes: &str| Weights::new(&settings(changes)).unwrap();
    let (plain, both) = (weights(""), weights("attention-gain=1&quadratic-gain=1"));
    assert_eq!(Weights { attention: None, quadratic: None, ..both.clone() }, plain);
    let blocks = weights("attention-gain=1&quadratic-gain=1&blocks=16");
    assert!(blocks.recurrence != both.recurrence);
    blocks.recurrence.for_each_term(|unit, source, _| assert_eq!(unit / 16, source / 16));
    assert_eq!(Weights { recurrence: both.recurrence.clone(), ..blocks }, both);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn segments_cover_their_range_once(length in 1..90_000_usize, start in 0..50_usize, groups in 1..4_usize) {
        let text: Vec<u8> = (0..start + length).map(|i| (i % 251) as u8).collect();
        let mut read = Vec::new();
        for segments in Segmentation::new(&text, start..text.len(), 200).batches(groups) {
            for (group, lane) in (0..segments.groups() * 16).map(|i| (i / 16, i % 16)) {
                let counted = (0..segments.length()).filter(|&step| segments.mask(group, step).0[lane] == 1.0);
                read.extend(counted.map(|step| segments.symbols_at(group, step as isize)[lane]));
            }
        }
        prop_assert!(read == text[start..]);
    }
}
