//! What all experiments share as commands: flags from their tables, and the way from flags to a
//! printed report.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, parser::ValueSource, value_parser};

use super::{corpus, files, output};
use crate::{
    Error, Result,
    corpus::Corpus,
    experiment::{Report, Threads},
    settings::{Kind, Link, Preset, Setting, Settings, Table, TextSettings},
};

pub const MAX_THREADS: i64 = 1024;
/// The settings that name a file to read. Each has another, `…-hash`, that pins its contents.
pub const INPUTS: [&str; 2] = ["corpus", "data"];

/// An experiment's part of its command.
pub trait Experiment {
    type Settings: Settings;
    const ABOUT: &'static str;
    /// The setting that is given as the command's argument, a file, and not as a flag.
    const ARGUMENT: Option<&'static str> = None;

    /// Flags that are not settings, because they do not change the result.
    fn flags() -> Vec<Arg> {
        Vec::new()
    }

    fn run(settings: &Self::Settings, context: &Context) -> Result<Report>;

    /// The report as a person reads it: a label and a value on each line.
    fn rows(report: &Report) -> Vec<(String, String)>;
}

/// What a running experiment may ask of the command line.
pub struct Context<'a> {
    pub flags: &'a ArgMatches,
    pub host: Threads,
}

impl Context<'_> {
    pub fn corpus(&self, text: &TextSettings) -> Result<Corpus> {
        let corpus = corpus::load(&text.corpus)?;
        corpus.check_identity(text)?;
        if presets(self.flags).any(|preset| preset == "paper") {
            corpus::check_paper_budget(&corpus, text)?;
        }
        Ok(corpus)
    }
}

type Pairs = [(String, String)];

/// An [`Experiment`] with its type erased.
pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub table: Vec<Setting>,
    pub presets: &'static [Preset],
    argument: Option<&'static str>,
    own_flags: Vec<Arg>,
    resolve: fn(&Pairs) -> Result<Link>,
    execute: fn(&Pairs, &ArgMatches) -> Result<()>,
}

impl Command {
    pub fn of<E: Experiment>() -> Self {
        Self {
            name: E::Settings::COMMAND,
            about: E::ABOUT,
            table: E::Settings::table(),
            presets: E::Settings::PRESETS,
            argument: E::ARGUMENT,
            own_flags: E::flags(),
            resolve: resolve::<E::Settings>,
            execute: execute::<E>,
        }
    }

    pub fn parser(&self) -> clap::Command {
        let presets =
            self.presets.iter().map(|preset| format!("\n  {:<20}{}", preset.name, preset.label));
        let presets = String::from_iter(presets);
        let placed = |flag: Arg| match self.table.iter().find(|row| *flag.get_id() == row.name) {
            Some(row) if Some(&*row.name) == self.argument => {
                Arg::new(&row.name).required(true).value_name("FILE").help(row.help)
            }
            _ => flag,
        };
        clap::Command::new(self.name)
            .about(self.about)
            .args_override_self(true)
            .args(common_flags())
            .args(self.flags().map(placed))
            .after_help(if presets.is_empty() { presets } else { format!("Presets:{presets}") })
    }

    /// Runs with the defaults, changed by `source`, then by presets, then by flags.
    pub fn run(&self, source: &Pairs, flags: &ArgMatches) -> Result<()> {
        let known: Vec<Arg> = self.flags().chain(common_flags()).collect();
        let is_given = |id: &&str| flags.value_source(id) == Some(ValueSource::CommandLine);
        let mut given = flags.ids().map(clap::Id::as_str).filter(is_given);
        match given.find(|id| *id != "source" && !known.iter().any(|flag| flag.get_id() == id)) {
            Some(id) => Err(Error::Input(format!("{} has no flag --{id}", self.name))),
            None => (self.execute)(source, flags),
        }
    }

    /// Every setting, after these changes to the defaults. Any named `preset` goes first.
    pub fn resolve(&self, changes: &Pairs) -> Result<Link> {
        (self.resolve)(changes)
    }

