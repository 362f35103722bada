//! The command line: a thin shell over [`experiment`](crate::experiment).

mod agent;
mod baseline;
mod command;
mod corpus;
mod files;
mod model;
mod output;
mod phi;
mod reference;
mod replay;
mod reservoir;
mod scoreboard;
mod sweep;
mod text8;

use std::process::ExitCode;

use clap::{Arg, ArgMatches};
use command::Command;
pub use reference::settings_reference;

use crate::{Error, Result};

/// Every experiment. Each is a subcommand, and `run` replays any of them.
fn commands() -> Vec<Command> {
    vec![
        Command::of::<reservoir::Reservoir>(),
        Command::of::<phi::Phi>(),
        Command::of::<agent::Agent>(),
        Command::of::<baseline::Ngram>(),
        Command::of::<baseline::Transformer>(),
        Command::of::<scoreboard::Scoreboard>(),
        Command::of::<phi::Proxies>(),
    ]
}

pub fn main() -> ExitCode {
    files::finish_writing_on_interrupt();
    sweep::end_with_the_sweep();
    match dispatch(&parser().get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn parser() -> clap::Command {
    let commands = commands();
    let source = Arg::new("source")
        .required(true)
        .value_name("LINK|FILE")
        .help("A link from the page (in quotes), a TOML settings file or a JSON result");
    let run = clap::Command::new("run")
        .about("Replay a link, a settings file or a result")
        .after_help("Any flag of the replayed command may be given too, and overrides the source.")
        .arg(source)
        .args(command::flags_of_any(&commands));
    let text8 =
        clap::Command::new("text8").about("Download text8 if need be, and print where it is kept");
    clap::Command::new("phiscope")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .subcommand_required(true)
        .subcommands(commands.iter().map(Command::parser))
        .subcommands(model::parsers())
        .subcommands(sweep::parsers(&commands))
        .subcommands([run, text8])
}

fn dispatch(matches: &ArgMatches) -> Result<()> {
    match matches.subcommand().expect("a subcommand is required") {
        ("text8", _) => output::print(&format!("{}\n", text8::load()?.1.display())),
        ("run", flags) => {
            let link = replay::read(flags.get_one::<String>("source").expect("it is required"))?;
            find(&link.command)?.run(&link.pairs, flags)
        }
        (name, flags) if sweep::COMMANDS.contains(&name) => sweep::run(name, flags),
        (name, flags) if model::COMMANDS.contains(&name) => model::run(name, flags),
        (name, flags) => find(name)?.run(&[], flags),
    }
}

fn find(name: &str) -> Result<Command> {
    commands().into_iter().find(|command| command.name == name).ok_or_else(|| {
        let names: Vec<_> = commands().iter().map(|command| command.name).collect();
        Error::Input(format!("{name:?} is not an experiment; there are: {}", names.join(", ")))
    })
}
