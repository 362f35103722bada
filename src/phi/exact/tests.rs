//! The fast searches against plain listings, and what must hold of any network.

use super::{
    distinctions::purviews,
    listing::{splits, weakest},
    masks::{size, subsets},
    repertoires::Repertoires,
    *,
};
use crate::{Unattended, control::at_once, math::random::Stream};

/// A noisy ring with random weights, random gates, or a random table, in a state that it can reach.
fn draw(units: usize, seed: u32) -> (Network, usize) {
    let mut stream = Stream::new(seed, "test");
    let network = match seed % 3 {
        0 => {
            let weight = |(from, to)| {
                0.2 * stream.normal() + if (from + 1) % units == to { 0.6 } else { 0.1 }
            };
            Network::from_weights(
                &ndarray::Array2::from_shape_fn((units, units), weight),
                &vec![0.0; units],
                4.0,
            )
        }
        kind => {
            let chance =
                |_| if kind == 1 { f64::from(stream.below(2)) } else { stream.unit().powi(2) };
            Network::from_table(&ndarray::Array2::from_shape_fn((1 << units, units), chance))
        }
    };
    let network = network.unwrap();
    let reachable = network.reachable();
    assert!((0..1 << units).all(|state| network.can_reach(state) == reachable.contains(&state)));
    let state = reachable[stream.below(reachable.len() as u32) as usize];
    (network, state)
}

fn structure(network: &Network, state: usize) -> Structure {
    let whole = Candidate::new(network, (1 << network.units()) - 1, state).unwrap();
    at_once(unfold(&whole, &at_once(evaluate(&whole, &Unattended)).unwrap(), &Unattended)).unwrap()
}

#[test]
fn system_phi_is_that_of_listing_every_partition() {
    let mut integrated = 0;
    for seed in 0..360 {
        let (network, state) = draw(1 + seed as usize / 60, seed);
        let (fast, plain) = (
            network.system_phi(state).unwrap(),
            list_partitions(&Candidate::new(&network, (1 << network.units()) - 1, state).unwrap()),
        );
        assert!((fast - plain).abs() < 1e-10, "seed {seed}: {fast} and {plain}");
        integrated += usize::from(fast > 0.0);
    }
    assert!(integrated > 150, "{integrated}");
}

/// A purview's greatest φ over its most informative states, straight from the definition.
fn plain_phi(whole: &Candidate, mechanism: usize, purview: usize, side: Side) -> f64 {
    let averaged = |known: usize, state: usize, of: &dyn Fn(usize) -> f64| {
        let free = whole.all() & !known;
        subsets(free).map(|rest| of(state & known | rest)).sum::<f64>() / f64::from(1 << size(free))
    };
    // The chance that some of the mechanism, in a state, and some of the purview, in a state, go together.
    let chance = |part: usize, now: usize, own: usize, state: usize| match side {
        Side::Effect => bits(own)
            .map(|unit| averaged(part, now, &|all| whole.effects[unit][all][state >> unit & 1]))
            .product::<f64>(),
        Side::Cause => {
            bits(part).map(|unit| averaged(own, state, &|all| whole.causes[unit][all])).product()
        }
    };
    let uncut = |state| chance(mechanism, whole.state, purview, state);
    let informed = subsets(purview).filter(|&state| uncut(state) > 0.0).map(|state| {
        let (selectivity, usual) = match side {
            Side::Effect => (
                uncut(state),
                subsets(mechanism).map(|now| chance(mechanism, now, purview, state)).sum::<f64>()
                    / f64::from(1 << size(mechanism)),
            ),
            Side::Cause => {
                let total: f64 = subsets(purview).map(uncut).sum();
                (uncut(state) / total, total / f64::from(1 << size(purview)))
            }
        };
        (state, selectivity, selectivity * (uncut(state) / usual).log2())
    });
    let phi = |(state, selectivity, _): (usize, f64, f64)| {
        weakest(splits(mechanism).into_iter().flat_map(|parts| {
            let choices = parts.len() + 1;
            let assignments = if parts.len() == 1 { 1 } else { choices.pow(size(purview) as u32) };
            (0..assignments).map(move |number| {
                let mut given = vec![0; choices];
                bits(purview).zip(0..).for_each(|(unit, place)| {
                    given[number / choices.pow(place) % choices] |= 1 << unit
                });
                let pairs = [0].iter().chain(&parts).zip(given);
                let cut: f64 = pairs
                    .clone()
                    .map(|(&part, own)| chance(part, whole.state, own, state))
                    .product();
                let kept: usize = pairs.map(|(&part, own)| size(part) * size(own)).sum();
                (selectivity * (uncut(state) / cut).log2(), size(mechanism) * size(purview) - kept)
            })
        }))
    };
    greatest(informed.collect(), |own| own.2).into_iter().map(phi).fold(0.0, f64::max)
}

