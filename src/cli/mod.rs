//! The command line: a thin shell over the experiments' [`registry`].

mod checkpoint;
mod destinations;
mod flags;
mod model;
mod paper;
mod reference;
mod replay;
mod run;
mod summary;
mod sweep;
mod terminal;

use std::process::ExitCode;

use clap::{ArgMatches, Command};
pub use reference::settings_reference;
use terminal::Terminal;

use crate::{
    Result,
    experiment::{Runnable, find, registry},
    io::disk::{text8, write},
};

const BAD_INPUT: u8 = 2;
const INTERRUPTED: i32 = 130;

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    let interrupt = || {
        terminal::tell("interrupted");
        write::abandon_and_exit(INTERRUPTED)
    };
    ctrlc::set_handler(interrupt).expect("it is the only handler");
    sweep::end_with_the_sweep();

    let (message, code) = match parser()
        .try_get_matches_from(flags::spelt_out(std::env::args_os()))
        .map(|matches| dispatch(&matches))
    {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => {
            (format!("error: {error}"), if error.is_bad_input() { BAD_INPUT } else { 1 })
        }
        // It quotes the user's own text, so it too must go through `tell`.
        Err(usage) if usage.use_stderr() => (usage.to_string(), BAD_INPUT),
        Err(help) => help.exit(),
    };
    terminal::tell(message.trim_end());
    code.into()
}

fn parser() -> Command {
    let experiments = registry::<Runnable>();
    let text8 =
        Command::new("text8").about("Download text8 if need be, and print where it is kept");
    Command::new("phiscope")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .subcommand_required(true)
        .subcommands(experiments.iter().map(run::parser))
        .subcommands(model::parsers())
        .subcommands(sweep::parsers(&experiments))
        .subcommands([replay::parser(&experiments), text8])
}

fn dispatch(matches: &ArgMatches) -> Result<()> {
    match matches.subcommand().expect("a subcommand is required") {
        ("text8", _) => {
            text8::load(&Terminal::default())?;
            terminal::print(&format!("{}\n", text8::file()?.display()))
        }
        (replay::COMMAND, flags) => replay::run(flags),
        (name, flags) if sweep::COMMANDS.contains(&name) => sweep::run(name, flags),
        (name, flags) if model::COMMANDS.contains(&name) => model::run(name, flags),
        (name, flags) => run::run(&find(name)?, &run::Source::default(), flags),
    }
}
