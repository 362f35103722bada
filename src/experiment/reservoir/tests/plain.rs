//! The reservoir and its instruments as they are defined: in f64, one stream, every state held.
//! It shares nothing with the fast code but the weights.

use std::{f64::consts::LN_2, ops::Range};

use faer::{Col, Mat, MatRef, Side, linalg::solvers::Solve};

use crate::{
    corpus::Splits,
    math::dense::Dense,
    readout::projection::projection,
    reservoir::{
        InputKind, InputWeights, Segmentation, Weights,
        tests::{recurrent_matrix, weights_of},
    },
    settings::{NetworkSettings, ReservoirSettings},
};

pub(super) struct Figures {
    pub valid_bpc: f64,
    pub test_bpc: f64,
    pub lag_accuracy: Vec<f64>,
    pub phi_bits: f64,
}

pub(super) fn measure(settings: &ReservoirSettings, text: Splits) -> Figures {
    let weights = text_weights(settings);
    let warm_up = Segmentation::warm_up_for(settings.leak);
    let [train, valid, test] =
        [text.train, text.valid, text.test].map(|text| features(&weights, text, warm_up));

    let seen = text.train.len() - 1;
    let readout =
        ridge(train.subrows(0, seen), one_hot(seen, |t| text.train[t + 1]).as_ref(), |_| {
            settings.lambda
        });
    let (valid_scores, test_scores) = (&valid * &readout, &test * &readout);
    let (mut low, mut high) = (0.001_f64.ln(), 100_f64.ln());
    for _ in 0..30 {
        let [a, b] = [1.0, 2.0].map(|third| low + third * (high - low) / 3.0);
        let loss = |log: f64| bpc(&valid_scores, text.valid, log.exp());
        if loss(a) < loss(b) { high = b } else { low = a }
    }
    Figures {
        valid_bpc: bpc(&valid_scores, text.valid, low.exp()),
        test_bpc: bpc(&test_scores, text.test, low.exp()),
        lag_accuracy: lag_accuracy(&valid, text.valid),
        phi_bits: phi(settings, &valid, text.valid),
    }
}

fn widened(map: &Dense) -> Mat<f64> {
    Mat::from_fn(map.rows(), map.columns(), |i, j| map.get(i, j).into())
}

pub(super) fn text_weights(settings: &ReservoirSettings) -> Weights {
    weights_of(&NetworkSettings::of(settings), InputKind::Symbol)
}

/// A reservoir's matrices, dense.
pub(in crate::experiment) struct Reservoir<'a> {
    weights: &'a Weights,
    recurrent: Mat<f64>,
    attention: Option<[Mat<f64>; 2]>,
    quadratic: Option<Mat<f64>>,
}

impl<'a> Reservoir<'a> {
    pub(in crate::experiment) fn new(weights: &'a Weights) -> Self {
        Self {
            weights,
            recurrent: recurrent_matrix(&weights.recurrence),
            attention: weights
                .attention
                .as_ref()
                .map(|a| [&a.project, &a.back].map(|map| widened(&map.to_dense()))),
            quadratic: weights.quadratic.as_ref().map(|q| widened(&q.back.to_dense())),
        }
    }

    /// W_in u + b, for a symbol's number or a row of a signal.
    pub(in crate::experiment) fn input(&self, u: &[f64]) -> Col<f64> {
        Col::from_fn(self.weights.units(), |unit| match &self.weights.input {
            InputWeights::Symbols(rows) => rows[unit][u[0] as usize].into(),
            InputWeights::Numbers(map) => (0..)
                .zip(u.iter().chain([&1.0]))
                .map(|(k, u)| f64::from(map.get(unit, k)) * u)
                .sum(),
        })
    }

