//! Forecasts on both back ends, against the plain f64 version.

use faer::{Col, Mat};
use futures::executor::block_on;

use super::{Forecast, Source, simulate};
use crate::{
    Unattended,
    experiment::{
        Context, Report, Threads, complete,
        reservoir::tests::{backends::GPU, plain},
    },
    math::random::Stream,
    reservoir::{InputKind, tests::weights_of},
    settings::{ForecastSettings, NetworkSettings, Simulation},
    testing::settings,
};

const ROWS: usize = 4000;
const WASHOUT: usize = 100;

/// On the CPU and on the GPU.
fn reports(changes: &str) -> (ForecastSettings, [Report; 2]) {
    let changes = format!("units=48&steps={ROWS}&lambda=1e-8&{changes}");
    let reports = ["cpu", "gpu"].map(|backend| {
        let settings: ForecastSettings = settings(&format!("backend={backend}&{changes}"));
        let source = Source::from(simulate(settings.simulation().unwrap(), ROWS, 0).unwrap());
        let host = Threads::with_gpu(Ok(GPU.clone()));
        let report = block_on(complete::<Forecast>(
            &settings,
            &source.into(),
            Context::new(&Unattended, &host),
        ))
        .unwrap()
        .report;
        assert_eq!(report.backend, backend);
        report
    });
    (settings(&changes), reports)
}

#[track_caller]
fn assert_near(reports: &[Report; 2], name: &str, expected: f64, share: f64) {
    for report in reports {
        let found = report.number(name).unwrap();
        assert!(
            (found / expected - 1.0).abs() < share,
            "{name}: {found} for {expected}, {:?}",
            report.settings
        );
    }
}

/// By the training part's means and deviations.
fn standardized(simulation: Simulation) -> Mat<f64> {
    let values = simulate(simulation, ROWS, 0).unwrap().to_array();
    let training = values.slice(ndarray::s![..ROWS * 7 / 10, ..]);
    let (means, deviations) =
        (training.mean_axis(ndarray::Axis(0)).unwrap(), training.std_axis(ndarray::Axis(0), 0.0));
    Mat::from_fn(ROWS, values.ncols(), |t, k| (values[(t, k)] - means[k]) / deviations[k])
}

/// The states after each row, from the rest that a long spell of mean inputs leaves.
fn states(reservoir: &plain::Reservoir, inputs: &[Col<f64>], width: usize) -> Vec<Col<f64>> {
    let resting = vec![reservoir.input(&vec![0.0; width]); 500];
    reservoir.states(&[&resting, inputs].concat()).split_off(501)
}

fn nrmse(forecasts: &Mat<f64>, truth: faer::MatRef<f64>) -> f64 {
    let share = |k: usize| {
        let mean = Col::full(truth.nrows(), truth.col(k).sum() / truth.nrows() as f64);
        (forecasts.col(k) - truth.col(k)).squared_norm_l2()
            / (truth.col(k) - mean).squared_norm_l2()
    };
    ((0..truth.ncols()).map(share).sum::<f64>() / truth.ncols() as f64).sqrt()
}

#[test]
fn forecasts_match_the_plain_version() {
    for (changes, read, forecast) in [
        ("signal=narma10", 0..1, 1..2),
        ("signal=narma10&horizon=0&leak=0.7&blocks=2&variant=mean-field", 0..1, 1..2),
        ("signal=lorenz", 0..3, 0..3),
        ("signal=lorenz&inputs=x,y&target=z&horizon=7&topology=modular", 0..2, 2..3),
        ("signal=mackey-glass&horizon=20&attention-gain=0.5&quadratic-gain=0.5", 0..1, 0..1),
    ] {
        let (settings, reports) =
            reports(&format!("measure=forecast,baselines,causal,lyapunov&{changes}"));
        let (values, horizon) =
            (standardized(settings.simulation().unwrap()), settings.horizon as usize);
        let weights = weights_of(&NetworkSettings::of(&settings), InputKind::Numbers(read.len()));
        let reservoir = plain::Reservoir::new(&weights);
        let inputs = Vec::from_iter(
            (0..ROWS)
                .map(|t| reservoir.input(&Vec::from_iter(read.clone().map(|k| values[(t, k)])))),
        );
        let (features, targets) = (
            plain::with_ones(&states(&reservoir, &inputs, read.len())),
            values.subcols(forecast.start, forecast.len()),
        );

        let (fitted, first_tested) = (ROWS * 7 / 10 - WASHOUT - horizon, ROWS * 17 / 20);
        let readout = plain::ridge(
            features.subrows(WASHOUT, fitted),
            targets.subrows(WASHOUT + horizon, fitted),
            |_| 1e-8,
        );
        let truth = targets.subrows(first_tested, ROWS - first_tested);
        let forecasts = features.subrows(first_tested - horizon, truth.nrows()) * readout;
        assert_near(&reports, "test_nrmse", nrmse(&forecasts, truth), 0.01);
        if horizon > 0 {
            assert_near(
                &reports,
                "persistence_nrmse",
                nrmse(&targets.subrows(first_tested - horizon, truth.nrows()).to_owned(), truth),
                1e-9,
            );
        }
        assert_near(
            &reports,
            "lyapunov_exponent",
            reservoir.lyapunov_exponent(&inputs[..first_tested]),
            0.03,
        );
        // A smooth signal has few unrelated moments, and the interval says so.
        let [low, high] = ["causal_low_percent", "causal_high_percent"]
            .map(|name| reports[0].number(name).unwrap());
        let expected = reservoir.causal_percent(&inputs[..first_tested]);
        let is_halves = settings.topology == crate::settings::Topology::Random;
        assert!(
            low < 1.03 * expected && (0.97 * expected < high || !is_halves),
            "{changes}: {expected} in {low} to {high}"
        );
    }
}

