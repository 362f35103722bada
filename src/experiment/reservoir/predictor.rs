//! A reservoir with a readout, as a model of text.

use std::sync::Arc;

use super::runner::Runner;
use crate::{
    Result,
    corpus::SYMBOLS,
    experiment::Context,
    math::{dense::Dense, moments::Precision},
    readout::{
        prediction::{Losses, temperature},
        task::Job,
    },
    reservoir::Weights,
    settings::Measure,
};

/// The next character is softmax(readout · [h; 1] / temperature).
#[derive(Debug, Clone)]
pub(crate) struct Predictor {
    /// How the readout was fitted: ridge or logistic.
    pub kind: Measure,
    pub weights: Arc<Weights>,
    pub readout: Arc<Dense>,
    pub temperature: f64,
    pub warm_up: usize,
}

impl Predictor {
    pub(crate) fn new(
        kind: Measure,
        runner: &Runner,
        readout: Arc<Dense>,
        temperature: f64,
    ) -> Self {
        Self {
            kind,
            weights: runner.weights.clone(),
            readout,
            temperature,
            warm_up: runner.warm_up,
        }
    }

    /// On the CPU.
    pub(crate) fn runner<'a>(&self, context: Context<'a>) -> Runner<'a> {
        Runner::new(context, self.weights.clone(), self.warm_up, None)
    }

    /// Bits per character of all but the first of two symbols or more.
    pub(crate) async fn bpc(&self, runner: &Runner<'_>, text: &[u8]) -> Result<f64> {
        // Losses are summed at a ladder's temperatures, so the readout is scaled to suit its first rung.
        let (scale, readout) = (temperature(0.0) / self.temperature, &self.readout);
        let scaled =
            Dense::from_fn(SYMBOLS, readout.columns(), |i, j| scale * f64::from(readout.get(i, j)));
        let job = Job::Losses { readout: scaled.into(), rungs: 0..2, precision: Precision::Double };
        Ok(runner.sum::<Losses>(text, 0..text.len() - 1, job).await?.bpc(0.0))
    }
}