    /// tanh(drive), from the states so far.
    fn activation(&self, past: &[Col<f64>], input: &Col<f64>) -> Col<f64> {
        let (h, window) = (&past[past.len() - 1], &past[past.len().saturating_sub(32)..]);
        let mut drive = &self.recurrent * h + input;
        if let Some([project, back]) = &self.attention {
            let [queries, keys, values] = [0, 64, 128].map(|first| project.subrows(first, 64));
            let sought = keys.transpose() * (queries * h) / 8.0;
            let odds =
                Vec::from_iter(window.iter().map(|state| f64::exp(sought.transpose() * state)));
            let total: f64 = odds.iter().sum();
            let mixed =
                window.iter().zip(odds).fold(Col::<f64>::zeros(h.nrows()), |sum, (state, odds)| {
                    sum + state * (odds / total)
                });
            drive += back * (values * mixed);
        }
        if let Some((back, channel)) = self.quadratic.as_ref().zip(self.weights.quadratic.as_ref())
        {
            drive += back
                * Col::from_iter(channel.pairs.iter().map(|&[a, b]| h[a as usize] * h[b as usize]));
        }
        Col::from_iter(drive.iter().map(|drive| drive.tanh()))
    }

    pub(in crate::experiment) fn step(&self, past: &mut Vec<Col<f64>>, input: &Col<f64>) {
        let leak = f64::from(self.weights.leak);
        past.push(&past[past.len() - 1] * (1.0 - leak) + self.activation(past, input) * leak);
    }

    /// h = 0, and then h after each input.
    pub(in crate::experiment) fn states(&self, inputs: &[Col<f64>]) -> Vec<Col<f64>> {
        let mut past = vec![Col::zeros(self.weights.units())];
        inputs.iter().for_each(|input| self.step(&mut past, input));
        past
    }

    /// Causal integration between the halves, over every third moment, each with one far from it.
    pub(in crate::experiment) fn causal_percent(&self, inputs: &[Col<f64>]) -> f64 {
        let (states, units) = (self.states(inputs), self.weights.units());
        let moments = Vec::from_iter((200..inputs.len()).step_by(3));
        let window = |t: usize| &states[t - 31..=t];
        let plain = Vec::from_iter(moments.iter().map(|&t| self.activation(window(t), &inputs[t])));
        let mean =
            plain.iter().fold(Col::<f64>::zeros(units), |sum, a| sum + a) / plain.len() as f64;
        let share = |kept: Range<usize>| {
            let square =
                |difference: Col<f64>| difference.subrows(kept.start, kept.len()).squared_norm_l2();
            let change = |(k, &t): (usize, &usize)| {
                let pairs = window(t)
                    .iter()
                    .zip(window(moments[(k * 389 + moments.len() / 2) % moments.len()]));
                let swapped = pairs.map(|(own, other)| {
                    Col::from_fn(units, |i| if kept.contains(&i) { own[i] } else { other[i] })
                });
                square(self.activation(&Vec::from_iter(swapped), &inputs[t]) - &plain[k])
            };
            50.0 * moments.iter().enumerate().map(change).sum::<f64>()
                / plain.iter().map(|a| square(a - &mean)).sum::<f64>()
        };
        share(0..units / 2).min(share(units / 2..units))
    }

    /// From a copy that is kept 10⁻⁷ away.
    pub(in crate::experiment) fn lyapunov_exponent(&self, inputs: &[Col<f64>]) -> f64 {
        let (states, mut sum) = (self.states(inputs), 0.0);
        let mut copy = states[..=100].to_vec();
        copy[100][0] += 1e-7;
        for t in 100..inputs.len() {
            self.step(&mut copy, &inputs[t]);
            let growth = (&copy[t + 1] - &states[t + 1]).norm_l2() / 1e-7;
            (t - 31..=t + 1).for_each(|k| copy[k] = &states[k] + (&copy[k] - &states[k]) / growth);
            sum += if t >= 200 { growth.ln() } else { 0.0 };
        }
        sum / (inputs.len() - 200) as f64
    }
}

/// [h; 1], a row for each state.
pub(in crate::experiment) fn with_ones(states: &[Col<f64>]) -> Mat<f64> {
    let units = states[0].nrows();
    Mat::from_fn(states.len(), units + 1, |t, i| if i < units { states[t][i] } else { 1.0 })
}

pub(super) fn inputs<'a>(
    reservoir: &Reservoir,
    text: impl IntoIterator<Item = &'a u8>,
) -> Vec<Col<f64>> {
    text.into_iter().map(|&symbol| reservoir.input(&[symbol.into()])).collect()
}

