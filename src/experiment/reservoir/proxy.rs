//! A reservoir's Φ proxy, by the measure and across the cut that the settings choose.

use std::{ops::Range, sync::Arc};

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
    reservoir::Tape,
    settings::{NetworkSettings, PhiMeasure, ReservoirCut, Switch},
    wording::grouped,
};

/// Under this radius the proxy has risen well past its value at the papers' 0.95.
const WEAK_RECURRENCE: f64 = 0.7;
/// On fewer validation characters than this, Φ's bias passes a bit.
const SHORT_FOR_PHI: usize = 8000;

/// A reservoir's Φ, by a proxy that watches its states and never touches them.
#[derive(Debug, Clone)]
pub struct Proxy {
    /// The figure, with what the proxy cannot see at these settings as its caveats.
    pub bits: Figure,
    /// What independent noise in each unit would score.
    pub noise_floor: Figure,
    /// For stochastic interaction, how much of it is noise that the parts merely share.
    pub shared_noise: Option<Figure>,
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
    shared_noise: Option<f64>,
    /// Of the projected dimensions.
    partition: Partition,
    anatomy: Option<Anatomy>,
}

impl Proxy {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        (tape, range): (Tape<'_>, Range<usize>),
        settings: &NetworkSettings,
        wants_anatomy: bool,
        quality: Quality,
    ) -> Result<Self> {
        let details = measured(
            Details::measure(runner, tape, range, settings, wants_anatomy, quality).await,
        )?;
        let is_papers = settings.phi_measure == PhiMeasure::StochasticInteraction;
        let label = if is_papers { "Φ, the paper's proxy" } else { "Φ, a Gaussian proxy" };
        let shared_noise = details.as_ref().ok().and_then(|phi| phi.shared_noise);
        let figure = |label, of: fn(&Details) -> f64| {
            Figure::new(label, Unit::Bits, details.as_ref().map(of).map_err(Clone::clone))
        };
        let caveats = details.iter().flat_map(|phi| blind_spots(settings, phi, tape));
        let searched = details.as_ref().ok().filter(|_| settings.cut == ReservoirCut::Searched);
        let per_dimension = |phi: &Details| phi.bits / phi.partition.min_size() as f64;
        Ok(Self {
            bits: figure(label, |phi| phi.bits).with_caveats(caveats).headline(),
            noise_floor: figure("Φ of independent noise", |phi| phi.noise_floor),
            shared_noise: shared_noise
                .map(|bits| Figure::new("Shared noise in that Φ", Unit::Bits, bits)),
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
        if let Some(shared) = &self.shared_noise {
            sheet.record("phi_shared_noise_bits", shared);
            let share = shared.number().zip(self.bits.number()).filter(|(_, whole)| *whole > 0.0);
            let share =
                share.map(|(part, whole)| format!(", or {:.0} % of it", 100.0 * part / whole));
            sheet.line("  shared noise", format!("{shared}{}", share.unwrap_or_default()));
        }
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
        tape: Tape<'_>,
        range: Range<usize>,
        settings: &NetworkSettings,
        wants_anatomy: bool,
        quality: Quality,
    ) -> Result<Self> {
        let projection = Arc::new(projection::projection(settings)?);
        let [fitted, held_out] = projection::stretches(tape, range)?;
        let transitions =
            |range| runner.sum(tape, range, Job::Transitions { projection: projection.clone() });
        let (fitted, held_out) = match quality {
            Quality::Estimate => (transitions(fitted.start..held_out.end).await?, None),
            Quality::Settled => {
                let (fitted, held_out) =
                    try_join(transitions(fitted), transitions(held_out)).await?;
                (fitted, Some(held_out))
            }
        };
        Self::new(
            settings,
            &projection,
            &fitted,
            held_out.as_ref(),
            wants_anatomy,
            runner.context.control,
        )
        .await
    }

    async fn new(
        settings: &NetworkSettings,
        projection: &Dense,
        fitted: &TransitionSums,
        held_out: Option<&TransitionSums>,
        wants_anatomy: bool,
        control: &dyn Control,
    ) -> Result<Self> {
        let (measure, is_searched) = (settings.phi_measure, settings.cut == ReservoirCut::Searched);
        let is_papers = measure == PhiMeasure::StochasticInteraction;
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
        let parts = |found: held_out::Interaction| (found.bits, Some(found.shared_noise));
        let ((bits, shared_noise), estimator) = match (&dynamics, held_out) {
            (Some(dynamics), _) if !is_papers => {
                ((dynamics.phi(measure, &partition)?, None), "plug-in")
            }
            (_, Some(held_out)) => {
                (parts(held_out::held_out_phi(fitted, held_out, &partition)?), "held-out")
            }
            (_, None) => {
                (parts(held_out::in_sample_phi(fitted, &partition)?), "in-sample, less its bias")
            }
        };
        // White noise has no dynamics, so only a measure that counts shared noise sees it.
        let noise_floor = f64::from(measure.shared_noise_count())
            * held_out::noise_floor(projection, &partition)?;
        let anatomy = match dynamics.filter(|_| wants_anatomy) {
            Some(dynamics) => Some(Anatomy::new(&dynamics, &partition, control).await?),
            None => None,
        };
        Ok(Self { bits, estimator, noise_floor, shared_noise, partition, anatomy })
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
fn blind_spots(settings: &NetworkSettings, phi: &Details, tape: Tape) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut note =
        |applies: bool, text: &str| notes.extend(applies.then(|| Note::new("phi", text)));
    let blocks = match settings.is_coupled() || settings.has_channels() {
        true => "No recurrent weight joins one block to another",
        false => "These blocks never exchange state",
    };
    let is_projected = settings.cut == ReservoirCut::Projected;
    let counts_noise = settings.phi_measure.shared_noise_count() > 0;
    note(
        settings.blocks > 1 && !is_projected,
        &format!(
            "{blocks}, yet Φ need not be 0. They all read one input, so one part tells of what \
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
            && (settings.units != NetworkSettings::default().units
                || phi.noise_floor > phi.bits / 4.0),
        &format!(
            "Independent noise would score {:.1} bits at this size, through the projection alone. \
             Φ cannot be compared between sizes.",
            phi.noise_floor
        ),
    );
    if let Tape::Text(text) = tape {
        note(
            text.len() < SHORT_FOR_PHI,
            &format!(
                "On only {} validation characters Φ comes out too high, by several bits on the \
                 shortest texts.",
                grouped(text.len())
            ),
        );
    }
    note(
        settings.attention_gain > 0.0 && matches!(tape, Tape::Text(_)),
        "The attention term is stronger here than in the Φ paper at the same gain. Its effect on Φ agrees.",
    );
    notes
}
