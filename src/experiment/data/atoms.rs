//! The experiment that gives a series' information atoms alone, with no search for a cut.

use serde_json::{Value as Json, json};

use super::{Decomposition, Removed, decomposition::SUMMARIES, prepare::Prepared};
use crate::{
    Error, Result,
    experiment::{Context, Experiment, Outcome, Sheet},
    figure::Note,
    phi::atoms::Atoms,
    settings::AtomsSettings,
    table::Series,
    wording::grouped,
};

/// Decomposes what each pair of a time series' variables carries from its past to its present.
#[derive(Debug)]
pub struct Decompose;

/// A series' atoms, when they are all that was asked for.
#[derive(Debug, Clone)]
pub struct Decomposed {
    /// Of all its transitions.
    pub atoms: Decomposition,
    /// What was taken out before measuring.
    pub removed: Removed,
    caveats: Vec<Note>,
    step: Option<f64>,
}

impl Experiment for Decompose {
    type Settings = AtomsSettings;
    type Input = Series;
    type Outcome = Decomposed;
    const ABOUT: &'static str =
        "Split what each pair of variables carries into synergy, redundancy and 14 more atoms";
    const ARGUMENT: Option<&'static str> = Some("data");
    const TABULATES: Option<&'static str> = Some("pair of variables");

    fn check(_: &AtomsSettings, series: &Series, _: Context) -> Result<()> {
        let refusal = "atoms need 2 columns of numbers or more, and there is 1";
        (series.names.len() > 1).then_some(()).ok_or(Error::Input(refusal.into()))
    }

    fn is_redrawn(settings: &AtomsSettings) -> bool {
        settings.table.is_simulated()
    }

    async fn run(
        settings: &AtomsSettings,
        series: &Series,
        context: Context<'_>,
    ) -> Result<Decomposed> {
        let Prepared { recording, removed, mut caveats, step, .. } =
            Prepared::by_pairs(&settings.preparation, series, settings.time_step, context.control)
                .await?;
        if series.conditions.len() > 1 {
            let text = "These are the atoms of all the conditions together. The command group, with \
                        atoms on, gives each condition's means.";
            caveats.push(Note::new("atoms", text));
        }
        let atoms =
            Decomposition::new(&recording.sample(settings.lag as usize, 1), recording.names())?;
        Ok(Decomposed { atoms, removed, caveats, step })
    }
}

impl Outcome for Decomposed {
    fn describe(&self, sheet: &mut Sheet) {
        let Decomposition { names, transitions, .. } = &self.atoms;
        self.atoms.describe(sheet);
        sheet.fact("variables", names.len());
        sheet.fact("transitions", *transitions);
        sheet.line(
            "Data",
            format!("{} variables, {} transitions", names.len(), grouped(*transitions)),
        );
        self.caveats.iter().for_each(|note| sheet.note(note.clone()));
        self.removed.describe(self.step, sheet);
    }

    fn table(&self) -> Option<Vec<Vec<Json>>> {
        let Decomposition { names, pairs, .. } = &self.atoms;
        let summaries = SUMMARIES.into_iter().map(|(name, ..)| name.into());
        let figures = summaries.chain(Atoms::names()).map(|name| json!(name + "_bits"));
        let header = [json!("x"), json!("y")].into_iter().chain(figures).collect();
        let row = |(pair, atoms): &([usize; 2], Option<Atoms>)| {
            let summaries = SUMMARIES.map(|(.., of)| atoms.as_ref().map(of));
            let figures =
                summaries.into_iter().chain((0..16).map(|at| atoms.map(|own| own.bits()[at])));
            pair.iter().map(|&own| json!(names[own])).chain(figures.map(Json::from)).collect()
        };
        Some([header].into_iter().chain(pairs.iter().map(row)).collect())
    }
}
