//! `phiscope sweep` and `phiscope reproduce`.

mod drawings;
mod inputs;
mod runs;
mod shelf;
mod store;
mod summary;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgMatches, Command};
use inputs::Inputs;
use runs::Runs;
pub(super) use runs::{LAUNCHER, end_with_the_sweep};
use store::Store;

use super::{
    flags::{self, flag, path},
    terminal,
};
use crate::{
    Error, Result,
    experiment::{Runnable, registry},
    io::disk::read::{self, STANDARD_INPUT},
    study::{
        Study,
        sweep::{Changes, PAPERS, Plan, Sweep},
    },
};

pub(super) const COMMANDS: [&str; 2] = ["sweep", "reproduce"];
const MAX_BYTES: u64 = 10_000_000;

pub(super) fn parsers(experiments: &[Runnable]) -> [Command; 2] {
    let flags = [
        path(flag("out", "Where runs and reports are kept [default: NAME-results]"), "FOLDER"),
        flags::switch("quick", "Run the small version"),
        flag("shard", "Make only the K-th of every N runs").value_name("K/N").value_parser(shard),
        path(
            flag("merge", "Run nothing: report on the runs in --out and in these folders"),
            "FOLDER",
        )
        .num_args(0..)
        .conflicts_with("shard"),
        flags::json(),
        flags::count("threads", "Threads to use [default: all cores]"),
        flags::count("jobs", "Runs at once [default: 1, or one a thread for agents]"),
    ];
    let settings = setting_flags(experiments);
    let parser = |name: &'static str, about: &'static str, source: Arg| {
        Command::new(name)
            .about(about)
            .arg(source.required(true))
            .args(&flags)
            .args(&settings)
            .after_help(
                "Any setting, such as --corpus, may be given too, and overrides the file's.",
            )
    };
    [
        parser(
            "sweep",
            "Run a grid of experiments over seeds, and judge claims about it",
            Arg::new("source").value_name("FILE").help("A TOML sweep file"),
        ),
        parser(
            "reproduce",
            "Rerun a paper, or our study of what they left open, and judge its claims",
            Arg::new("source").value_name("STUDY").value_parser(PAPERS.map(|(name, _)| name)),
        ),
    ]
}

fn setting_flags(experiments: &[Runnable]) -> Vec<Arg> {
    let rows = experiments.iter().flat_map(|experiment| experiment.description.rows);
    flags::hidden(rows.filter(|row| !["seed", "seeds"].contains(&&*row.name)).map(flags::setting))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parts = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    parts.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("it must be K/N, with K from 1 to N")
}

/// Runs one of the [`COMMANDS`].
pub(super) fn run(command: &str, flags: &ArgMatches) -> Result<()> {
    let source = flags.get_one::<String>("source").expect("it is required");
    let paper = PAPERS.iter().find(|(name, _)| command == "reproduce" && name == source);
    let quick = flags.get_flag("quick");
    let given = |flag: Arg| {
        Some((flag.get_id().to_string(), flags.get_one(flag.get_id().as_str()).cloned()?))
    };
    let overrides: Changes = setting_flags(&registry()).into_iter().filter_map(given).collect();

    let text = match paper {
        Some((_, text)) => text.to_string(),
        None => read::text(Path::new(source), MAX_BYTES)?,
    };
    let stem = Path::new(source).file_stem().filter(|_| source != STANDARD_INPUT);
    let name = stem.map_or(command.into(), |stem| stem.to_string_lossy());
    let usual = format!("{name}{}-results", if quick { "-quick" } else { "" });
    let folder = flags.get_one("out").cloned().unwrap_or(PathBuf::from(usual));
    let plan = Sweep::parse(&text).and_then(|mut sweep| {
        if sweep.format.is_none() && store::has_former_runs(&folder) {
            terminal::tell(&format!(
                "{folder:?} has runs of format 1, so this sweep keeps that format's defaults. For the \
                 present ones, choose another folder with --out."
            ));
            sweep.format = Some(1);
        }
        Plan::new(sweep, quick, &overrides)?.check()
    });
    let plan = plan.map_err(|error| error.within(format_args!("{source:?} cannot be run: ")))?;
    let mut inputs = Inputs::check(&plan, quick)?;
    inputs.destinations.protect(source);

    let store = Store::open(&folder, inputs.hashes, &inputs.destinations)?;
    let failures = match flags.get_many::<PathBuf>("merge") {
        Some(folders) => store.gather(&plan, folders).map(|()| HashMap::new())?,
        None => Runs::new(&plan, &store, flags).make()?,
    };
    if let Some((k, n)) = flags.get_one::<(usize, usize)>("shard") {
        terminal::tell(&format!(
            "Shard {k} of {n} is in {folder:?}. When all are done, use --merge."
        ));
        return all_made(failures.len());
    }

    let report = |cell: &_, seed| {
        let key = store.key(cell, seed);
        store.load(&key, cell).ok_or(failures.get(&key).map_or("not run", String::as_str).into())
    };
    let mut study = plan.conclude(report).map_err(|why| {
        Error::Input(format!("{source:?} cannot be judged: {why}. Its runs are kept in {folder:?}"))
    })?;
    study.title = if study.title.is_empty() { name.into() } else { study.title };
    if quick {
        study.caveats.push("Not comparable: this is the small version, from --quick.".into());
    } else if paper.is_some() {
        study.caveats.extend(inputs.caveats.into_iter().map(Into::into));
        let changed =
            overrides.iter().filter(|(name, _)| !["corpus", "backend"].contains(&&**name));
        let caveat = |(name, text): &_| format!("Not comparable with the paper: {name} is {text}.");
        study.caveats.extend(changed.map(caveat));
    }
    publish(&study, &store, flags.get_flag("json"))?;
    let errors = study.cells.iter().filter_map(|cell| cell.metrics.get("error")?.as_array());
    all_made(errors.flatten().filter(|error| !error.is_null()).count())
}

/// The verdicts are printed even if the disk is full.
fn publish(study: &Study, store: &Store, as_json: bool) -> Result<()> {
    let json = serde_json::to_string(study).expect("a study is plain data") + "\n";
    let written = store
        .publish(study, &json)
        .map(|report| terminal::tell(&format!("The report is {report:?}.")));
    terminal::print(&if as_json { json } else { summary::text(study) }).and(written)
}

fn all_made(missing: usize) -> Result<()> {
    match missing {
        0 => Ok(()),
        _ => Err(Error::Failed(format!(
            "{missing} of the runs gave no result. The others are kept, and running the sweep \
             again makes only those"
        ))),
    }
}
