//! The reservoir and its instruments as they are defined: in f64, one stream, every state held.
//! It shares nothing with the fast code but the weights.

use std::{f64::consts::LN_2, ops::Range};

use faer::{Col, Mat, MatRef, Side, linalg::solvers::Solve};

use crate::{
    corpus::Splits,
    math::dense::Dense,
    readout::projection::projection,
    reservoir::{Segmentation, Weights, tests::recurrent_matrix},
    settings::ReservoirSettings,
};

pub(super) struct Figures {
    pub valid_bpc: f64,
    pub test_bpc: f64,
    pub lag_accuracy: Vec<f64>,
    pub phi_bits: f64,
}

pub(super) fn measure(settings: &ReservoirSettings, text: Splits) -> Figures {
    let weights = Weights::new(settings).unwrap();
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

/// [h; 1] after each character, a row each.
pub(super) fn features(weights: &Weights, text: &[u8], warm_up: usize) -> Mat<f64> {
    let (units, leak) = (weights.units(), f64::from(weights.leak));
    let recurrent = recurrent_matrix(&weights.recurrence);
    let attention = weights
        .attention
        .as_ref()
        .map(|a| (widened(&a.project.to_dense()), widened(&a.back.to_dense())));
    let quadratic = weights.quadratic.as_ref().map(|q| (&q.pairs, widened(&q.back.to_dense())));

    let mut rows = Mat::full(text.len(), units + 1, 1.0);
    let mut h = Col::<f64>::zeros(units);
    let mut projected = Vec::new();
    for (t, &symbol) in text[text.len() - warm_up..].iter().chain(text).enumerate() {
        let mut drive =
            &recurrent * &h + Col::from_fn(units, |i| f64::from(weights.input[i][symbol as usize]));
        if let Some((project, back)) = &attention {
            projected.push(project * &h);
            let window: &[Col<f64>] = &projected[projected.len().saturating_sub(32)..];
            let query = window[window.len() - 1].subrows(0, 64);
            let odds = |state: &Col<f64>| f64::exp(query.transpose() * state.subrows(64, 64) / 8.0);
            let total: f64 = window.iter().map(odds).sum();
            for state in window {
                drive += back * state.subrows(128, 64) * (odds(state) / total);
            }
        }
        if let Some((pairs, back)) = &quadratic {
            drive += back
                * Col::from_fn(pairs.len(), |k| {
                    pairs[k].map(|unit| h[unit as usize]).iter().product::<f64>()
                });
        }
        h = Col::from_fn(units, |i| (1.0 - leak) * h[i] + leak * drive[i].tanh());
        if t >= warm_up {
            (0..units).for_each(|i| rows[(t - warm_up, i)] = h[i]);
        }
    }
    rows
}

fn one_hot(rows: usize, symbol: impl Fn(usize) -> u8) -> Mat<f64> {
    Mat::from_fn(rows, 27, |t, k| f64::from(usize::from(symbol(t)) == k))
}

/// The penalty may depend on the Gram matrix's mean diagonal.
fn ridge(x: MatRef<f64>, y: MatRef<f64>, penalty: impl Fn(f64) -> f64) -> Mat<f64> {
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
    let z = features.subcols(0, units) * widened(&projection(settings).unwrap()).transpose();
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
