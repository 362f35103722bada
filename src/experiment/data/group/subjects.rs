//! Which files belong together, and how they are read.

use std::collections::BTreeSet;

use crate::{
    Control, Error, Result, Unattended,
    control::at_once,
    experiment::data::simulated,
    io::Sources,
    settings::{GroupSettings, TableSettings},
    table::{Series, check_hash},
    wording::quoted,
};

/// One file, or a file for each of the two paired conditions.
#[derive(Debug, Clone, PartialEq)]
pub struct Subject {
    /// Their places among [`GroupSettings::files`].
    pub files: Vec<usize>,
}

/// A file as it is handed to the thread that will measure it.
#[derive(Debug)]
pub enum Contents {
    /// Not yet parsed.
    Bytes(Vec<u8>),
    /// Ready to be measured.
    Series(Box<Series>),
}

impl Subject {
    /// In the order of their first files. Two files are one subject's if their names differ by just
    /// the paired conditions, as `sub-01_rest.edf` and `sub-01_task.edf` do.
    pub fn all(settings: &GroupSettings) -> Vec<Self> {
        let names = Vec::from_iter(settings.files().into_iter().map(|(name, _)| name));
        let mut subjects = Vec::from_iter((0..names.len()).map(|file| Self { files: vec![file] }));
        let Some(pair) = settings.pair() else { return subjects };
        let place = |other: String| names.iter().position(|name| *name == other);
        let partners_of =
            |name: &&str| BTreeSet::from_iter(renamings(name, pair).filter_map(place));
        let partners = Vec::from_iter(names.iter().map(partners_of));
        for (file, own) in partners.iter().enumerate() {
            // With 01,02, three names lead to `sub-02_ses-02`. A guess could pair two people.
            let Some(&partner) = own.first().filter(|_| own.len() == 1) else { continue };
            let mut others = names.iter().zip(&partners).filter(|(name, _)| **name != names[file]);
            let has_rival = others.any(|(_, theirs)| theirs.contains(&partner));
            if !has_rival && [file, partner].iter().all(|&own| subjects[own].files.len() == 1) {
                subjects[file].files.push(partner);
                subjects[partner].files.clear();
            }
        }
        subjects.retain(|subject| !subject.files.is_empty());
        subjects
    }

    /// What its files are called in a result. Simulated ones are numbered.
    pub(super) fn names(&self, settings: &GroupSettings) -> Vec<String> {
        let name = |&file: &usize| match table_of(settings, file) {
            table if table.is_simulated() => format!("{} {}", table.data, file + 1),
            table => table.data,
        };
        self.files.iter().map(name).collect()
    }

    /// Each of its files, or why that could not be had.
    pub fn fetch(&self, settings: &GroupSettings, sources: &dyn Sources) -> Vec<Result<Contents>> {
        let fetch = |&file: &usize| {
            let table = table_of(settings, file);
            if sources.held(&table.data).is_some() {
                // It cannot be handed to another thread, and there is next to nothing to parse.
                let series = Series::named(&table.data, sources, &table.reading, &Unattended);
                return Ok(Contents::Series(at_once(series)?.into()));
            } else if !table.is_simulated() {
                return sources.open(&table.data)?.read_all().map(Contents::Bytes);
            }
            // Each simulated subject is another draw, and those of neighbouring seeds lie far apart.
            let seed = table.seed.wrapping_mul(0x9E37_79B1).wrapping_add(file as u32);
            let table = TableSettings { seed, ..table };
            Ok(Contents::Series(simulated(&table)?.into()))
        };
        self.files.iter().map(fetch).collect()
    }

    /// Its one recording. Each file that is read adds its hash to `hashes`.
    pub(super) async fn read(
        &self,
        settings: &GroupSettings,
        contents: Vec<Result<Contents>>,
        hashes: &mut Vec<(usize, String)>,
        control: &dyn Control,
    ) -> Result<Series> {
        let mut all = Vec::new();
        for (&file, contents) in self.files.iter().zip(contents) {
            let table = table_of(settings, file);
            let read = async {
                let series = match contents? {
                    Contents::Bytes(bytes) => {
                        Series::read_under(bytes[..].into(), &table.reading, control).await?
                    }
                    Contents::Series(series) => *series,
                };
                check_hash(&series.hash, &table.data_hash).map(|()| series)
            };
            let which = if self.files.len() > 1 {
                format!("in {}, ", quoted(&table.data))
            } else {
                String::new()
            };
            let series = read.await.map_err(|error: Error| error.within(which))?;
            hashes.push((file, series.hash.clone()));
            all.push(series);
        }
        match settings.pair().filter(|_| all.len() > 1) {
            Some(pair) => Series::of_conditions(pair.into_iter().zip(all)),
            None => Ok(all.swap_remove(0)),
        }
    }
}

/// The settings that name one of the files.
pub(super) fn table_of(settings: &GroupSettings, file: usize) -> TableSettings {
    let (name, hash) = settings.files()[file];
    TableSettings { data: name.into(), data_hash: hash.into(), ..settings.phi.table.clone() }
}

/// The name with the second condition in place of the first: everywhere, and then at each place.
fn renamings(name: &str, [first, second]: [&str; 2]) -> impl Iterator<Item = String> {
    let at = move |(place, _)| [&name[..place], second, &name[place + first.len()..]].concat();
    let everywhere = name.contains(first).then(|| name.replace(first, second));
    everywhere.into_iter().chain(name.match_indices(first).map(at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::settings;

    #[test]
    fn a_name_that_could_belong_to_two_people_is_paired_with_neither() {
        let names = ["01", "02", "03"].map(|own| format!("sub-{own}_ses-01%0Asub-{own}_ses-02"));
        let all = Subject::all(&settings(&format!("paired=01,02&data={}", names.join("%0A"))));
        let files = Vec::from_iter(all.iter().map(|subject| &subject.files[..]));
        assert_eq!(files, [&[0][..], &[1], &[2], &[3], &[4, 5]]);
    }
}
