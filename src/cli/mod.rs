//! The command line: a thin shell over the experiments' [`registry`].

mod checkpoint;
mod destinations;
mod flags;
mod help;
mod model;
mod paper;
mod reference;
mod replay;
mod run;
mod summary;
mod sweep;
mod terminal;

use std::{env, ffi::OsString, process::ExitCode};

use clap::{ArgMatches, Command};
pub use paper::check_budget;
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
    execute(env::args_os()).into()
}

/// The same inside another program, such as Python, and only once. `launcher` is what a sweep must
/// run in place of `phiscope`, and `arguments` begin with the command's name. It gives the exit code.
pub fn embedded(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    sweep::LAUNCHER.get_or_init(|| launcher);
    execute(arguments)
}

/// The environment variable to set, before any thread starts, if there is one. With no desktop
/// session, Mesa's device picker prints an error whenever a GPU is looked for.
pub fn quieting_variable() -> Option<(&'static str, &'static str)> {
    let asks_mesa = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    let is_noisy = asks_mesa.iter().all(|name| env::var_os(name).is_none());
    (cfg!(target_os = "linux") && is_noisy).then_some(("NODEVICE_SELECT", "1"))
}

/// Every experiment. A crate that calls [`registry`] itself must compile them all again.
#[inline(never)]
pub fn experiments() -> Vec<Runnable> {
    registry()
}

fn execute(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let interrupt = || {
        terminal::tell("interrupted");
        write::abandon_and_exit(INTERRUPTED)
    };
    ctrlc::set_handler(interrupt).expect("it is the only handler");
    sweep::end_with_the_sweep();

    let arguments = flags::with_bare_atoms_on(arguments);
    // Only a command line that asks for help, or is refused, needs the help laid out.
    let parsed = (parser().try_get_matches_from(&arguments))
        .or_else(|_| help::grouped(parser()).try_get_matches_from(&arguments));
    let (message, code) = match parsed.map(|matches| dispatch(&matches)) {
        Ok(Ok(())) => return 0,
        Ok(Err(error)) => {
            (format!("error: {error}"), if error.is_bad_input() { BAD_INPUT } else { 1 })
        }
        // It quotes the user's own text, so it too must go through `tell`.
        Err(usage) if usage.use_stderr() => (usage.to_string(), BAD_INPUT),
        Err(help) => help.exit(),
    };
    terminal::tell(message.trim_end());
    code
}

fn parser() -> Command {
    let experiments = experiments();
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
