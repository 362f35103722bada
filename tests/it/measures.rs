//! The measures of Φ and the search for a cut, on linear systems whose covariances are exact.

use faer::{Mat, mat};
use phiscope::{
    ndarray::array,
    phi::{
        Autoregression, Lagged, Partition,
        search::{Method, Search},
    },
    settings::PhiMeasure::{self, *},
};
use proptest::prelude::*;

use crate::testing::{dynamics, labels, planted, planted_matrices, seeded, system};

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-7, "{value} is not {expected}");
}

#[test]
fn shared_noise_alone_is_counted_once_twice_or_not_at_all() {
    let white = system(Mat::zeros(2, 2), mat![[1.0, 0.0], [0.6, 0.8]]);
    let phi = |measure| dynamics(&white, 1).phi(measure, &Partition::halves(2)).unwrap();
    let shared = -(1.0_f64 - 0.36).log2() / 2.0;
    for (measure, times) in PhiMeasure::ALL.into_iter().zip([0.0, 0.0, 0.0, 1.0, 2.0]) {
        assert_near(phi(measure), times * shared);
    }
}

#[test]
fn two_nodes_that_swap_their_states_lose_all_that_the_past_tells() {
    let swap = system(mat![[0.0, 0.7], [0.7, 0.0]], Mat::identity(2, 2));
    for measure in PhiMeasure::ALL {
        let phi = |lag| dynamics(&swap, lag).phi(measure, &Partition::halves(2)).unwrap();
        assert_near(phi(1), -(1.0 - 0.7_f64.powi(2)).log2());
        // After two steps each has its own state back.
        assert_near(phi(2), 0.0);
        assert_near(phi(3), -(1.0 - 0.7_f64.powi(6)).log2());
    }
}

/// The sum and the difference of the pair's nodes are independent autoregressions.
#[test]
fn the_pair_matches_its_scalar_formulas() {
    for (coupling, shared) in [(0.3, 0.3), (0.55, 0.0), (0.1, 0.9), (0.0, 0.8)] {
        let (poles, noises) = ([0.4 + coupling, 0.4 - coupling], [1.0 + shared, 1.0 - shared]);
        let variances: [f64; 2] = [0, 1].map(|m| noises[m] / (1.0 - poles[m] * poles[m]));
        let variance = (variances[0] + variances[1]) / 2.0;
        let own = (poles[0] * variances[0] + poles[1] * variances[1]) / 2.0 / variance;
        let residual = variance * (1.0 - own * own);
        let over_modes = |term: &dyn Fn(usize) -> f64| (term(0) + term(1)) / 2.0;
        let predictive = over_modes(&|m| (variances[m] / noises[m]).log2());
        let scan = |low: f64, value: &dyn Fn(f64) -> f64| {
            (0..40_000).map(|step| value(low + f64::from(step) * 1e-4)).fold(f64::MAX, f64::min)
        };
        let expected = [
            scan(-1.0, &|a| {
                over_modes(&|m| (1.0 + (poles[m] - a).powi(2) * variances[m] / noises[m]).log2())
            }),
            scan(0.0, &|beta| {
                predictive
                    - over_modes(&|m| {
                        let spread = 1.0 + beta * own * own * variances[m] / residual;
                        let miss = noises[m] + (poles[m] - own).powi(2) * variances[m];
                        spread.log2()
                            + beta * (variances[m] / spread - miss) / residual / 2_f64.ln()
                    })
            }),
            predictive + (1.0 - own * own).log2(),
            over_modes(&|m| (residual / noises[m]).log2()),
            over_modes(&|m| (variance * residual / (variances[m] * noises[m])).log2()),
        ];
        let system = dynamics(&Autoregression::pair(coupling, shared), 1);
        for (measure, expected) in PhiMeasure::ALL.into_iter().zip(expected) {
            assert_near(system.phi(measure, &Partition::halves(2)).unwrap(), expected);
        }
    }
}

#[test]
fn geometric_phi_of_a_one_way_link_is_its_granger_causality() {
    let system = system(mat![[0.0, 0.0], [0.9, 0.0]], Mat::identity(2, 2));
    let phi = dynamics(&system, 1).phi(Geometric, &Partition::halves(2)).unwrap();
    assert_near(phi, 1.81_f64.log2() / 2.0);
}