#[test]
fn memory_capacity_matches_the_plain_version() {
    let (settings, reports) = reports("measure=memory");
    let weights = weights_of(&NetworkSettings::of(&settings), InputKind::Numbers(3));
    let (reservoir, mut stream) = (plain::Reservoir::new(&weights), Stream::new(9, "other noise"));
    let noise = Vec::from_iter((0..12_200).map(|_| 3_f64.sqrt() * stream.symmetric()));
    let inputs = Vec::from_iter(noise.iter().map(|&u| reservoir.input(&[u, 0.0, 0.0])));
    let features = plain::with_ones(&states(&reservoir, &inputs, 3)[200..]);
    let past = Mat::from_fn(12_000, 200, |t, lag| noise[t + 199 - lag]);
    let recalled = features.subrows(10_000, 2000)
        * plain::ridge(features.subrows(0, 10_000), past.subrows(0, 10_000), |_| 1e-8);
    let centred = |column: faer::ColRef<f64>| column - Col::full(2000, column.sum() / 2000.0);
    let correlation = |lag: usize| {
        let [a, b] = [recalled.col(lag), past.col(lag).subrows(10_000, 2000)].map(centred);
        (a.transpose() * &b) / (a.norm_l2() * b.norm_l2())
    };
    assert_near(
        &reports,
        "memory_capacity",
        (0..200).map(|lag| correlation(lag).powi(2)).sum(),
        0.02,
    );
}

#[test]
fn the_built_in_signals_obey_their_equations() {
    let rows = |simulation| simulate(simulation, 3000, 5).unwrap().to_array();
    let (lorenz, glass, narma) =
        (rows(Simulation::Lorenz), rows(Simulation::MackeyGlass), rows(Simulation::Narma10));
    // Five-point differences stand in for the derivatives.
    let slope = |values: &ndarray::Array2<f64>, t: usize, k: usize| {
        (values[(t - 2, k)] - values[(t + 2, k)] + 8.0 * (values[(t + 1, k)] - values[(t - 1, k)]))
            / 12.0
    };
    for t in 20..2998 {
        let [x, y, z] = [0, 1, 2].map(|k| lorenz[(t, k)]);
        for (k, expected) in
            [10.0 * (y - x), x * (28.0 - z) - y, x * y - 8.0 / 3.0 * z].into_iter().enumerate()
        {
            assert!((slope(&lorenz, t, k) / 0.02 - expected).abs() < 1.5);
        }
        let delayed = glass[(t - 17, 0)];
        assert!(
            (slope(&glass, t, 0) - 0.2 * delayed / (1.0 + delayed.powi(10)) + 0.1 * glass[(t, 0)])
                .abs()
                < 3e-4
        );
        let sum: f64 = (t - 9..=t).map(|k| narma[(k, 1)]).sum();
        let expected =
            narma[(t, 1)] * (0.3 + 0.05 * sum) + 1.5 * narma[(t - 9, 0)] * narma[(t, 0)] + 0.1;
        assert!((narma[(t + 1, 1)] - expected).abs() < 1e-12);
    }
    // Left to itself, so long a NARMA-10 would run away.
    assert!(
        simulate(Simulation::Narma10, 500_000, 0)
            .unwrap()
            .to_array()
            .iter()
            .all(|value| *value < 2.0)
    );
}
