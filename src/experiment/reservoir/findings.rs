//! All that one run found of a reservoir.

use super::{Inside, Logistic, Memory, Network, Retrieval, Ridge, placement::Placement};
use crate::{
    experiment::{Model, Outcome, Scores, Sheet},
    io::Archive,
    settings::Measure,
};

/// What was measured of a reservoir. A measurement that was not asked for is `None`.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Its integration, its Φ proxy and its stability.
    pub inside: Inside,
    /// Its prediction by a ridge readout.
    pub ridge: Option<Ridge>,
    /// Its prediction by a trained readout.
    pub logistic: Option<Logistic>,
    /// Its prediction by looking up stored states.
    pub retrieval: Option<Retrieval>,
    /// Its memory.
    pub memory: Option<Memory>,
    pub(super) placement: Placement,
    pub(super) network: Network,
    pub(super) warm_up: usize,
}

impl Findings {
    /// How well the reservoir predicts with a readout, if that was measured.
    pub fn scores(&self, readout: Measure) -> Option<&Scores> {
        match readout {
            Measure::Ridge => Some(&self.ridge.as_ref()?.scores),
            Measure::Logistic => Some(&self.logistic.as_ref()?.scores),
            Measure::Retrieval => Some(&self.retrieval.as_ref()?.scores),
            _ => None,
        }
    }

    /// The reservoir with a readout, if that was fitted.
    pub fn model(&self, readout: Measure) -> Option<Model> {
        let ridge = || self.ridge.as_ref()?.predictor.clone().ok();
        let (predictor, retriever) = match readout {
            Measure::Ridge => (ridge()?, None),
            Measure::Logistic => (self.logistic.as_ref()?.predictor.clone()?, None),
            Measure::Retrieval => (ridge()?, Some(self.retrieval.as_ref()?.retriever.clone()?)),
            _ => return None,
        };
        Some(Model::reservoir(predictor, retriever))
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        self.placement.describe(sheet);
        self.inside.describe_integration(sheet);
        self.ridge.iter().for_each(|ridge| ridge.describe(sheet));
        self.logistic.iter().for_each(|logistic| logistic.describe(sheet));
        self.retrieval.iter().for_each(|retrieval| retrieval.scores.show("retrieval_", sheet));
        self.memory.iter().for_each(|memory| memory.describe(sheet));
        self.inside.describe_stability(&self.network, sheet);
    }

    fn save(&self, archive: &mut Archive) {
        let models = Model::READOUTS.into_iter().filter_map(|readout| self.model(readout));
        models.for_each(|model| model.add_to(archive));
    }
}