#[test]
fn twenty_variables_are_searched_exhaustively_and_twelve_by_an_iterative_measure() {
    for (n, measure) in [(20, StochasticInteraction), (12, Geometric), (12, MismatchedDecoding)] {
        let labels = Vec::from_iter((0..n).map(|v| v % 3 == 0));
        let dynamics = &dynamics(&planted(&labels, 0.05, 0.0, 1), 1);
        let found = Search { dynamics, measure, normalized: false }.run().unwrap();
        assert_eq!((found.method, found.is_exact), (Method::Exhaustive, true));
        assert_eq!(found.partition, Partition::by_label(&labels));
    }
}

#[test]
fn a_partition_of_the_wrong_size_is_an_error() {
    let pair = dynamics(&Autoregression::pair(0.3, 0.3), 1);
    for variables in [0, 1, 3] {
        let partition = Partition::halves(variables);
        for refusal in PhiMeasure::ALL.map(|measure| pair.phi(measure, &partition).unwrap_err()) {
            assert!(
                refusal.reason.contains(&format!("divides {variables} variables")),
                "{refusal}"
            );
        }
        assert!(pair.anatomy(&partition).is_err());
    }
}

#[test]
fn a_covariance_enters_and_leaves_as_an_array() {
    let joint = Autoregression::pair(0.3, 0.3).lagged(1).to_array();
    assert_eq!(Lagged::from_array(&joint).unwrap().to_array(), joint);
    for bad in [array![[1.0]], array![[1.0, 0.5], [0.0, 1.0]], array![[f64::NAN, 0.0], [0.0, 1.0]]]
    {
        assert!(Lagged::from_array(&bad).is_err(), "{bad}");
    }
    assert!(Autoregression::new(&array![[1.01]], &array![[1.0]]).is_err());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_measures_keep_their_order(
        parts in prop::collection::vec(0..3_u8, 2..9), seed: u32, shared in 0.0..0.9, lag in 1..4_usize,
    ) {
        let system = dynamics(&planted(&vec![true; parts.len()], 1.0, shared, seed), lag);
        let partition = Partition::by_label(parts);
        let [geometric, decoding, whole_minus_sum, interaction, mutual] =
            PhiMeasure::ALL.map(|measure| system.phi(measure, &partition).unwrap());
        let anatomy = system.anatomy(&partition).unwrap();
        for (less, more) in [
            (geometric, interaction), (decoding, interaction), (interaction, mutual),
            (geometric, anatomy.predictive), (decoding, anatomy.predictive),
            (whole_minus_sum, interaction), (0.0, anatomy.transfer),
        ] {
            prop_assert!(less <= more + 1e-7, "{less} > {more}");
        }
        assert_near(whole_minus_sum + anatomy.zero_lag, interaction);
    }

    #[test]
    fn mixing_within_the_parts_changes_no_measure(labels in labels(2..8), seed: u32) {
        let [weights, mixing] = planted_matrices(&labels, 0.7, 0.5, seed);
        let within = &planted_matrices(&labels, 0.0, 0.0, seed ^ 1)[0] + Mat::<f64>::identity(labels.len(), labels.len());
        let inverse = faer::linalg::solvers::DenseSolveCore::inverse(&within.partial_piv_lu());
        let mixed = system(&within * &weights * inverse, &within * &mixing);
        let system = system(weights, mixing);
        for measure in PhiMeasure::ALL {
            let phi = |system| dynamics(system, 1).phi(measure, &Partition::by_label(&labels)).unwrap();
            assert_near(phi(&mixed), phi(&system));
        }
    }

    #[test]
    fn a_planted_cut_is_found(labels in labels(3..9), seed: u32, normalized: bool) {
        let dynamics = &dynamics(&planted(&labels, 0.01, 0.0, seed), 1);
        for measure in [Geometric, MismatchedDecoding, StochasticInteraction, MutualInformation] {
            let found = Search { dynamics, measure, normalized }.run().unwrap();
            prop_assert_eq!(found.partition, Partition::by_label(&labels));
        }
    }

    #[test]
    fn a_planted_cut_is_found_among_many_variables(labels in labels(23..30), seed: u32, normalized: bool) {
        // Shared noise hides the cut from the measures that count it, and must not from this one.
        let measure = [Geometric, MismatchedDecoding, StochasticInteraction, MutualInformation][seed as usize % 4];
        let shared = if measure == Geometric { 0.1 } else { 0.0 };
        let dynamics = &dynamics(&planted(&labels, 0.02, shared, seed), 1);
        let found = Search { dynamics, measure, normalized }.run().unwrap();
        prop_assert_eq!(found.partition, Partition::by_label(&labels));
        prop_assert_eq!((found.method, found.is_exact), (Method::Queyranne, measure == MutualInformation && !normalized));
    }
}
