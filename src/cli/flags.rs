//! Flags: those made from a settings table, and the few kinds that commands share.

use std::{ffi::OsString, path::PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use crate::{
    Result,
    math::random::fresh_seed,
    settings::{Kind, Setting},
};

const MAX_THREADS: i64 = 1024;

pub(super) fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help)
}

pub(super) fn switch(name: &'static str, help: &'static str) -> Arg {
    flag(name, help).action(ArgAction::SetTrue)
}

pub(super) fn json() -> Arg {
    switch("json", "Print the result as JSON")
}

/// Makes a flag or an argument take a path. `kind` is what the help calls it.
pub(super) fn path(flag: Arg, kind: &'static str) -> Arg {
    flag.value_name(kind).value_parser(value_parser!(PathBuf))
}

/// A number of threads or processes, as a `u16`.
pub(super) fn count(name: &'static str, help: &'static str) -> Arg {
    flag(name, help).value_name("N").value_parser(value_parser!(u16).range(1..=MAX_THREADS))
}

pub(super) fn setting(setting: &Setting) -> Arg {
    // The options go with the help: beside the flag, a long list would squeeze every line.
    let (value_name, options) = match &setting.kind {
        Kind::Whole { .. } if setting.name == "seed" => ("N|random", None),
        Kind::Whole { .. } => ("N", None),
        Kind::Real { .. } => ("X", None),
        Kind::OneOf { joins: false, .. } => ("NAME", Some(setting.allowed())),
        Kind::OneOf { .. } | Kind::SomeOf { .. } => ("LIST", Some(setting.allowed())),
        Kind::Text => ("TEXT", None),
    };
    let options = options.map_or(String::new(), |options| format!(" [{options}]"));
    let default = match setting.default.as_str() {
        "" => String::new(),
        default => format!(" [default: {default}]"),
    };
    Arg::new(&setting.name)
        .long(&setting.name)
        .value_name(value_name)
        .allow_negative_numbers(true)
        .help_heading("Settings")
        .help(format!("{}{options}{default}", setting.help))
}

/// The arguments, with `on` after `--atoms` unless it has a value. The parser cannot make a value
/// optional without taking the file that follows for one.
pub(super) fn with_bare_atoms_on(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut all = Vec::from_iter(arguments);
    // The last four are refused as values, which is better than being taken for files.
    let values = ["on", "off", "true", "false", "yes", "no"];
    let is_value = |next: &OsString| values.iter().any(|own| next.eq_ignore_ascii_case(own));
    for place in 0..all.len() {
        if all[place] == "--atoms" && !all.get(place + 1).is_some_and(is_value) {
            all[place].push("=on");
        }
    }
    all
}

/// The changes that flags make to a table's settings.
pub(super) fn settings(rows: &[Setting], flags: &ArgMatches) -> Result<Vec<(String, String)>> {
    let mut changes = Vec::new();
    for row in rows {
        // Only an argument that names several files has more than one.
        let Some(texts) = flags.get_many::<String>(&row.name) else { continue };
        let text = Vec::from_iter(texts.map(String::as_str)).join("\n");
        // Naming an input is asking for it, whichever the source was made with.
        if let Some(hash) = row.pinned_by {
            changes.insert(0, (hash.into(), String::new()));
        }
        let is_fresh = row.name == "seed" && asks_for_a_fresh_seed(flags);
        changes.push((row.name.clone(), if is_fresh { fresh_seed()?.to_string() } else { text }));
    }
    Ok(changes)
}

pub(super) fn asks_for_a_fresh_seed(flags: &ArgMatches) -> bool {
    flags.get_one::<String>("seed").is_some_and(|seed| seed == "random")
}

/// The first flag of each name, left out of the help. It serves a command that does not know its
/// experiment until it has read a file.
pub(super) fn hidden(flags: impl IntoIterator<Item = Arg>) -> Vec<Arg> {
    let mut all: Vec<Arg> = Vec::new();
    for flag in flags {
        if all.iter().all(|known| known.get_id() != flag.get_id()) {
            all.push(flag.hide(true));
        }
    }
    all
}
