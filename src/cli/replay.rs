//! `phiscope run`: replays a link, a TOML settings file or a JSON result.

use std::path::Path;

use clap::{Arg, ArgMatches, Command, Id, parser::ValueSource};
use serde_json::{Map, Value};

use super::{
    flags,
    run::{self, Source, common_flags, own_flags},
};
use crate::{
    Error, Result,
    experiment::{Runnable, find},
    io::disk::read::{self, STANDARD_INPUT},
    settings::{Link, text_of},
};

pub(super) const COMMAND: &str = "run";
const MAX_BYTES: u64 = 100_000_000;

pub(super) fn parser(experiments: &[Runnable]) -> Command {
    let help = "A link from the page (in quotes), a TOML settings file or a JSON result";
    Command::new(COMMAND)
        .about("Replay a link, a settings file or a result")
        .after_help("Any flag of the replayed command may be given too, and overrides the source.")
        .arg(Arg::new("source").required(true).value_name("LINK|FILE").help(help))
        .args(common_flags())
        .args(flags::hidden(experiments.iter().flat_map(own_flags)))
}

pub(super) fn run(flags: &ArgMatches) -> Result<()> {
    let source = flags.get_one::<String>("source").expect("it is required");
    let file = Some(Path::new(source)).filter(|path| path.exists() || !source.contains(['#', '?']));
    let link = match file {
        Some(path) => {
            from_file(path).map_err(|why| Error::Input(format!("{path:?} cannot be run: {why}")))?
        }
        None => Link::parse(source),
    };
    link.check_version()?;
    let experiment = find(&link.command)?;

    let known = Vec::from_iter(own_flags(&experiment).into_iter().chain(common_flags()));
    let is_given = |id: &&str| flags.value_source(id) == Some(ValueSource::CommandLine);
    let mut given = flags.ids().map(Id::as_str).filter(is_given);
    if let Some(id) =
        given.find(|id| *id != "source" && known.iter().all(|flag| flag.get_id() != id))
    {
        return Err(Error::Input(format!("{} has no flag --{id}", link.command)));
    }
    run::run(
        &experiment,
        &Source { settings: link.upgraded().pairs, file: file.map(Into::into) },
        flags,
    )
}

fn from_file(path: &Path) -> Result<Link, Box<dyn std::error::Error>> {
    if path != STANDARD_INPUT && !path.exists() {
        return Err("there is no such file, and a link would have a part like #reservoir?…".into());
    }
    let text = read::text(path, MAX_BYTES)?;
    let mut fields: Map<String, Value> = if text.trim_start().starts_with('{') {
        serde_json::from_str(&text)?
    } else {
        toml::from_str(&text)?
    };

    let command =
        fields.shift_remove("command").ok_or("it needs a line like command = \"reservoir\"")?;
    let version = fields.shift_remove("format").as_ref().map(text_of);
    // A result keeps its settings in a table. A settings file may, or may list them at the top.
    let settings = match fields.shift_remove("settings") {
        Some(Value::Object(settings)) if fields.contains_key("metrics") => settings,
        Some(Value::Object(settings)) => fields.into_iter().chain(settings).collect(),
        Some(_) => return Err("its settings are not a table".into()),
        None => fields,
    };
    let pairs = settings.iter().map(|(name, value)| (name.clone(), text_of(value))).collect();
    Ok(Link { command: text_of(&command), version, pairs })
}
