//! The main complex of a series, measured as a system of its own.

use super::{Estimate, Verdict, request::Request};
use crate::{
    Control, Measured, Result,
    phi::{
        gaussian::{blocks::Blocks, sample::Sample},
        search::complex::main_complex,
    },
};

/// The most integrated subset of the variables.
#[derive(Debug, Clone)]
pub struct Complex {
    /// Their places among the measured variables. Its estimate knows them by their places here.
    pub variables: Vec<usize>,
    /// Whether every subset was tried.
    pub is_exact: bool,
    /// Across its own weakest cut.
    pub estimate: Estimate,
    /// Its p-value, raised for the number of subsets that it was chosen from.
    pub p_value: Measured<f64>,
}

impl Complex {
    pub(super) async fn new(
        request: &Request<'_>,
        whole: &Estimate,
        blocks: Blocks,
        control: &dyn Control,
    ) -> Result<Self> {
        let (subset, all) =
            (main_complex(&whole.dynamics, control).await?, whole.lagged.variables());
        let size = subset.variables.len();
        let estimate = if size == all && (whole.search.is_some() || all == 2) {
            whole.clone()
        } else {
            let values = request.recording.of_columns(&subset.variables);
            let sample = Sample { values: values.as_ref(), ..request.sample.clone() };
            let blocks = blocks.into_part(&subset.variables, &sample, control).await?;
            Estimate::new(
                request.settings,
                (&sample, &blocks),
                None,
                "resamples of the complex",
                control,
            )
            .await?
        };
        // By Bonferroni's rule. Each size has an equal share of the risk, and its subsets share that.
        let of_its_size: f64 = (0..size).map(|k| (all - k) as f64 / (k + 1) as f64).product();
        let tries = of_its_size * (all - 1) as f64;
        let p_value = estimate.noise.clone().map(|own| match all {
            2 => own.p_value,
            _ => (own.tail * tries).clamp(own.p_value, 1.0),
        });
        Ok(Self { variables: subset.variables, is_exact: subset.is_exact, estimate, p_value })
    }

    /// What its p-value and its test for mixing say.
    pub fn verdict(&self) -> Measured<Verdict> {
        Ok(Verdict::new(self.p_value.clone()?, self.estimate.noise.clone()?.mixing_p_value))
    }
}
