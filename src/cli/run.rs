//! Any experiment as a command: from its flags to a printed and saved result.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command};
use futures::executor::block_on;

use super::{
    checkpoint::CheckpointFile,
    destinations::Destinations,
    flags::{self, flag, path},
    paper, summary,
    terminal::{self, Terminal},
};
use crate::{
    Error, Result,
    experiment::{Checkpoints, Completed, Context, Line, Note, Runnable, Threads, find},
    io::disk::{Files, write},
    settings::{Link, Setting},
};

/// What a run starts from, before its own flags.
#[derive(Default)]
pub(super) struct Source {
    pub settings: Vec<(String, String)>,
    /// Where they were read.
    pub file: Option<PathBuf>,
}

pub(super) fn parser(experiment: &Runnable) -> Command {
    let table = &experiment.description;
    let presets =
        table.presets.iter().map(|preset| format!("\n  {:<20}{}", preset.name, preset.label));
    let presets = String::from_iter(presets);
    let placed = |flag: Arg| match experiment.argument.and_then(|name| table.row(name)) {
        Some(row) if *flag.get_id() == row.name => Arg::new(&row.name)
            .required_unless_present_any(experiment.needs_argument.then_some("preset"))
            .value_name(if experiment.needs_argument { "FILE" } else { "NAME|FILE" })
            .action(if experiment.for_several.is_some() {
                ArgAction::Append
            } else {
                ArgAction::Set
            })
            .help(row.help),
        _ => flag,
    };
    Command::new(table.name)
        .about(table.about)
        .args_override_self(true)
        .args(common_flags())
        .args(own_flags(experiment).into_iter().map(placed))
        .after_help(if presets.is_empty() { presets } else { format!("Presets:{presets}") })
}

pub(super) fn common_flags() -> [Arg; 4] {
    let preset = flag("preset", "Apply a named set of settings; may be repeated");
    [
        preset.value_name("NAME").action(ArgAction::Append),
        flags::json(),
        path(flag("out", "Also write the result to this file, as JSON"), "FILE"),
        flags::count(
            "threads",
            "Threads to use; the result does not depend on it [default: all cores]",
        ),
    ]
}

pub(super) fn own_flags(experiment: &Runnable) -> Vec<Arg> {
    let mut all = Vec::new();
    if experiment.saves {
        let help = "Save the trained model to this safetensors file";
        all.push(path(flag("save", help), "FILE"));
    }
    if experiment.predicts {
        let help = "Write the test part's forecasts, and those past its end, to this CSV file";
        all.push(path(flag("predictions", help), "FILE"));
    }
    if experiment.resumes {
        all.extend(CheckpointFile::flags());
    }
    let several = for_several(experiment);
    if let Some(row) = several.as_ref().unwrap_or(experiment).tabulates {
        let help = format!("Write a row for each {row} to this CSV file");
        all.push(path(Arg::new("csv").long("csv").help(help), "FILE"));
    }
    all.extend(several.iter().flat_map(|several| only_in(several, experiment)).map(flags::setting));
    // Every experiment takes a seed, so that a script can give them all the same flags.
    if experiment.description.row("seed").is_none() {
        all.push(flag("seed", "Has no effect: this command draws nothing").value_name("N"));
    }
    all.into_iter().chain(experiment.description.rows.iter().map(flags::setting)).collect()
}

/// The other experiment that takes over when this one is given several files, if there is one.
fn for_several(experiment: &Runnable) -> Option<Runnable> {
    let other = experiment.for_several.filter(|&name| name != experiment.description.name)?;
    Some(find(other).expect("it is in the registry"))
}

/// The settings that one experiment has and another lacks.
fn only_in<'a>(own: &'a Runnable, other: &Runnable) -> impl Iterator<Item = &'a Setting> {
    own.description.rows.iter().filter(|row| other.description.row(&row.name).is_none())
}

/// That experiment, if the flags name several files or ask for what only it does. So a pattern that
/// happens to match one file still gives the same table.
fn taking_over(experiment: &Runnable, flags: &ArgMatches) -> Option<Runnable> {
    let several = for_several(experiment)?;
    let files = flags.get_many::<String>(experiment.argument?).map_or(0, Iterator::count);
    let is_asked = only_in(&several, experiment).any(|row| flags.contains_id(&row.name));
    (files > 1 || is_asked || flags.contains_id("csv")).then_some(several)
}