#[test]
fn purviews_are_those_of_listing_every_partition() {
    for seed in 0..48 {
        let (network, state) = draw(2 + seed as usize / 16, seed);
        let whole = Candidate::new(&network, (1 << network.units()) - 1, state).unwrap();
        let tables = Repertoires::new(&whole);
        for (mechanism, side) in
            (1..=whole.all()).flat_map(|mechanism| SIDES.map(|side| (mechanism, side)))
        {
            let plain = (1..=whole.all())
                .map(|purview| (purview, plain_phi(&whole, mechanism, purview, side)));
            let plain = greatest(plain.filter(|own| own.1 > 0.0).collect(), |own| own.1);
            let fast = purviews(&whole, &tables, mechanism, side);
            let agree = |a: (usize, f64), b: (usize, f64)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-10;
            let is_same = plain
                .iter()
                .all(|&own| fast.iter().any(|other| agree(own, (other.units, other.phi))))
                && fast
                    .iter()
                    .all(|other| plain.iter().any(|&own| agree(own, (other.units, other.phi))));
            assert!(is_same, "seed {seed}, {mechanism:b}, {side:?}: {fast:?} and {plain:?}");
        }
    }
}

#[test]
fn relations_are_those_of_listing_every_set_of_distinctions() {
    for seed in 0..30 {
        let (network, state) = draw(4, seed);
        let Structure { distinctions, relations, relations_phi, .. } = structure(&network, state);
        let states = |own: &Distinction| {
            own.purviews.map(|side| {
                bits(side.units)
                    .map(|unit| 1 << (2 * unit + (side.state >> unit & 1)))
                    .sum::<usize>()
            })
        };
        let phi = |set: usize| {
            let members =
                bits(set).map(|place| (distinctions[place].phi, states(&distinctions[place])));
            let shared = members.clone().fold(!0, |shared, (_, [a, b])| {
                shared & if size(set) == 1 { a & b } else { a | b }
            });
            size(shared) as f64
                * members
                    .map(|(phi, [a, b])| phi / size(a | b) as f64)
                    .fold(f64::INFINITY, f64::min)
        };
        let listed = Vec::from_iter((1..1 << distinctions.len()).map(phi).filter(|&phi| phi > 0.0));
        assert_eq!(relations, listed.len() as f64);
        assert!((relations_phi - listed.iter().sum::<f64>()).abs() < 1e-9);
    }
}

#[test]
fn relabelling_the_units_changes_nothing() {
    for seed in 0..150 {
        let (units, (network, state)) =
            (3 + seed as usize / 60, draw(3 + seed as usize / 60, seed));
        let order = crate::math::statistics::argsort(
            &crate::nn::check::random(units + seed as usize)[..units],
        );
        let old_state = |state: usize| bits(state).map(|unit| 1 << order[unit]).sum::<usize>();
        let chances = order.iter().map(|&unit| {
            (0..1 << units).map(|state| network.chances[unit][old_state(state)]).collect()
        });
        let relabelled = Network { chances: chances.collect() };
        let moved = (0..1 << units).find(|&moved| old_state(moved) == state).unwrap();
        let [before, after] = [(&network, state), (&relabelled, moved)].map(|(network, state)| {
            let own = structure(network, state);
            let found =
                at_once(complexes(network, (1 << units) - 1, state, &Unattended)).unwrap().found;
            let figures = [
                network.system_phi(state).unwrap(),
                own.phi(),
                own.distinctions.len() as f64,
                own.relations,
            ];
            Vec::from_iter(figures.into_iter().chain(found.iter().map(|complex| complex.1)))
        });
        let is_same = before.len() == after.len()
            && before.iter().zip(&after).all(|(a, b)| (a - b).abs() <= 1e-9 * (1.0 + a));
        assert!(is_same, "seed {seed}: {before:?} and {after:?}");
    }
}

#[test]
fn a_network_that_is_not_strongly_connected_has_no_system_phi() {
    for seed in 0..60 {
        let (units, (network, _)) = (2 + seed as usize / 10, draw(2 + seed as usize / 10, seed));
        // The first units no longer hear the others.
        let deaf = 1 + seed as usize % (units - 1);
        let heard = |unit: usize, state: u32| {
            if unit < deaf { state as usize % (1 << deaf) } else { state as usize }
        };
        let one_way =
            Network::from_fn(units, |unit, state| network.on(unit, heard(unit, state))).unwrap();
        assert!(
            one_way.reachable().iter().take(8).all(|&state| one_way.system_phi(state) == Ok(0.0))
        );
    }
}

#[test]
fn the_mean_of_many_joints_is_their_plain_mean() {
    let chances = |unit: usize, state: usize| {
        [0.0, 1.0].map(|value| (value - (((unit + 3) * state) as f64).sin().powi(2)).abs())
    };
    let mut plain = vec![0.0; 1 << 9];
    for state in 0..300 {
        let own = candidate::joint((0..9).map(|unit| chances(unit, state)));
        plain.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / 300.0);
    }
    crate::nn::check::assert_close(&candidate::mean_joint(9, 300, chances), &plain, 1e-15);
}
