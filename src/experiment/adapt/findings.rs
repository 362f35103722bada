//! How each agent did in its examination.

use crate::{
    Measured,
    agent::{Examination, Practised, Response, Sight},
    experiment::{Outcome, Sheet},
    figure::{Figure, Note, Unit, Value},
    io::Archive,
    math::statistics::binned,
    settings::{AdaptSettings, Cell, Fault, Lesion},
    wording::grouped,
};

/// The practice curve has at most this many points.
const CURVE_POINTS: usize = 100;

/// An agent after practice.
#[derive(Debug, Clone, PartialEq)]
pub struct Pupil {
    /// The kind of agent.
    pub cell: Cell,
    /// Its weights, unless practice diverged.
    pub agent: Measured<Practised>,
    /// The share of useful moves in each update. An agent from a file has none.
    pub practice_curve: Vec<f64>,
}

impl From<Practised> for Pupil {
    fn from(agent: Practised) -> Self {
        Self { cell: agent.cell, agent: Ok(agent), practice_curve: Vec::new() }
    }
}

/// How each agent did in its examination.
#[derive(Debug, Clone)]
pub struct Findings {
    /// One for each cell.
    pub pupils: Vec<Pupil>,
    pub(super) marks: Vec<Measured<Marks>>,
    /// What each did while it was watched. One that has no marks is not watched.
    pub(super) watched: Vec<Measured<Vec<Sight>>>,
    pub(super) settings: AdaptSettings,
}

#[derive(Debug, Clone)]
pub(super) struct Marks {
    /// On the fault that the settings name.
    pub main: Examination,
    pub auto_phi: Option<Response>,
    pub causal: Response,
    pub faults: Vec<(Fault, Measured<Examination>)>,
    /// For each part that the agent has.
    pub lesions: Vec<(Lesion, Measured<Examination>)>,
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        sheet.note(Note::new("world", "This world is phiscope's own, and not the RIIU paper's. In the paper an agent recovers by changing its weights, but here they are frozen."));
        sheet.line(
            "Fault",
            format!("{}, after {} steps", self.settings.fault.label(), Examination::FAULT_STEP),
        );
        for ((pupil, marks), watched) in self.pupils.iter().zip(&self.marks).zip(&self.watched) {
            let parameters = pupil.agent.as_ref().map(Practised::parameters).ok();
            let lesion = Some(self.settings.lesion)
                .filter(|&lesion| pupil.cell.has_phi() && lesion != Lesion::None);
            let about =
                parameters.map(|count| format!("{} parameters", grouped(count))).into_iter();
            let about =
                about.chain(lesion.map(|lesion| format!("with its {lesion} signal silenced")));
            sheet.line(pupil.cell.label(), Vec::from_iter(about).join("; "));
            let prefix = if self.pupils.len() > 1 { pupil.cell.prefix() } else { String::new() };
            sheet.section(&prefix, pupil.cell.label(), |sheet| {
                let [before, last, repair] = figures(&marks.clone().map(|marks| marks.main));
                sheet.show("useful_before", &before);
                sheet.show("useful_final", &last.headline());
                sheet.show("repair_steps", &repair.clone().headline());
                sheet.status("repair_status", &repair);
                marks.iter().for_each(|marks| marks.describe(sheet));
                describe_watching(watched, sheet);
                sheet.fact("parameters", parameters);
                sheet.series("practice_useful", binned(&pupil.practice_curve, CURVE_POINTS));
            });
        }
    }

    fn save(&self, archive: &mut Archive) {
        self.pupils.iter().flat_map(|pupil| &pupil.agent).for_each(|agent| agent.save(archive));
    }
}

/// The useful moves before the fault and at the end, and the steps that repair took.
fn figures(seen: &Measured<Examination>) -> [Figure; 3] {
    let value =
        |of: fn(&Examination) -> Value| Value::from(seen.as_ref().map(of).map_err(Clone::clone));
    [
        Figure::new(
            "Useful moves before the fault",
            Unit::Share,
            value(|seen| seen.useful_before().into()),
        ),
        Figure::new(
            "Useful moves at the end",
            Unit::Share,
            value(|seen| seen.useful_final().into()),
        ),
        Figure::new("Repair", Unit::Steps, value(Examination::repair_steps)),
    ]
}

impl Marks {
    fn describe(&self, sheet: &mut Sheet) {
        let [all, faulty] = self.main.self_model_final();
        sheet.show(
            "self_model_accuracy",
            &Figure::new("Self-model right at the end", Unit::Share, all),
        );
        let faulty =
            Figure::new("Self-model right about the faulty actuators", Unit::Share, faulty);
        sheet.show("self_model_faulty_accuracy", &faulty);
        if let Some(response) = &self.auto_phi {
            describe_response(response, "auto_phi", "Auto-Φ", Unit::Share, sheet);
        }
        describe_response(&self.causal, "causal", "Causal integration", Unit::Percent, sheet);

        let faults = self
            .faults
            .iter()
            .map(|(fault, seen)| (fault.name().into(), fault.label().into(), seen));
        let lesions = self.lesions.iter().map(|(lesion, seen)| {
            (format!("without_{lesion}"), lesion.label().replacen("The", "Without the", 1), seen)
        });
        for (name, label, seen) in faults.chain::<_>(lesions) {
            let [before, last, repair] = figures(seen);
            sheet.line(
                &label,
                format!(
                    "useful moves: {before} before the fault, {last} at the end; repair: {repair}"
                ),
            );
            for (metric, figure) in
                [("useful_before", before), ("useful_final", last), ("repair_steps", repair)]
            {
                let label = format!("{}: {}", figure.label, label);
                sheet.record(&format!("{name}_{metric}"), &Figure { label, ..figure });
            }
        }

        sheet.series("useful", self.main.useful.iter().copied());
        sheet.series("self_model", self.main.self_model.iter().map(|shares| shares[0]));
        if self.auto_phi.is_some() {
            sheet.series("auto_phi", self.main.auto_phi.iter().copied());
        }
    }
}

fn describe_watching(watched: &Measured<Vec<Sight>>, sheet: &mut Sheet) {
    match watched {
        Err(why) => sheet.note(Note::new("watch", format!("While it was watched, it {why}."))),
        Ok(sights) if sights.is_empty() => {}
        Ok(sights) => {
            sheet.series("watch_useful", sights.iter().map(|sight| sight.useful));
            sheet.series("watch_auto_phi", sights.iter().filter_map(|sight| sight.auto_phi));
            sheet.series("watch_causal_percent", sights.iter().map(|sight| sight.causal_percent));
            sheet.line(
                "Goals reached while watched",
                sights[sights.len() - 1].goals_reached.to_string(),
            );
        }
    }
}

fn describe_response(response: &Response, name: &str, label: &str, unit: Unit, sheet: &mut Sheet) {
    let figure = |what: &str, unit, value: &Measured<f64>| {
        Figure::new(format!("{label} {what}"), unit, value.clone())
    };
    let suffix = if unit == Unit::Percent { "_percent" } else { "" };
    sheet.show(&format!("{name}{suffix}"), &figure("before the fault", unit, &response.before));
    sheet.show(&format!("{name}_after{suffix}"), &figure("just after it", unit, &response.after));
    let change = figure("after the fault, minus that of unharmed lives", unit, &response.change);
    sheet.record(&format!("{name}_change{suffix}"), &change);
    let foresight = figure(
        "after the fault, its rank correlation with later useful moves",
        Unit::None,
        &response.foresight,
    );
    sheet.record(&format!("{name}_spearman"), &foresight);
}
