//! Refuses, before any work, every write that would fail or would destroy something.

use std::{
    collections::HashSet,
    path::{Path, PathBuf, is_separator},
};

use crate::{
    Error, Result,
    corpus::Corpus,
    experiment::Runnable,
    io::disk::{Files, read::STANDARD_INPUT, text8, write},
    settings::Link,
};

/// The files that a command reads, and those that it is going to write.
#[derive(Default)]
pub(super) struct Destinations {
    inputs: HashSet<PathBuf>,
    /// With the flag that names each.
    claimed: Vec<(&'static str, PathBuf)>,
}

/// What a link's settings name as inputs.
pub(super) fn inputs_of<'a>(
    experiment: &Runnable,
    link: &'a Link,
) -> impl Iterator<Item = &'a str> {
    let rows = experiment.description.rows.iter().filter(|row| row.pinned_by.is_some());
    rows.filter_map(|row| link.get(&row.name)).flat_map(str::lines).filter(|name| !name.is_empty())
}

impl Destinations {
    pub(super) fn protect(&mut self, input: impl Into<PathBuf>) {
        let input = input.into();
        // The shell may have opened a file as standard input.
        self.inputs.insert(if input == *STANDARD_INPUT { "/dev/stdin".into() } else { input });
    }

    pub(super) fn protect_inputs(&mut self, experiment: &Runnable, link: &Link) {
        for name in inputs_of(experiment, link) {
            self.inputs.extend(text8::file().ok().filter(|_| name == Corpus::TEXT8));
            Files::paths(name).into_iter().for_each(|path| self.protect(path));
        }
    }

    /// Checks that `path` can be written, and is no input.
    pub(super) fn check(&self, path: &Path) -> Result<()> {
        let refuse = |why: &str| Err(Error::Input(format!("{path:?} cannot be written: {why}")));
        let target = write::resolved(path);
        if path == STANDARD_INPUT {
            refuse("- stands for standard input; for a file of that name, write ./-")
        } else if target.is_dir() || path.to_string_lossy().ends_with(is_separator) {
            refuse("it is a folder")
        } else if write::is_device(&target) {
            Ok(())
        } else if self.inputs.iter().any(|input| input.is_file() && is_same(input, &target)) {
            refuse("it is this run's input")
        } else {
            write::clear_leftovers(write::folder_of(&target));
            write::with_temporary(&target, |_| Ok(()))
                .or_else(|error| refuse(&error.kind().to_string()))
        }
    }

    /// Checks a flag's file, and that no other flag names it too.
    pub(super) fn claim(&mut self, flag: &'static str, path: &Path) -> Result<()> {
        self.check(path)?;
        let target = write::resolved(path);
        // A device, such as /dev/null, takes any number of writes.
        if write::is_device(&target) {
            return Ok(());
        }
        if let Some((other, _)) = self.claimed.iter().find(|(_, taken)| is_same(taken, &target)) {
            return Err(Error::Input(format!("--{other} and --{flag} must name different files")));
        }
        self.claimed.push((flag, target));
        Ok(())
    }
}

/// Files that are not there yet can only be told apart by their resolved names.
fn is_same(a: &Path, b: &Path) -> bool {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    same_file::is_same_file(a, b)
        .unwrap_or(a == b || ignores_case && a.as_os_str().eq_ignore_ascii_case(b))
}
