//! All that one run found of a reservoir.

use std::sync::Arc;

use super::{Drive, Integration, Logistic, Memory, Retrieval, Ridge, placement::Placement};
use crate::{
    experiment::{Model, Outcome, Scores, Sheet},
    io::Archive,
    reservoir::Weights,
    settings::{Measure, ReservoirSettings},
};

/// What was measured of a reservoir. A measurement that was not asked for is `None`.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Its Φ.
    pub integration: Option<Integration>,
    /// Its prediction by a ridge readout.
    pub ridge: Option<Ridge>,
    /// Its prediction by a trained readout.
    pub logistic: Option<Logistic>,
    /// Its prediction by looking up stored states.
    pub retrieval: Option<Retrieval>,
    /// Its memory.
    pub memory: Option<Memory>,
    /// What drives its units. An estimate leaves this out.
    pub drive: Option<Drive>,
    pub(super) placement: Placement,
    pub(super) settings: ReservoirSettings,
    pub(super) weights: Arc<Weights>,
    pub(super) warm_up: usize,
}

impl Findings {
    /// How well the reservoir predicts with a readout, if that was measured.
    pub fn scores(&self, readout: Measure) -> Option<&Scores> {
        match readout {
            Measure::Ridge => Some(&self.ridge.as_ref()?.scores),
            Measure::Logistic => Some(&self.logistic.as_ref()?.scores),
            Measure::Retrieval => Some(&self.retrieval.as_ref()?.scores),
            Measure::Depth | Measure::Phi | Measure::Anatomy => None,
        }
    }

    /// The reservoir with a readout, if that was fitted.
    pub fn model(&self, readout: Measure) -> Option<Model> {
        let ridge = || self.ridge.as_ref()?.predictor.clone().ok();
        let (predictor, retriever) = match readout {
            Measure::Ridge => (ridge()?, None),
            Measure::Logistic => (self.logistic.as_ref()?.predictor.clone()?, None),
            Measure::Retrieval => (ridge()?, Some(self.retrieval.as_ref()?.retriever.clone()?)),
            Measure::Depth | Measure::Phi | Measure::Anatomy => return None,
        };
        Some(Model::reservoir(predictor, retriever))
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        sheet.backend(self.placement.gpu.is_some(), &self.placement.reason);
        self.integration.iter().for_each(|integration| integration.describe(sheet));
        self.ridge.iter().for_each(|ridge| ridge.describe(sheet));
        self.logistic.iter().for_each(|logistic| logistic.describe(sheet));
        self.retrieval.iter().for_each(|retrieval| retrieval.scores.show("retrieval_", sheet));
        self.memory.iter().for_each(|memory| memory.describe(sheet));
        let radius = self.weights.recurrence.radius;
        sheet.fact("spectral_radius", radius);
        sheet.line("Spectral radius", format!("{radius:.6}"));
        self.drive.iter().for_each(|drive| drive.describe(sheet));
    }

    fn save(&self, archive: &mut Archive) {
        let models = Model::READOUTS.into_iter().filter_map(|readout| self.model(readout));
        models.for_each(|model| model.add_to(archive));
    }
}
