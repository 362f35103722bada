//! `phiscope sweep` and `phiscope reproduce`.

mod csv;
mod html;
mod runs;
mod store;

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use runs::Runs;
pub use runs::end_with_the_sweep;
use store::{Hashes, Store};

use super::{
    command::{self, Command},
    commands, corpus, files, find, output, phi,
};
use crate::{
    Error, Result,
    settings::TextSettings,
    study::{
        DotRow, Study,
        sweep::{Cell, Changes, PAPERS, Plan, Sweep, text_caveat},
    },
};

pub const COMMANDS: [&str; 2] = ["sweep", "reproduce"];
const MAX_BYTES: u64 = 10_000_000;

pub fn parsers(commands: &[Command]) -> [clap::Command; 2] {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let folder = |flag: Arg| flag.value_name("FOLDER").value_parser(value_parser!(PathBuf));
    let count = |flag: Arg| {
        flag.value_name("N").value_parser(value_parser!(u16).range(1..=command::MAX_THREADS))
    };
    let flags = [
        folder(flag("out", "Where runs and reports are kept [default: NAME-results]")),
        flag("quick", "Run the small version").action(ArgAction::SetTrue),
        flag("shard", "Make only the K-th of every N runs").value_name("K/N").value_parser(shard),
        folder(flag("merge", "Run nothing: report on the runs in --out and in these folders"))
            .num_args(0..)
            .conflicts_with("shard"),
        flag("json", "Print the result as JSON").action(ArgAction::SetTrue),
        count(flag("threads", "Threads to use [default: all cores]")),
        count(flag("jobs", "Runs at once [default: 1, or one a thread for agents]")),
    ];
    let settings = setting_flags(commands);
    let parser = |name: &'static str, about: &'static str, source: Arg| {
        clap::Command::new(name)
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

fn setting_flags(commands: &[Command]) -> Vec<Arg> {
    let mut flags: Vec<Arg> = Vec::new();
    for setting in commands.iter().flat_map(|command| &command.table) {
        let is_new = flags.iter().all(|flag| flag.get_id() != &*setting.name);
        if is_new && !["seed", "seeds"].contains(&&*setting.name) {
            flags.push(command::setting_flag(setting).hide(true));
        }
    }
    flags
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parts = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    parts.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("it must be K/N, with K from 1 to N")
}

pub fn run(command: &str, flags: &ArgMatches) -> Result<()> {
    let source = flags.get_one::<String>("source").expect("it is required");
    let paper = PAPERS.iter().find(|(name, _)| command == "reproduce" && name == source);
    let quick = flags.get_flag("quick");
    let given = |flag: Arg| {
        Some((flag.get_id().to_string(), flags.get_one(flag.get_id().as_str()).cloned()?))
    };
    let overrides: Changes = setting_flags(&commands()).into_iter().filter_map(given).collect();

    let text = match paper {
        Some((_, text)) => text.to_string(),
        None => files::read_text(Path::new(source), MAX_BYTES)?,
    };
    let resolve = |command: &str, changes: &Changes| find(command)?.resolve(changes);
    let plan = Sweep::parse(&text).and_then(|sweep| Plan::new(sweep, quick, &overrides, resolve));
    let plan = plan.map_err(|why| Error::Input(format!("{source:?} cannot be run: {why}")))?;
    let (mut hashes, text_caveats) = check_texts(&plan, quick)?;
    for name in plan.cells.iter().filter_map(|cell| cell.get("data")) {
        if let Entry::Vacant(place) = hashes.entry(("data", name.into())) {
            place.insert(phi::hash(name)?);
        }
    }

    let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    let usual = format!("{stem}{}-results", if quick { "-quick" } else { "" });
    let folder = flags.get_one("out").cloned().unwrap_or(PathBuf::from(usual));
    let store = Store::open(&folder, hashes)?;
    let failures = match flags.get_many::<PathBuf>("merge") {
        Some(folders) => store.gather(&plan, folders).map(|()| HashMap::new())?,
        None => Runs::new(&plan, &store, flags).make()?,
    };
    if let Some((k, n)) = flags.get_one::<(usize, usize)>("shard") {
        output::tell(&format!(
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
    study.title = if study.title.is_empty() { stem.into() } else { study.title };
    if quick {
        study.caveats.push("Not comparable: this is the small version, from --quick.".into());
    } else if paper.is_some() {
        study.caveats.extend(text_caveats);
        let changed =
            overrides.iter().filter(|(name, _)| !["corpus", "backend"].contains(&&**name));
        let caveat = |(name, text): &_| format!("Not comparable with the paper: {name} is {text}.");
        study.caveats.extend(changed.map(caveat));
    }
    publish(&study, &folder, flags.get_flag("json"))?;
    let errors = study.cells.iter().filter_map(|cell| cell.metrics.get("error")?.as_array());
    all_made(errors.flatten().filter(|error| !error.is_null()).count())
}

/// Reads each text before any work is done. Gives their hashes by name, and how they fall short of
/// the papers'.
fn check_texts(plan: &Plan, quick: bool) -> Result<(Hashes, Vec<String>)> {
    let mut corpora = HashMap::new();
    for cell in &plan.cells {
        let Some(name) = cell.get("corpus") else { continue };
        if !corpora.contains_key(name) {
            corpora.insert(name, corpus::load(name)?);
        }
        let text = text_settings(cell);
        corpora[name].check_identity(&text)?;
        if cell.has_preset("paper") && !quick {
            corpus::check_paper_budget(&corpora[name], &text)?;
        }
    }
    let hashes =
        corpora.iter().map(|(&name, corpus)| (("corpus", name.into()), corpus.hash().into()));
    Ok((hashes.collect(), corpora.values().filter_map(text_caveat).map(Into::into).collect()))
}

fn text_settings(cell: &Cell) -> TextSettings {
    let text = |name| cell.get(name).unwrap_or_default().to_owned();
    let count = |name| text(name).parse().expect("the cell's settings have been checked");
    TextSettings {
        corpus: text("corpus"),
        corpus_hash: text("corpus-hash"),
        train_chars: count("train-chars"),
        valid_chars: count("valid-chars"),
        test_chars: count("test-chars"),
    }
}

fn publish(study: &Study, folder: &Path, as_json: bool) -> Result<()> {
    let json = serde_json::to_string(study).expect("a study is plain data") + "\n";
    files::write(&folder.join("result.json"), json.as_bytes())?;
    files::write_with(&folder.join("results.csv"), |file| csv::write(study, file))?;
    files::write(&folder.join("report.html"), html::report(study).as_bytes())?;
    output::tell(&format!("The report is {:?}.", folder.join("report.html")));
    output::print(&if as_json { json } else { summary(study) })
}

/// The claims, or with none, the figures.
fn summary(study: &Study) -> String {
    let mut lines = vec![study.title.clone()];
    lines.extend(study.caveats.iter().cloned());
    for claim in &study.claims {
        let (rule, interval) = (claim.by_rule.word(), claim.by_interval.word());
        lines.extend([String::new(), format!("{}: {}", claim.id, claim.says)]);
        lines.push(format!("  By its rule: {rule}. By the 95 % interval: {interval}."));
        lines.extend(claim.paper.iter().map(|found| format!("  In the paper: {found}.")));
        lines.extend(claim.not_comparable.iter().map(|why| format!("  Not comparable: {why}")));
        for comparison in &claim.comparisons {
            let paper = comparison.paper.as_ref().map(|value| format!("; paper {value}"));
            let (what, ours) = (&comparison.what, &comparison.estimate.summary);
            lines.push(format!("    {what} = {ours}{}", paper.unwrap_or_default()));
        }
    }
    for figure in study.figures.iter().filter(|_| study.claims.is_empty()) {
        let width = figure.rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0);
        lines.extend([String::new(), figure.title.clone()]);
        let line = |row: &DotRow| format!("  {:<width$}  {}", row.label, row.estimate.summary);
        lines.extend(figure.rows.iter().map(line));
    }
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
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