    fn flags(&self) -> impl Iterator<Item = Arg> {
        self.own_flags.iter().cloned().chain(self.table.iter().map(setting_flag))
    }
}

/// The flags of `run`, which does not know its experiment until it has read its source.
pub fn flags_of_any(commands: &[Command]) -> Vec<Arg> {
    let mut all = common_flags();
    for flag in commands.iter().flat_map(Command::flags) {
        if !all.iter().any(|known| known.get_id() == flag.get_id()) {
            all.push(flag.hide(true));
        }
    }
    all
}

fn resolve<S: Settings>(changes: &Pairs) -> Result<Link> {
    let mut settings = S::default();
    let (presets, changes): (Vec<_>, Vec<_>) = changes.iter().partition(|pair| pair.0 == "preset");
    let mut presets = presets.iter().flat_map(|(_, names)| names.split(','));
    presets.try_for_each(|name| settings.apply_preset(name))?;
    changes.iter().try_for_each(|(name, text)| settings.set(name, text))?;
    settings.validate().map(|()| settings.link())
}

fn execute<E: Experiment>(source: &Pairs, flags: &ArgMatches) -> Result<()> {
    let mut settings = E::Settings::default();
    source.iter().try_for_each(|(name, text)| settings.set(name, text))?;
    presets(flags).try_for_each(|preset| settings.apply_preset(preset))?;
    for Setting { name, .. } in E::Settings::table() {
        if let Some(text) = flags.get_one::<String>(&name) {
            // Naming an input is asking for it, whichever the source was made with.
            if INPUTS.contains(&&*name) {
                settings.set(&format!("{name}-hash"), "")?;
            }
            settings.set(&name, text)?;
        }
    }
    settings.validate()?;

    let out = flags.get_one::<PathBuf>("out");
    if let Some(out) = out {
        let values = settings.values();
        let inputs = INPUTS.iter().filter_map(|&input| values.get(input)?.as_str());
        files::check_destination(out, &Vec::from_iter(inputs.flat_map(corpus::files_of)))?;
    }
    let threads = flags.get_one::<u16>("threads").map_or(0, |&count| count.into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    pool.map_err(|error| Error::Failed(format!("threads could not be started: {error}")))?;

    let host = Threads::default().on_progress(output::progress_bar());
    let report = E::run(&settings, &Context { flags, host })?;

    let json = serde_json::to_string_pretty(&report).expect("a report is plain data") + "\n";
    // Each is tried whatever becomes of the other, so that a long run is not lost.
    let saved = out.map_or(Ok(()), |out| files::write(out, json.as_bytes()));
    let shown =
        if flags.get_flag("json") { json } else { output::table(&report, E::rows(&report)) };
    output::print(&shown).and(saved)
}

fn presets(flags: &ArgMatches) -> impl Iterator<Item = &String> {
    flags.get_many::<String>("preset").into_iter().flatten()
}

fn common_flags() -> Vec<Arg> {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    vec![
        flag("preset", "Apply a named set of settings; may be repeated")
            .value_name("NAME")
            .action(ArgAction::Append),
        flag("json", "Print the result as JSON").action(ArgAction::SetTrue),
        flag("out", "Also write the result to this file, as JSON")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf)),
        flag("threads", "Threads to use; the result does not depend on it [default: all cores]")
            .value_name("N")
            .value_parser(value_parser!(u16).range(1..=MAX_THREADS)),
    ]
}

pub fn setting_flag(setting: &Setting) -> Arg {
    // The options go with the help: beside the flag, a long list would squeeze every line.
    let (value_name, options) = match &setting.kind {
        Kind::Whole { .. } => ("N", None),
        Kind::Real { .. } => ("X", None),
        Kind::OneOf { .. } => ("NAME", Some(setting.allowed())),
        Kind::SomeOf { .. } => ("LIST", Some(setting.allowed())),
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
