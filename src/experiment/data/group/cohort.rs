//! A group's input: every subject, measured as its files are read.

use std::sync::Arc;

use super::{Member, Row, Subject, subjects::table_of};
use crate::{
    Control, Error, Result,
    control::Part,
    experiment::{Hashes, Input, Sheet},
    io::Sources,
    math::parallel::{in_long_stage, threads},
    settings::GroupSettings,
    table::Series,
    wording::quoted,
};

const STAGE: &str = "measuring the files";
/// Enough of each hash to tell files apart, and few enough for a link to hold many.
const HASH_DIGITS: usize = 16;

/// The measured subjects of a group.
#[derive(Debug, Clone)]
pub struct Cohort {
    /// In the order of [`Subject::all`].
    pub members: Vec<Member>,
    settings: GroupSettings,
}

impl Cohort {
    /// From members that were measured with these settings. A copy of an earlier file is set aside,
    /// since the test would count it as another subject.
    pub fn new(settings: &GroupSettings, mut members: Vec<Member>) -> Self {
        let (files, mut seen) = (settings.files(), Vec::<(usize, String)>::new());
        for Member { rows, hashes } in &mut members {
            let original = |(_, hash): &(usize, String)| {
                seen.iter().find(|(_, own)| own == hash && !hash.is_empty())
            };
            if let Some(&(original, _)) = hashes.iter().find_map(original) {
                let why = format!("it has the same contents as {}", quoted(files[original].0));
                *rows = hashes
                    .iter()
                    .map(|&(file, _)| Row::failed(files[file].0, why.clone()))
                    .collect();
            } else if rows.iter().any(|row| row.figures.is_ok()) {
                seen.extend_from_slice(hashes);
            }
        }
        Self { members, settings: settings.clone() }
    }
}

impl Input<GroupSettings> for Cohort {
    const IS_TIMED: bool = true;

    async fn load(
        settings: &GroupSettings,
        sources: &dyn Sources,
        control: &dyn Control,
    ) -> Result<Arc<Self>> {
        let (subjects, mut members) = (Subject::all(settings), Vec::new());
        let share = |done: usize| done as f64 / subjects.len() as f64;
        for batch in subjects.chunks(threads()) {
            let shares = share(members.len())..share(members.len() + batch.len());
            let part = Part { whole: control, stage: STAGE, shares };
            let fetched = batch.iter().map(|subject| (subject, subject.fetch(settings, sources)));
            let measure = async |(subject, contents), own: &dyn Control| {
                // Its own stages would each run from 0 to 1.
                let unheard = Part { whole: own, stage: STAGE, shares: 0.0..0.0 };
                Member::new(settings, subject, contents, &unheard).await
            };
            members.extend(in_long_stage(&part, STAGE, fetched, measure).await?);
        }
        Ok(Arc::new(Self::new(settings, members)))
    }

    fn hashes(
        settings: &GroupSettings,
        sources: &dyn Sources,
        control: &dyn Control,
    ) -> Result<Hashes> {
        let of_file = |file: usize| {
            let own = crate::settings::PhiSettings {
                table: table_of(settings, file),
                ..settings.phi.clone()
            };
            Some((file, Series::hashes(&own, sources, control).ok()?.pop()?.1))
        };
        let found = Vec::from_iter((0..settings.files().len()).filter_map(of_file));
        Ok(vec![("data-hash", joined(settings, found.iter()))])
    }

    fn check(&self, settings: &GroupSettings) -> Result<()> {
        let refusal = "this cohort was measured with other settings";
        (self.settings == *settings).then_some(()).ok_or(Error::Input(refusal.into()))
    }

    fn describe(&self, settings: &GroupSettings, sheet: &mut Sheet) {
        sheet.setting(
            "data-hash",
            joined(settings, self.members.iter().flat_map(|member| &member.hashes)),
        );
    }
}

/// The setting `data-hash`. A file that was not read keeps the hash that it was asked for by.
fn joined<'a>(
    settings: &'a GroupSettings,
    found: impl Iterator<Item = &'a (usize, String)>,
) -> String {
    let mut hashes = Vec::from_iter(settings.files().into_iter().map(|(_, hash)| hash));
    found.for_each(|(file, hash)| hashes[*file] = hash.get(..HASH_DIGITS).unwrap_or(hash));
    if hashes.iter().all(|hash| hash.is_empty()) { String::new() } else { hashes.join(",") }
}
