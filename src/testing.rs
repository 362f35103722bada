//! What the crate's own tests share with those in `tests/it`. It uses only the public API.

use faer::Mat;
use phiscope::{
    math::random::Stream,
    ndarray::Array2,
    phi::{Autoregression, Dynamics},
    settings::{Link, Settings},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

/// The defaults, with changes written as a link's query.
#[track_caller]
pub(crate) fn settings<S: Settings>(changes: &str) -> S {
    let (settings, problems) = S::from_link(&Link::parse(&format!("#{}?{changes}", S::COMMAND)));
    assert_eq!(problems, [""; 0]);
    settings
}

/// The same cases on every run. With `FUZZ=N` there are N times as many, and N is their seed.
pub(crate) fn seeded(cases: u32) -> Config {
    let times: u32 = std::env::var("FUZZ").map_or(1, |times| times.parse().unwrap());
    let (cases, rng_seed) = (cases * times, RngSeed::Fixed(times.into()));
    Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

pub(crate) fn system(weights: Mat<f64>, mixing: Mat<f64>) -> Autoregression {
    let [weights, mixing] = [weights, mixing]
        .map(|matrix| Array2::from_shape_fn(matrix.shape(), |place| matrix[place]));
    Autoregression::new(&weights, &mixing).unwrap()
}

pub(crate) fn dynamics(system: &Autoregression, lag: usize) -> Dynamics {
    Dynamics::new(&system.lagged(lag)).unwrap()
}

/// Dense within each label's variables, and `bridge` times as strong between labels.
pub(crate) fn planted(labels: &[bool], bridge: f64, shared: f64, seed: u32) -> Autoregression {
    let [weights, mixing] = planted_matrices(labels, bridge, shared, seed);
    system(weights, mixing)
}

/// Its weights and its mixing.
pub(crate) fn planted_matrices(
    labels: &[bool],
    bridge: f64,
    shared: f64,
    seed: u32,
) -> [Mat<f64>; 2] {
    let (n, mut stream) = (labels.len(), Stream::new(seed, "planted"));
    let strength = |a: usize, b: usize| if labels[a] == labels[b] { 1.0 } else { bridge };
    let weights = Mat::from_fn(n, n, |a, b| {
        let draw = stream.symmetric();
        strength(a, b) * (draw + draw.signum())
    });
    let radius = weights.eigenvalues().unwrap().iter().map(|z| z.norm()).fold(0.0, f64::max);
    let mixing = Mat::from_fn(n, n, |a, b| f64::from(a == b) + shared * stream.symmetric());
    [weights * (0.8 / radius), mixing]
}

/// Which of two parts each variable is in.
pub(crate) fn labels(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Vec<bool>> {
    let has_two_parts = |labels: &Vec<bool>| labels.contains(&!labels[0]);
    prop::collection::vec(any::<bool>(), sizes).prop_filter("one part", has_two_parts)
}
