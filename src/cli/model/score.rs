//! `phiscope score`.

use clap::{Arg, ArgGroup, ArgMatches, Command};
use futures::executor::block_on;
use serde_json::json;

use super::load;
use crate::{
    Result,
    cli::{
        flags::{self, flag, path},
        terminal::{self, Terminal},
    },
    corpus::Corpus,
    experiment::{Context, Threads},
    io::disk::read,
    wording::grouped,
};

pub(super) const COMMAND: &str = "score";

pub(super) fn parser() -> Command {
    Command::new(COMMAND)
        .about("Measure a saved model's bits per character on a text")
        .args([load::model_argument(), load::readout_flag(), flags::json()])
        .arg(path(Arg::new("file"), "FILE").help("The text"))
        .arg(flag("text", "The text itself, in place of a file").value_name("TEXT"))
        .group(ArgGroup::new("input").args(["file", "text"]).required(true))
        .override_usage("phiscope score [OPTIONS] <MODEL> <FILE|--text <TEXT>>")
}

pub(super) fn run(flags: &ArgMatches) -> Result<()> {
    let model = load::model(flags)?;
    let (name, text) = match flags.get_one::<String>("text") {
        Some(text) => ("the text".into(), text.clone().into_bytes()),
        None => {
            let path = load::required(flags, "file");
            (format!("{path:?}"), read::bytes(path, Corpus::MAX_BYTES + 1)?)
        }
    };
    let score = block_on(model.score(
        &name,
        &text,
        Context::new(&Terminal::default(), &Threads::default()),
    ))?;
    terminal::print(&match flags.get_flag("json") {
        true => format!("{:#}\n", json!(score)),
        false => format!(
            "{:.4} bits per character, on {} characters\n",
            score.bpc,
            grouped(score.characters)
        ),
    })
}
