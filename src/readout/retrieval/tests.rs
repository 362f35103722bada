//! The index's counts against plain distances, and the mixer's probabilities.

use super::{states::Shells, *};
use crate::{Unattended, control::at_once, math::random::Stream};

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
    let index = at_once(Index::new(states, &Unattended)).unwrap();
    let found = index.search(&asked, 1, &Unattended, |place, shells| (place, *shells));
    let found = at_once(found).unwrap();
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
