//! Analyses the network in each state that is asked for.

use super::{Analysis, ExactMeasure, Findings, IitSettings, Substrate};
use crate::{
    Control, Error, Result,
    experiment::{Context, Experiment},
    math::parallel::in_long_stage,
    phi::exact::{self, Candidate, MAX_COMPLEX_UNITS, MAX_LISTED_UNITS, MAX_STRUCTURE_UNITS},
};

/// Finds the exact Φ of a small network.
#[derive(Debug)]
pub struct Iit;

/// Whether the structure, the complexes and the listing are wanted. System φ always is, since the structure rests on it.
fn plan(settings: &IitSettings, units: usize, is_every_state: bool) -> Result<[bool; 3]> {
    let wanted = |measure: ExactMeasure, quick: usize, most: usize| {
        if settings.measure.contains(&measure) && units > most {
            return Err(Error::Input(format!(
                "the measure {measure} allows {most} units at most, and the system has {units}. Choose fewer with units, or ask only for system"
            )));
        }
        let is_quick = units + if is_every_state { 2 } else { 0 } <= quick;
        Ok(settings.measure.contains(&measure)
            || settings.measure.contains(&ExactMeasure::Auto) && is_quick)
    };
    Ok([
        wanted(ExactMeasure::Structure, 8, MAX_STRUCTURE_UNITS)?,
        wanted(ExactMeasure::Complexes, 10, MAX_COMPLEX_UNITS)?,
        wanted(ExactMeasure::Listing, 0, MAX_LISTED_UNITS)?,
    ])
}

impl Experiment for Iit {
    type Settings = IitSettings;
    type Input = Substrate;
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Find the exact Φ of a small network, by integrated information theory 4.0";

    fn is_redrawn(_: &IitSettings) -> bool {
        false
    }

    async fn run(
        settings: &IitSettings,
        substrate: &Substrate,
        context: Context<'_>,
    ) -> Result<Findings> {
        let ((states, is_every_state), units) =
            (substrate.states(settings)?, substrate.system(settings)?);
        let [wants_structure, wants_complexes, wants_listing] =
            plan(settings, units.count_ones() as usize, is_every_state)?;
        let analyse = async |state: usize, control: &dyn Control| {
            let candidate = Candidate::new(&substrate.network, units, state)?;
            let system = exact::evaluate(&candidate, control).await?;
            let (mut structure, mut complexes) = (None, None);
            if wants_structure {
                structure = Some(exact::unfold(&candidate, &system, control).await?);
            }
            if wants_complexes {
                complexes =
                    Some(exact::complexes(&substrate.network, units, state, control).await?);
            }
            let listed_phi = wants_listing.then(|| exact::list_partitions(&candidate));
            Ok(Analysis::new(units, state, system, listed_phi, structure, complexes))
        };
        let analyses = match states[..] {
            [state] => vec![analyse(state, context.control).await?],
            _ => in_long_stage(context.control, "measuring each state", states, analyse).await?,
        };
        Ok(Findings {
            states: analyses.iter().map(|own| substrate.spelled(own.state)).collect(),
            analyses,
            names: substrate.names.clone(),
            is_every_state,
            is_cut_short: settings.measure.contains(&ExactMeasure::Auto)
                && !(wants_structure && wants_complexes),
        })
    }
}
