//! The commands that take a saved model: `score`, `continue` and `export`.

mod export;
mod load;
mod score;
mod write;

use clap::{ArgMatches, Command};

use crate::Result;

pub(super) const COMMANDS: [&str; 3] = [score::COMMAND, write::COMMAND, export::COMMAND];

pub(super) fn parsers() -> [Command; 3] {
    [score::parser(), write::parser(), export::parser()]
}

/// Runs one of the [`COMMANDS`].
pub(super) fn run(command: &str, flags: &ArgMatches) -> Result<()> {
    match command {
        score::COMMAND => score::run(flags),
        write::COMMAND => write::run(flags),
        _ => export::run(flags),
    }
}
