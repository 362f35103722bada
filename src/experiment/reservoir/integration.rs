//! A reservoir's Φ, by the measure and across the cut that the settings choose.

use std::sync::Arc;

use futures::future::try_join;

use super::{Quality, runner::Runner};
use crate::{
    Control, Result,
    error::measured,
    experiment::{Anatomy, Sheet},
    figure::{Figure, Note, Unit},
    math::dense::Dense,
    phi::{
        Dynamics, Partition,
        gaussian::{held_out, transitions::TransitionSums},
        search::Search,
    },
    readout::{
        projection::{self, SEARCHED_GROUPS},
        task::Job,
    },
    settings::{Measure, PhiMeasure, ReservoirCut, ReservoirSettings, Switch},
    wording::grouped,
};

/// Under this radius the proxy has risen well past its value at the papers' 0.95.
const WEAK_RECURRENCE: f64 = 0.7;
/// On fewer validation characters than this, Φ's bias passes a bit.
const SHORT_FOR_PHI: usize = 8000;

/// A reservoir's Φ.
#[derive(Debug, Clone)]
pub struct Integration {
    /// The figure, with what the proxy cannot see at these settings as its caveats.
    pub bits: Figure,
    /// What independent noise in each unit would score.
    pub noise_floor: Figure,
    /// How the figure was estimated, if there is one.
    pub estimator: Option<&'static str>,
    /// A searched cut: each part's ranges of units, as `1-128`.
    pub partition: Option<Vec<Vec<String>>>,
    /// Across a searched cut, Φ for each dimension of the smaller part.
    pub normalized: Option<Figure>,
    /// Every measure across the same cut, if that was asked for.
    pub anatomy: Option<Anatomy>,
    /// The measure and the cut, in words.
    method: String,
}

struct Details {
    bits: f64,
    estimator: &'static str,
    noise_floor: f64,
    /// Of the projected dimensions.
    partition: Partition,
    anatomy: Option<Anatomy>,
}

