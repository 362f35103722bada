//! `phiscope continue`.

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::load;
use crate::{
    Result,
    cli::{flags, terminal},
    corpus::Cleaned,
    settings::{Settings, Table, WritingSettings},
};

pub(super) const COMMAND: &str = WritingSettings::COMMAND;

pub(super) fn parser() -> Command {
    let prompt = Arg::new("prompt").value_name("PROMPT").help("How the text begins");
    Command::new(COMMAND)
        .about("Let a saved model go on with a prompt")
        .args([load::model_argument(), load::readout_flag(), flags::json(), prompt])
        .args(WritingSettings::table().iter().map(flags::setting))
}

pub(super) fn run(flags: &ArgMatches) -> Result<()> {
    let mut settings = WritingSettings::default();
    for (name, text) in flags::settings(WritingSettings::table(), flags)? {
        settings.set(&name, &text)?;
    }
    let prompt = flags.get_one("prompt").map_or("", String::as_str);
    if Cleaned::new(prompt).foreign_letters > 0 {
        terminal::tell(
            "note: the models know only a to z, so the prompt's other letters are left out",
        );
    }
    let writing = load::model(flags)?.write(prompt, &settings)?;
    terminal::print(&match flags.get_flag("json") {
        true => format!("{:#}\n", json!(writing)),
        false => format!("{}{}\n", writing.prompt, writing.continuation),
    })
}
