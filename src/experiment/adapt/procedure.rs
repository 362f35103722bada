//! Practises each agent that is not given, examines it, and watches it.

use super::{Findings, Pupil, Saved, Show, findings::Marks};
use crate::{
    Control, Result,
    agent::{Examination, Practice, Practised},
    control::Part,
    error::measured,
    experiment::{Context, Experiment},
    math::parallel::in_long_stage,
    settings::{AdaptSettings, Cell, Fault, Lesion},
};

const PRACTISING: &str = "practising";
const EXAMINING: &str = "examining";

/// Lets agents practise on random faults, and then strikes them with their weights frozen.
#[derive(Debug)]
pub struct Adapt;

impl Experiment for Adapt {
    type Settings = AdaptSettings;
    type Input = Saved;
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Let an agent practise on faults, freeze its weights, and see if it heals";
    const IS_SERIAL: bool = true;
    const SAVES: bool = true;

    async fn run(
        settings: &AdaptSettings,
        saved: &Saved,
        context: Context<'_>,
    ) -> Result<Findings> {
        let mut pupils =
            Vec::from_iter(saved.chosen(settings)?.into_iter().cloned().map(Pupil::from));
        if pupils.is_empty() {
            let one = async |&cell: &Cell, own: &dyn Control| practise(settings, cell, own).await;
            pupils = in_long_stage(context.control, PRACTISING, settings.cell.cells(), one).await?;
        }
        examine(settings, pupils, None, context.control).await
    }
}

/// Trains one agent. One that diverges is an answer, and not an error.
pub async fn practise(
    settings: &AdaptSettings,
    cell: Cell,
    control: &dyn Control,
) -> Result<Pupil> {
    let (mut practice, mut outcome) =
        (Practice::new(cell, &settings.practice, settings.seed), Ok(()));
    while outcome.is_ok() && practice.progress() < 1.0 {
        control.progress(PRACTISING, practice.progress());
        control.pause().await?;
        outcome = practice.update();
    }
    Ok(Pupil { cell, agent: outcome.map(|()| practice.agent), practice_curve: practice.useful })
}

/// Examines agents that have practised, and watches them if the settings ask for that. `earlier`
/// findings spare the examination if only the watching differs.
pub async fn examine(
    settings: &AdaptSettings,
    pupils: Vec<Pupil>,
    earlier: Option<&Findings>,
    control: &dyn Control,
) -> Result<Findings> {
    let unwatched =
        |own: &AdaptSettings| AdaptSettings { watch: 0, events: String::new(), ..own.clone() };
    let earlier = earlier.filter(|earlier| {
        unwatched(&earlier.settings) == unwatched(settings) && earlier.pupils == pupils
    });
    let one = async |(place, pupil): (usize, &Pupil), own: &dyn Control| {
        let agent = pupil.agent.as_ref().map_err(Clone::clone)?;
        let marks = match earlier {
            Some(earlier) => earlier.marks[place].clone()?,
            None => mark(settings, agent, own).await?,
        };
        let watching = Part { whole: own, stage: EXAMINING, shares: 0.9..1.0 };
        Ok((marks, measured(Show::to_the_end(settings, agent, &watching).await)?))
    };
    let one = async |pupil, own: &dyn Control| {
        Ok(match measured(one(pupil, own).await)? {
            Ok((marks, watched)) => (Ok(marks), watched),
            Err(why) => (Err(why), Ok(Vec::new())),
        })
    };
    let each = in_long_stage(control, EXAMINING, pupils.iter().enumerate(), one).await?;
    let (marks, watched) = each.into_iter().unzip();
    Ok(Findings { pupils, marks, watched, settings: settings.clone() })
}

async fn mark(settings: &AdaptSettings, whole: &Practised, control: &dyn Control) -> Result<Marks> {
    let (agent, fault) = (whole.with_lesion(settings.lesion), settings.fault);
    let sit = async |agent: &Practised, fault, with_causal, share: f64| {
        control.progress(EXAMINING, share);
        Examination::of(agent, fault, with_causal, settings.seed, control).await
    };
    let main = sit(&agent, Some(fault), true, 0.0).await?;
    let (auto_phi, causal) = main.responses(&sit(&agent, None, true, 0.25).await?);

    let (mut faults, mut lesions) = (Vec::new(), Vec::new());
    for other in Fault::ALL {
        let seen = if other == fault {
            Ok(main.clone())
        } else {
            measured(sit(&agent, Some(other), false, 0.5).await)?
        };
        faults.push((other, seen));
    }
    for lesion in Lesion::ALL.into_iter().filter(|_| settings.lesion == Lesion::None) {
        let harmed = agent.with_lesion(lesion);
        if harmed != agent {
            lesions.push((lesion, measured(sit(&harmed, Some(fault), false, 0.7).await)?));
        }
    }
    Ok(Marks { main, auto_phi, causal, faults, lesions })
}
