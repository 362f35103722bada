//! Every measure across one partition, and what they are made of, as a report's metrics.

use super::Report;
use crate::{
    phi::{Dynamics, Partition},
    settings::PhiMeasure,
};

impl Report {
    pub(super) fn anatomy(&mut self, dynamics: &Dynamics, partition: &Partition) {
        for measure in PhiMeasure::ALL {
            let (name, bits) = (measure.metric(), dynamics.phi(measure, partition));
            self.metric_or(&name, &name.replace("_bits", "_status"), bits.as_ref().copied());
        }
        let parts = dynamics.anatomy(partition).ok();
        self.metric("predictive_information_bits", parts.map(|parts| parts.predictive));
        self.metric("zero_lag_information_bits", parts.map(|parts| parts.zero_lag));
        self.metric("transfer_bits", parts.map(|parts| parts.transfer));
        self.metric("shared_noise_bits", parts.map(|parts| parts.shared_noise));
        self.metric("explained_variance", dynamics.explained());
    }
}
