//! The logistic readout's training against Adam written out in f64.

use std::f64::consts::LN_2;

use faer::{Mat, MatRef};

use super::plain::features;
use crate::{
    corpus::Corpus, experiment::reservoir::measure, nn::check::assert_close,
    settings::ReservoirSettings, testing::settings,
};

/// The mean loss in bits, and its gradient in nats.
fn loss(weights: MatRef<f64>, states: MatRef<f64>, text: &[u8]) -> (f64, Mat<f64>) {
    let (count, mut errors, mut nats) = (text.len() - 1, states * weights, 0.0);
    for (mut row, &next) in errors.row_iter_mut().zip(&text[1..]) {
        let total: f64 = row.as_ref().iter().map(|logit| logit.exp()).sum();
        nats += total.ln() - row[next as usize];
        (0..27).for_each(|symbol| row[symbol] = row[symbol].exp() / total);
        row[next as usize] -= 1.0;
    }
    let gradient = states.subrows(0, count).transpose() * errors.subrows(0, count);
    (nats / count as f64 / LN_2, gradient / count as f64)
}

/// With the whole text in one batch, the order of training drops out.
#[test]
fn follows_adam_in_f64_step_by_step() {
    let changes = "measure=logistic&backend=cpu&units=48&batch=8192&test-chars=0&train-chars=3000&\
                   valid-chars=1000&epochs=30&patience=30&learning-rate=0.02";
    let (with, corpus) = (settings::<ReservoirSettings>, Corpus::sample());
    let settings = with(changes);
    let (text, reservoir) =
        (corpus.splits(settings.text.budget()), super::plain::text_weights(&settings));
    let [train, valid] = [text.train, text.valid].map(|text| features(&reservoir, text, 200));
    let [mut weights, mut mean, mut square] = [(); 3].map(|()| Mat::<f64>::zeros(49, 27));
    let step = |step| {
        let gradient = loss(weights.as_ref(), train.as_ref(), text.train).1;
        let clip = gradient.norm_l2().max(1.0);
        for at in (0..49 * 27).map(|at| (at / 27, at % 27)) {
            mean[at] += 0.1 * (gradient[at] / clip - mean[at]);
            square[at] += 0.001 * ((gradient[at] / clip).powi(2) - square[at]);
            let size = (square[at] / (1.0 - 0.999f64.powi(step))).sqrt() + 1e-8;
            weights[at] -= 0.02 * mean[at] / (1.0 - 0.9f64.powi(step)) / size;
        }
        loss(weights.as_ref(), valid.as_ref(), text.valid).0
    };
    let expected: Vec<f64> = (1..=30).map(step).collect();

    for (format, bits, tolerance) in [("f32", 32.0, 1e-4), ("auto", 8.0, 2e-3)] {
        let report =
            measure(&with(&format!("{changes}&state-format={format}")), &corpus).unwrap().report;
        assert_eq!(report.number("logistic_state_bits"), Some(bits));
        let curve: Vec<f64> =
            serde_json::from_value(report.series["logistic_valid_bpc"].clone()).unwrap();
        assert_close(&curve, &expected, tolerance);
    }
}