/// Runs with the defaults, changed by `source`, then by presets, then by flags.
pub(super) fn run(experiment: &Runnable, source: &Source, flags: &ArgMatches) -> Result<()> {
    let several = taking_over(experiment, flags);
    let experiment = several.as_ref().unwrap_or(experiment);
    let presets = Vec::from_iter(
        flags.get_many::<String>("preset").into_iter().flatten().map(String::as_str),
    );
    let link = experiment.resolve(
        &source.settings,
        &presets,
        &flags::settings(experiment.description.rows, flags)?,
    )?;
    check_destinations(experiment, &link, source, flags)?;

    let threads = flags.get_one::<u16>("threads").map_or(0, |&count| count.into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    pool.map_err(|error| Error::Failed(format!("threads could not be started: {error}")))?;

    let checkpoint = experiment.resumes.then(|| CheckpointFile::new(flags));
    let mut completed = complete(experiment, &link, &presets, checkpoint.as_ref())?;
    if let Some(seed) = link.get("seed").filter(|_| flags::asks_for_a_fresh_seed(flags)) {
        completed.summary.push(Line { label: "Seed".into(), text: seed.into() });
    }
    // If any of it is lost, the checkpoint is the quickest way back.
    deliver(&mut completed, flags)
        .inspect(|()| checkpoint.into_iter().for_each(CheckpointFile::remove))
}

/// The file that a flag names, if this command has the flag and it was given.
fn file<'a>(flags: &'a ArgMatches, flag: &str) -> Option<&'a Path> {
    flags.try_get_one::<PathBuf>(flag).ok()?.map(PathBuf::as_path)
}

fn check_destinations(
    experiment: &Runnable,
    link: &Link,
    source: &Source,
    flags: &ArgMatches,
) -> Result<()> {
    if file(flags, "save").is_some() {
        experiment.check_saving(link)?;
    }
    if file(flags, "predictions").is_some() {
        experiment.check_predicting(link)?;
    }
    let mut destinations = Destinations::default();
    destinations.protect_inputs(experiment, link);
    source.file.iter().for_each(|file| destinations.protect(file));
    for flag in ["save", "out", "predictions", "csv", "checkpoint"] {
        file(flags, flag).map_or(Ok(()), |path| destinations.claim(flag, path))?;
    }
    Ok(())
}

fn complete(
    experiment: &Runnable,
    link: &Link,
    presets: &[&str],
    checkpoint: Option<&CheckpointFile>,
) -> Result<Box<Completed>> {
    let (files, control, host) = (&Files::default(), &Terminal::default(), &Threads::default());
    paper::check_budget(presets, link, files, control)?;
    let checkpoints = checkpoint.map(|file| file as &dyn Checkpoints);
    block_on(experiment.run_on_file(link, files, Context { control, host, checkpoints }))
}

/// The model, the files and the printed result are each tried whatever becomes of the others, so
/// that a long run is not lost.
fn deliver(completed: &mut Completed, flags: &ArgMatches) -> Result<()> {
    let mut saved = Ok(());
    if let Some(path) = file(flags, "save") {
        match completed.archive() {
            Some(archive) => saved = archive.write(path),
            None => completed
                .report
                .notes
                .push(Note::new("model", "No model was saved, because training gave none.")),
        }
    }
    let write_rows = |flag: &str, rows: &dyn Fn() -> Option<String>| {
        let listed = file(flags, flag).and_then(|path| Some((path, rows()?)));
        listed.map_or(Ok(()), |(path, rows)| write::bytes(path, rows.as_bytes()))
    };
    let listed = write_rows("predictions", &|| completed.outcome.predictions());
    let tabulated = write_rows("csv", &|| completed.table_csv());
    let Completed { report, summary, .. } = completed;
    let json = || serde_json::to_string_pretty(report).expect("a report is plain data") + "\n";
    let written = file(flags, "out").map_or(Ok(()), |out| write::bytes(out, json().as_bytes()));
    let printed = terminal::print(&if flags.get_flag("json") {
        json()
    } else {
        summary::table(report, summary.clone())
    });

    let failures = Vec::from_iter(
        [saved, listed, tabulated, written, printed]
            .into_iter()
            .filter_map(|step| Some(step.err()?.to_string())),
    );
    if failures.is_empty() { Ok(()) } else { Err(Error::Failed(failures.join("; "))) }
}
