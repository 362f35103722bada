//! A reservoir's Φ, by the measure and across the cut that the settings choose.

use std::sync::Arc;

use futures::future::try_join;

use super::{Measured, Quality, runner::Runner, task::Job};
use crate::{
    Result,
    experiment::Report,
    math::{dense::Dense, moments::Moments},
    phi::{
        Dynamics, Partition,
        projected::{self, SEARCHED_GROUPS},
        search::Search,
    },
    settings::{Measure, PhiMeasure, ReservoirCut, ReservoirSettings, Switch},
};

#[derive(Debug, Clone)]
pub struct Integration {
    pub bits: f64,
    pub estimator: &'static str,
    /// What independent noise in each unit would score.
    pub noise_floor: f64,
    /// Of the projected dimensions.
    pub partition: Partition,
    /// Unless the papers' estimator is all that was needed.
    pub dynamics: Option<Dynamics>,
}

pub async fn measure(
    runner: &Runner<'_>,
    valid: &[u8],
    settings: &ReservoirSettings,
    quality: Quality,
) -> Result<Measured<Integration>> {
    let (projection, [fitted, held_out]) = match projected::projection(settings)
        .and_then(|map| Ok((map, projected::stretches(valid.len())?)))
    {
        Ok((map, stretches)) => (Arc::new(map), stretches),
        Err(reason) => return Ok(Err(reason)),
    };
    let transitions = |range| {
        runner.sum::<Moments>(valid, range, Job::Transitions { projection: projection.clone() })
    };
    let (fitted, held_out) = match quality {
        Quality::Estimate => (transitions(0..held_out.end).await?, None),
        Quality::Settled => {
            let (fitted, held_out) = try_join(transitions(fitted), transitions(held_out)).await?;
            (fitted, Some(held_out))
        }
    };
    Ok(Integration::new(settings, &projection, &fitted, held_out.as_ref()))
}

impl Integration {
    fn new(
        settings: &ReservoirSettings,
        projection: &Dense,
        fitted: &Moments,
        held_out: Option<&Moments>,
    ) -> Measured<Self> {
        let (measure, is_searched) = (settings.phi_measure, settings.cut == ReservoirCut::Searched);
        let is_papers = measure == PhiMeasure::StochasticInteraction;
        let mut dynamics = None;
        if !is_papers || is_searched || settings.measure.contains(&Measure::Anatomy) {
            let mut all = fitted.clone();
            held_out.inspect(|held_out| all.merge(held_out));
            dynamics = Some(Dynamics::new(&projected::covariance(&all)?)?);
        }
        let partition = match &dynamics {
            Some(dynamics) if is_searched => {
                let search =
                    Search { dynamics, measure, normalized: settings.normalize == Switch::On };
                search.between_groups(projection.rows() / SEARCHED_GROUPS)?.partition
            }
            _ => Partition::halves(projection.rows()),
        };
        let (bits, estimator) = match (&dynamics, held_out) {
            (Some(dynamics), _) if !is_papers => (dynamics.phi(measure, &partition)?, "plug-in"),
            (_, Some(held_out)) => {
                (projected::held_out_phi(fitted, held_out, &partition)?, "held-out")
            }
            (_, None) => {
                (projected::in_sample_phi(fitted, &partition)?, "in-sample, less its bias")
            }
        };
        // White noise has no dynamics, so only what counts shared noise sees it: once, or at both times.
        let times = u8::from(is_papers) + 2 * u8::from(measure == PhiMeasure::MutualInformation);
        let noise_floor = f64::from(times) * projected::noise_floor(projection, &partition)?;
        Ok(Self { bits, estimator, noise_floor, partition, dynamics })
    }

    /// All but the figure itself.
    pub(super) fn write_details(&self, settings: &ReservoirSettings, report: &mut Report) {
        report.metric("phi_estimator", self.estimator);
        if settings.cut == ReservoirCut::Searched {
            report.metric("partition", self.units_in_parts(settings.units as usize));
            report.metric("phi_normalized_bits", self.bits / self.partition.smallest() as f64);
        }
        if let Some(dynamics) =
            self.dynamics.as_ref().filter(|_| settings.measure.contains(&Measure::Anatomy))
        {
            report.anatomy(dynamics, &self.partition);
        }
    }

    /// Each part's runs of units, as `1-128`.
    fn units_in_parts(&self, units: usize) -> Vec<Vec<String>> {
        let width = self.partition.labels().len() / SEARCHED_GROUPS;
        let first_of = |group: usize| (group * units).div_ceil(SEARCHED_GROUPS);
        let run = |rows: &[usize]| {
            let [first, last] = [rows[0], rows[rows.len() - 1]].map(|row| row / width);
            format!("{}-{}", first_of(first) + 1, first_of(last + 1))
        };
        let runs = |part: &Vec<usize>| part.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        self.partition.parts().iter().map(runs).collect()
    }
}
