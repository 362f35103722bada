//! What a run found, as a report's figures and the notes that keep them from being misread.

use std::sync::Arc;

use super::{Integration, Logistic, Measured, Memory, Prediction, Retrieval};
use crate::{
    corpus::{Splits, is_repetitive},
    error::grouped,
    experiment::Report,
    readout::depth::depth,
    reservoir::{Weights, cpu::Probe},
    settings::{PhiMeasure, ReservoirCut, ReservoirSettings},
};

/// Under this radius the proxy has risen well past its value at the papers' 0.95.
const WEAK_RECURRENCE: f64 = 0.7;
/// On fewer validation characters than this, Φ's bias passes a bit.
const SHORT_FOR_PHI: usize = 8000;

/// A measurement that was not asked for is `None`.
#[derive(Debug, Clone)]
pub struct Findings {
    pub settings: ReservoirSettings,
    pub weights: Arc<Weights>,
    pub warm_up: usize,
    pub prediction: Option<Measured<Prediction>>,
    pub logistic: Option<Logistic>,
    pub retrieval: Option<Measured<Retrieval>>,
    pub memory: Option<Measured<Memory>>,
    pub integration: Option<Measured<Integration>>,
    pub probe: Option<Probe>,
}

impl Findings {
    pub(super) fn write_metrics(&self, report: &mut Report) {
        if let Some(integration) = self.integration.as_ref().map(Result::as_ref) {
            report.metric_or("phi_bits", "phi_status", integration.map(|phi| phi.bits));
            report.metric("phi_noise_floor_bits", integration.ok().map(|phi| phi.noise_floor));
            integration.iter().for_each(|phi| phi.write_details(&self.settings, report));
        }
        if let Some(prediction) = self.prediction.as_ref().map(Result::as_ref) {
            report.metric_or(
                "ridge_valid_bpc",
                "ridge_status",
                prediction.map(|fit| fit.valid_bpc),
            );
            if let Some(test_bpc) = prediction.map(|fit| fit.test_bpc).transpose() {
                report.metric("ridge_test_bpc", test_bpc.ok());
            }
            report.metric("ridge_temperature", prediction.ok().map(|fit| fit.temperature));
        }
        self.logistic.iter().for_each(|logistic| logistic.write_metrics(report));
        if let Some(found) = self.retrieval.as_ref().map(Result::as_ref) {
            report.metric_or("retrieval_valid_bpc", "retrieval_status", found.map(|f| f.valid_bpc));
            if let Some(test_bpc) = found.map(|found| found.test_bpc).transpose() {
                report.metric("retrieval_test_bpc", test_bpc.ok());
            }
        }
        if let Some(memory) = &self.memory {
            let depth = memory.clone().and_then(|memory| depth(&memory.accuracies));
            report.metric_or("decode_depth", "decode_depth_status", depth.as_ref().copied());
            memory.iter().for_each(|memory| report.series("lag_accuracy", memory.accuracies));
        }
        report.metric("spectral_radius", self.weights.recurrence.radius);
        if let Some(probe) = &self.probe {
            report.metric("base_drive_std", probe.base_std);
            report.metric("attention_drive_std", probe.attention_std);
            report.metric("quadratic_drive_std", probe.quadratic_std);
            report.metric("forgets", probe.forgets());
        }
    }

    pub(super) fn write_notes(&self, text: Splits, report: &mut Report) {
        let fit = self.prediction.as_ref().and_then(|fit| fit.as_ref().ok());
        if is_repetitive(text.valid) {
            report.note(
                "text",
                "This text repeats itself: the text, not the reservoir, explains these figures.",
            );
        }
        if let Some(fit) = fit.filter(|fit| fit.temperature_at_bound) {
            let cause = if fit.temperature < 1.0 {
                "the text is so repetitive that the readout is never wrong"
            } else {
                "the readout tells nothing about the validation text"
            };
            report.note("ridge", format!("The softmax temperature ran to its bound: {cause}."));
        }
        if let Some(probe) = self.probe.filter(|probe| !probe.forgets()) {
            let text = format!(
                "This reservoir does not forget: after the warm-up, two starts still differ by {:.3} \
                 (RMS). Rounding then shows in the figures, so they vary a little between machines.",
                probe.start_difference
            );
            report.note("reservoir", text);
        }
        if let Some(Ok(integration)) = &self.integration {
            self.write_blind_spots(integration, text.valid.len(), report);
        }
    }

    /// What the Φ proxy cannot see, where the settings have reached such a case.
    fn write_blind_spots(&self, phi: &Integration, characters: usize, report: &mut Report) {
        let settings = &self.settings;
        let mut note = |applies: bool, text: &str| {
            if applies {
                report.note("phi", text);
            }
        };
        let channels = settings.attention_gain > 0.0 || settings.quadratic_gain > 0.0;
        let blocks = match settings.is_coupled() || channels {
            true => "No recurrent weight joins one block to another",
            false => "These blocks never exchange state",
        };
        let is_projected = settings.cut == ReservoirCut::Projected;
        let counts_noise = matches!(
            settings.phi_measure,
            PhiMeasure::StochasticInteraction | PhiMeasure::MutualInformation
        );
        note(
            settings.blocks > 1 && !is_projected,
            &format!(
                "{blocks}, yet Φ need not be 0. They all read one text, so one part tells of what \
                 the projection left out of another. Geometric Φ comes near 0 if phi-dimensions is \
                 as many as the units."
            ),
        );
        note(
            settings.blocks > 1 && is_projected,
            &format!(
                "{blocks}, and this Φ cannot see that. Its random projection mixes every unit into \
                 both halves, so a reservoir cut in pieces can score above an intact one."
            ),
        );
        note(
            settings.rho < WEAK_RECURRENCE && counts_noise,
            "This Φ rises as recurrence is taken away. A higher figure at a low ρ is a quirk of the \
             proxy, not more integration.",
        );
        note(
            is_projected
                && counts_noise
                && (settings.units != ReservoirSettings::default().units
                    || phi.noise_floor > phi.bits / 4.0),
            &format!(
                "Independent noise would score {:.1} bits at this size, through the projection alone. \
                 Φ cannot be compared between sizes.",
                phi.noise_floor
            ),
        );
        note(
            characters < SHORT_FOR_PHI,
            &format!(
                "On only {} validation characters Φ comes out too high, by several bits on the \
                 shortest texts.",
                grouped(characters)
            ),
        );
        note(
            settings.attention_gain > 0.0,
            "At gain 1 and 1,024 units the attention term's standard deviation is 0.35 here and 0.20 \
             in the Φ paper. Its effect on Φ agrees.",
        );
    }
}
