//! Every measure across one partition, and what they are made of.

use super::Sheet;
use crate::{
    Control, Measured, Result,
    figure::{Figure, Unit},
    math::parallel::in_stage,
    phi::{self, Dynamics, Partition},
    settings::PhiMeasure,
};

/// Every measure of Φ across one partition, and what they are made of.
#[derive(Debug, Clone, PartialEq)]
pub struct Anatomy {
    /// Each measure, with its Φ.
    pub measures: Vec<(PhiMeasure, Figure)>,
    /// Prediction, transfer and shared noise.
    pub parts: Measured<phi::Anatomy>,
    /// The share of each variable's variance that the whole past explains, on average.
    pub explained_variance: f64,
}

impl Anatomy {
    pub(super) async fn new(
        dynamics: &Dynamics,
        partition: &Partition,
        control: &dyn Control,
    ) -> Result<Self> {
        let one = |measure| (measure, figure(measure, dynamics.phi(measure, partition)));
        Ok(Self {
            measures: in_stage(control, "taking every measure", PhiMeasure::ALL, one).await?,
            parts: dynamics.anatomy(partition),
            explained_variance: dynamics.explained(),
        })
    }

    pub(super) fn show(&self, sheet: &mut Sheet) {
        for (measure, figure) in &self.measures {
            sheet.record(&measure.metric("bits"), figure);
            sheet.status(&measure.metric("status"), figure);
            sheet.line(&format!("  {measure}"), figure.to_string());
        }
        let mut part = |name, label, of: fn(phi::Anatomy) -> f64| {
            sheet.record(name, &Figure::new(label, Unit::Bits, self.parts.clone().map(of)));
        };
        part("predictive_information_bits", "Predictive information", |parts| parts.predictive);
        part("zero_lag_information_bits", "Information at zero lag", |parts| parts.zero_lag);
        part("transfer_bits", "Transfer between the parts", |parts| parts.transfer);
        part("shared_noise_bits", "Shared noise", |parts| parts.shared_noise);
        let explained = Figure::new("Explained variance", Unit::Share, self.explained_variance);
        sheet.record("explained_variance", &explained);
    }
}

/// Φ by one measure.
pub(super) fn figure(measure: PhiMeasure, bits: Measured<f64>) -> Figure {
    Figure::new(measure.label(), Unit::Bits, bits)
}