impl Integration {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        valid: &[u8],
        settings: &ReservoirSettings,
        quality: Quality,
    ) -> Result<Self> {
        let details = measured(Details::measure(runner, valid, settings, quality).await)?;
        let figure = |label, of: fn(&Details) -> f64| {
            Figure::new(label, Unit::Bits, details.as_ref().map(of).map_err(Clone::clone))
        };
        let caveats = details.iter().flat_map(|phi| blind_spots(settings, phi, valid.len()));
        let searched = details.as_ref().ok().filter(|_| settings.cut == ReservoirCut::Searched);
        let per_dimension = |phi: &Details| phi.bits / phi.partition.min_size() as f64;
        Ok(Self {
            bits: figure("Φ (Gaussian proxy)", |phi| phi.bits).with_caveats(caveats).headline(),
            noise_floor: figure("Φ of independent noise", |phi| phi.noise_floor),
            estimator: details.as_ref().ok().map(|phi| phi.estimator),
            partition: searched.map(|phi| units_in_parts(&phi.partition, settings.units as usize)),
            normalized: searched.map(|_| figure("Φ for each dimension", per_dimension)),
            method: format!("{}, {} cut", settings.phi_measure, settings.cut),
            anatomy: details.ok().and_then(|phi| phi.anatomy),
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.record("phi_bits", &self.bits);
        sheet.status("phi_status", &self.bits);
        sheet.record("phi_noise_floor_bits", &self.noise_floor);
        let aside = |noise| format!(" ({}; independent noise: {noise:.2})", self.method);
        let aside = self.noise_floor.number().map(aside).unwrap_or_default();
        sheet.line(&self.bits.label, format!("{}{aside}", self.bits));
        self.estimator.iter().for_each(|&estimator| sheet.fact("phi_estimator", estimator));
        if let Some(parts) = &self.partition {
            sheet.fact("partition", parts.clone());
            sheet.line(
                "  units cut",
                Vec::from_iter(parts.iter().map(|part| part.join(","))).join(" | "),
            );
        }
        self.normalized.iter().for_each(|figure| sheet.record("phi_normalized_bits", figure));
        self.anatomy.iter().for_each(|anatomy| anatomy.show(sheet));
    }
}

impl Details {
    async fn measure(
        runner: &Runner<'_>,
        valid: &[u8],
        settings: &ReservoirSettings,
        quality: Quality,
    ) -> Result<Self> {
        let projection = Arc::new(projection::projection(settings)?);
        let [fitted, held_out] = projection::stretches(valid.len())?;
        let transitions =
            |range| runner.sum(valid, range, Job::Transitions { projection: projection.clone() });
        let (fitted, held_out) = match quality {
            Quality::Estimate => (transitions(0..held_out.end).await?, None),
            Quality::Settled => {
                let (fitted, held_out) =
                    try_join(transitions(fitted), transitions(held_out)).await?;
                (fitted, Some(held_out))
            }
        };
        Self::new(settings, &projection, &fitted, held_out.as_ref(), runner.context.control).await
    }

    async fn new(
        settings: &ReservoirSettings,
        projection: &Dense,
        fitted: &TransitionSums,
        held_out: Option<&TransitionSums>,
        control: &dyn Control,
    ) -> Result<Self> {
        let (measure, is_searched) = (settings.phi_measure, settings.cut == ReservoirCut::Searched);
        let is_papers = measure == PhiMeasure::StochasticInteraction;
        let wants_anatomy = settings.measure.contains(&Measure::Anatomy);
        // The papers' estimator alone needs no fit of the whole.
        let mut dynamics = None;
        if !is_papers || is_searched || wants_anatomy {
            let all = TransitionSums::total([fitted].into_iter().chain(held_out));
            dynamics = Some(Dynamics::new(&held_out::covariance(&all)?)?);
        }
        let partition = match &dynamics {
            Some(dynamics) if is_searched => {
                let search =
                    Search { dynamics, measure, normalized: settings.normalize == Switch::On };
                search.between_groups(projection.rows() / SEARCHED_GROUPS, control).await?.partition
            }
            _ => Partition::halves(projection.rows()),
        };
        let (bits, estimator) = match (&dynamics, held_out) {
            (Some(dynamics), _) if !is_papers => (dynamics.phi(measure, &partition)?, "plug-in"),
            (_, Some(held_out)) => {
                (held_out::held_out_phi(fitted, held_out, &partition)?, "held-out")
            }
            (_, None) => (held_out::in_sample_phi(fitted, &partition)?, "in-sample, less its bias"),
        };
        // White noise has no dynamics, so only a measure that counts shared noise sees it.
        let noise_floor = f64::from(measure.shared_noise_count())
            * held_out::noise_floor(projection, &partition)?;
        let anatomy = match dynamics.filter(|_| wants_anatomy) {
            Some(dynamics) => Some(Anatomy::new(&dynamics, &partition, control).await?),
            None => None,
        };
        Ok(Self { bits, estimator, noise_floor, partition, anatomy })
    }
}

/// Each part's ranges of units, as `1-128`.
fn units_in_parts(partition: &Partition, units: usize) -> Vec<Vec<String>> {
    let width = partition.variables() / SEARCHED_GROUPS;
    let first_of = |group: usize| (group * units).div_ceil(SEARCHED_GROUPS);
    let range = |rows: &[usize]| {
        let [first, last] = [rows[0], rows[rows.len() - 1]].map(|row| row / width);
        format!("{}-{}", first_of(first) + 1, first_of(last + 1))
    };
    let ranges = |part: &Vec<usize>| part.chunk_by(|a, b| a + 1 == *b).map(range).collect();
    partition.parts().iter().map(ranges).collect()
}

/// What the Φ proxy cannot see, where the settings have reached such a case.
fn blind_spots(settings: &ReservoirSettings, phi: &Details, characters: usize) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut note =
        |applies: bool, text: &str| notes.extend(applies.then(|| Note::new("phi", text)));
    let channels = settings.attention_gain > 0.0 || settings.quadratic_gain > 0.0;
    let blocks = match settings.is_coupled() || channels {
        true => "No recurrent weight joins one block to another",
        false => "These blocks never exchange state",
    };
    let is_projected = settings.cut == ReservoirCut::Projected;
    let counts_noise = settings.phi_measure.shared_noise_count() > 0;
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
    notes
}
