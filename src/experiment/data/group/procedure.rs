//! The steps from a group's members to its findings.

use super::{Cohort, Comparison, Findings, Row, subjects::table_of};
use crate::{
    Error, Result,
    experiment::{Context, Experiment, data::procedure::counts_noise},
    settings::GroupSettings,
    wording::quoted,
};

/// Measures the Φ of each of several recordings, and compares two conditions across them.
#[derive(Debug)]
pub struct Group;

impl Experiment for Group {
    type Settings = GroupSettings;
    type Input = Cohort;
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Measure the Φ of several recordings, and compare two conditions across them";
    const ARGUMENT: Option<&'static str> = Some("data");
    const FOR_SEVERAL: Option<&'static str> = Some("group");
    const TABULATES: Option<&'static str> = Some("file and condition");

    fn check(_: &GroupSettings, cohort: &Cohort, _: Context) -> Result<()> {
        let mut rows = cohort.members.iter().flat_map(|member| &member.rows);
        match rows.clone().next() {
            Some(Row { file, figures: Err(why), .. }) if rows.all(|row| row.figures.is_err()) => {
                Err(Error::Input(format!("no file could be measured. In {}: {why}", quoted(file))))
            }
            _ => Ok(()),
        }
    }

    fn is_redrawn(settings: &GroupSettings) -> bool {
        (0..settings.files().len()).all(|file| table_of(settings, file).is_simulated())
    }

    async fn run(settings: &GroupSettings, cohort: &Cohort, _: Context<'_>) -> Result<Findings> {
        let members = cohort.members.clone();
        let mut findings = Findings {
            members,
            comparison: None,
            caveats: Vec::from_iter(counts_noise(&settings.phi)),
        };
        let found =
            Vec::from_iter(findings.conditions().into_iter().filter(|name| !name.is_empty()));
        let pair = settings.pair().or(found.try_into().ok()).map(|pair| pair.map(String::from));
        findings.comparison =
            pair.map(|pair| Comparison::new(&findings.members, pair, settings.phi.table.seed));
        Ok(findings)
    }
}
