//! Reads a sweep's texts and tables once, before any run is made.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use same_file::Handle;

use crate::{
    Error, Result,
    cli::{
        destinations::{Destinations, inputs_of},
        paper,
        terminal::Terminal,
    },
    experiment::Hashes,
    io::{
        Sources,
        disk::{Files, read::STANDARD_INPUT},
    },
    study::sweep::{Cell, Plan, text_caveat},
};

#[derive(Default)]
pub(super) struct Inputs {
    /// Of each cell's inputs, by the cell's name.
    pub hashes: HashMap<String, Hashes>,
    /// How the texts fall short of being the papers'.
    pub caveats: BTreeSet<&'static str>,
    /// With every input protected.
    pub destinations: Destinations,
}

impl Inputs {
    /// Refuses an input that is missing, too short, or not the one that the file's hash names.
    pub(super) fn check(plan: &Plan, quick: bool) -> Result<Self> {
        let (files, control) = (&Files::default(), &Terminal::default());
        let (mut inputs, mut known) = (Self::default(), HashMap::<_, Hashes>::new());
        for cell @ Cell { experiment, link, .. } in &plan.cells {
            let rows = experiment.description.rows.iter();
            let pinned = rows
                .filter_map(|row| Some((&row.name, link.get(&row.name), link.get(row.pinned_by?))));
            let which = Vec::from_iter(pinned);
            if !known.contains_key(&which) {
                inputs_of(experiment, link).try_for_each(check_rereadable)?;
                let hash = experiment.input_hashes(link, files, control);
                known.insert(
                    which.clone(),
                    hash.map_err(|error| {
                        error.within(format_args!("in the cell {:?}, ", cell.name))
                    })?,
                );
                inputs.destinations.protect_inputs(experiment, link);
                if let Some(name) = link.get("corpus") {
                    inputs.caveats.extend(text_caveat(&*files.corpus(name, control)?));
                }
            }
            inputs.hashes.insert(cell.name.clone(), known[&which].clone());
            if !quick {
                paper::check_budget(&cell.presets(), link, files, control)?;
            }
        }
        Ok(inputs)
    }
}

/// Each run reads its input for itself, in a process of its own.
fn check_rereadable(name: &str) -> Result<()> {
    let is_standard_input = |path: &Path| {
        Handle::from_path(path).is_ok_and(|file| Handle::stdin().is_ok_and(|input| input == file))
    };
    let is_stream = |path: &Path| path.exists() && (!path.is_file() || is_standard_input(path));
    if name == STANDARD_INPUT || Files::paths(name).iter().any(|path| is_stream(path)) {
        return Err(Error::Input(format!(
            "{name:?} is a pipe or standard input, and each run of a sweep must read it again: save it as a file"
        )));
    }
    Ok(())
}
