//! Memory: how far back the characters can be read from the state.

use std::sync::Arc;

use ndarray::Array1;

use super::{Quality, ridge, runner::Runner};
use crate::{
    Result,
    error::measured,
    experiment::Sheet,
    figure::{Figure, Unit, Value},
    math::dense::Dense,
    readout::{
        depth::{self, Hits},
        task::Job,
    },
};

/// How much of the recent text a linear readout recovers from the state.
#[derive(Debug, Clone)]
pub struct Memory {
    /// The lag at which it is right half of the time.
    pub depth: Figure,
    /// How often it is right at each lag, from 1. It is empty if no readout could be fitted.
    pub accuracies: Array1<f64>,
    /// From [h; 1] to 27 scores for each lag.
    pub(super) decoder: Option<Arc<Dense>>,
}

impl Memory {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        valid: &[u8],
        quality: Quality,
    ) -> Result<Self> {
        let fitted = depth::fitted_length(valid.len());
        let (scored, offsets) = (quality.scored(valid.len() - fitted), depth::offsets());
        let fit = ridge::fit(runner, valid, 0..fitted, scored, &offsets, depth::penalty);
        let (value, accuracies, decoder) = match measured(fit.await)? {
            Ok((decoder, precision)) => {
                let job = Job::Hits { decoder: decoder.clone(), precision };
                let accuracies =
                    runner.sum::<Hits>(valid, fitted..valid.len(), job).await?.accuracies();
                (depth::depth(&accuracies), accuracies.to_vec(), Some(decoder))
            }
            Err(why) => (Value::Undefined(why), Vec::new(), None),
        };
        let depth = Figure::new("Decode depth", Unit::Characters, value).headline();
        Ok(Self { depth, accuracies: accuracies.into(), decoder })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.show("decode_depth", &self.depth);
        sheet.status("decode_depth_status", &self.depth);
        if !self.accuracies.is_empty() {
            sheet.series("lag_accuracy", self.accuracies.iter().copied());
        }
    }
}
