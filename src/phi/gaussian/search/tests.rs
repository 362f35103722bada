//! The fast searches against trying each cut.

use proptest::prelude::*;

use super::*;
use crate::{
    Unattended,
    control::at_once,
    phi::Dynamics,
    settings::PhiMeasure::{self, *},
    testing::{dynamics, labels, planted, seeded},
};

#[test]
fn queyranne_mostly_finds_the_least_cut_where_none_is_planted() {
    let systems = (0..50).map(|seed| dynamics(&planted(&[true; 9], 1.0, 0.3, seed), 1));
    let systems = Vec::from_iter(systems);
    let hits = [false, true].map(|normalized| {
        PhiMeasure::ALL.map(|measure| {
            let is_found = |&dynamics: &&Dynamics| {
                let search = Search { dynamics, measure, normalized };
                at_once(search.queyranne(&Unattended)).unwrap().partition
                    == search.run().unwrap().partition
            };
            systems.iter().filter(is_found).count()
        })
    });
    println!("of 50, raw and normalized: {hits:?}");
    assert!(
        hits[0].iter().all(|&hits| hits >= 40) && hits[1].iter().all(|&hits| hits >= 25),
        "{hits:?}"
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_fast_searches_agree_with_trying_each_cut(labels in labels(2..10), bridge in 0.1..1.0, seed: u32, normalized: bool) {
        let lagged = planted(&labels, bridge, 0.2, seed).lagged_at_order(1, 1 + seed as usize % 3);
        let dynamics = &Dynamics::new(&lagged).unwrap();
        for measure in [WholeMinusSum, StochasticInteraction, MutualInformation] {
            let search = Search { dynamics, measure, normalized };
            let plain = at_once(search.between_groups(1, &Unattended)).unwrap().partition;
            prop_assert_eq!(&search.run().unwrap().partition, &plain);
            let found = at_once(search.queyranne(&Unattended)).unwrap();
            prop_assert!(!found.is_exact || found.partition == plain);
        }
    }
}