/// [h; 1] after each character, a row each.
pub(super) fn features(weights: &Weights, text: &[u8], warm_up: usize) -> Mat<f64> {
    let reservoir = Reservoir::new(weights);
    with_ones(
        &reservoir.states(&inputs(&reservoir, text[text.len() - warm_up..].iter().chain(text)))
            [warm_up + 1..],
    )
}

fn one_hot(rows: usize, symbol: impl Fn(usize) -> u8) -> Mat<f64> {
    Mat::from_fn(rows, 27, |t, k| f64::from(usize::from(symbol(t)) == k))
}

/// The penalty may depend on the Gram matrix's mean diagonal.
pub(in crate::experiment) fn ridge(
    x: MatRef<f64>,
    y: MatRef<f64>,
    penalty: impl Fn(f64) -> f64,
) -> Mat<f64> {
    let size = x.ncols();
    let penalty = Mat::<f64>::identity(size, size) * penalty(x.squared_norm_l2() / size as f64);
    (x.transpose() * x + penalty).partial_piv_lu().solve(x.transpose() * y)
}

fn bpc(scores: &Mat<f64>, text: &[u8], temperature: f64) -> f64 {
    let surprise = |t: usize| {
        let (row, top) = (scores.row(t), scores.row(t).max().unwrap());
        let total: f64 = row.iter().map(|score| ((score - top) / temperature).exp()).sum();
        total.ln() - (row[usize::from(text[t + 1])] - top) / temperature
    };
    (0..text.len() - 1).map(surprise).sum::<f64>() / (text.len() - 1) as f64 / LN_2
}

fn lag_accuracy(features: &Mat<f64>, text: &[u8]) -> Vec<f64> {
    let (length, cut) = (text.len(), text.len() * 7 / 10);
    let past = |t: usize, back: usize| usize::from(text[(t + length - back) % length]);
    let targets = Mat::from_fn(cut, 20 * 27, |t, k| f64::from(past(t, k / 27) == k % 27));
    let scores = features * ridge(features.subrows(0, cut), targets.as_ref(), |mean| 1e-7 * mean);
    let accuracy = |back: usize| {
        let is_right = |&t: &usize| {
            let scores = scores.row(t).subcols(27 * back, 27);
            scores.max() == Some(scores[past(t, back)])
        };
        (cut..length).filter(is_right).count() as f64 / (length - cut) as f64
    };
    (0..20).map(accuracy).collect()
}

fn phi(settings: &ReservoirSettings, features: &Mat<f64>, text: &[u8]) -> f64 {
    let units = settings.units as usize;
    let z = features.subcols(0, units)
        * widened(&projection(&NetworkSettings::of(settings)).unwrap()).transpose();
    // No transition crosses from one segment into the next.
    let arrivals = |range: Range<usize>| -> Vec<usize> {
        let cut = Segmentation::new(text, range.clone(), Segmentation::warm_up_for(settings.leak));
        let length = cut.batches(1).next().unwrap().length();
        range.clone().filter(|t| !(t - range.start).is_multiple_of(length)).collect()
    };
    let (fitted, held_out) =
        (arrivals(0..text.len() * 4 / 5), arrivals(text.len() * 4 / 5..text.len()));

    let log_determinant = |part: Range<usize>| {
        let centred = |times: &[usize], back: usize| {
            let rows =
                Mat::from_fn(times.len(), part.len(), |i, j| z[(times[i] - back, part.start + j)]);
            let means: Vec<f64> =
                rows.col_iter().map(|column| column.sum() / times.len() as f64).collect();
            Mat::from_fn(times.len(), part.len(), |i, j| rows[(i, j)] - means[j])
        };
        let map =
            ridge(centred(&fitted, 1).as_ref(), centred(&fitted, 0).as_ref(), |mean| 1e-10 * mean);
        let residuals = centred(&held_out, 0) - centred(&held_out, 1) * map;
        let covariance = residuals.transpose() * &residuals / held_out.len() as f64;
        covariance
            .self_adjoint_eigenvalues(Side::Lower)
            .unwrap()
            .iter()
            .map(|value| value.ln())
            .sum::<f64>()
    };
    let (half, all) = (z.ncols() / 2, z.ncols());
    (log_determinant(0..half) + log_determinant(half..all) - log_determinant(0..all)) / (2.0 * LN_2)
}
