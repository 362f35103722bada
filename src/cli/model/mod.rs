//! Saving a trained model, and the commands that use one: `score`, `continue` and `export`.

mod archive;
pub mod checkpoint;
mod export;
mod tensors;

use std::path::{Path, PathBuf};

use archive::{Archive, refuse};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, value_parser};
use futures::executor::block_on;
use serde_json::json;

use super::{command::setting_flag, corpus::files_of, files, output};
use crate::{
    Error, Result,
    corpus::{self, Cleaned, Corpus},
    error::grouped,
    experiment::{Model, Report, Threads, reservoir::Outcome},
    settings::{
        Link, Measure, ReservoirSettings, Settings, Table, TextSettings, WritingSettings, text_of,
    },
};

pub const COMMANDS: [&str; 3] = ["score", WritingSettings::COMMAND, "export"];

/// Where `--save` asks for the model to go.
pub struct Saver<'a>(Option<&'a PathBuf>);

impl<'a> Saver<'a> {
    pub fn flag() -> Arg {
        let help =
            "Save the trained model to this safetensors file, for score, continue and export";
        Arg::new("save")
            .long("save")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .help(help)
    }

    /// Refuses a place that cannot be written, before any training.
    pub fn new(flags: &'a ArgMatches, text: &TextSettings) -> Result<Self> {
        let Some(path) = flags.get_one::<PathBuf>("save") else { return Ok(Self(None)) };
        files::check_destination(path, &files_of(&text.corpus))?;
        let others = ["out", "checkpoint"];
        match others
            .into_iter()
            .find(|other| flags.try_get_one(other).is_ok_and(|given| given == Some(path)))
        {
            Some(other) => {
                Err(Error::Input(format!("--save and --{other} must name different files")))
            }
            None => Ok(Self(Some(path))),
        }
    }

    pub fn for_reservoir(flags: &'a ArgMatches, settings: &ReservoirSettings) -> Result<Self> {
        let saver = Self::new(flags, &settings.text)?;
        let is_readout = |measure| matches!(measure, &Measure::Ridge | &Measure::Logistic);
        if saver.0.is_some() && !settings.measure.iter().any(is_readout) {
            return Err(Error::Input(
                "--save needs a readout: add ridge or logistic to --measure".into(),
            ));
        }
        Ok(saver)
    }

    pub fn save(&self, mut report: Report, models: &[(&str, Option<Model>)]) -> Result<Report> {
        let Some(path) = self.0 else { return Ok(report) };
        let pairs = report.settings.iter().map(|(name, value)| (name.clone(), text_of(value)));
        let mut archive = Archive::new(Link::new(&report.command, pairs.collect()));
        for (name, model) in models {
            model.iter().for_each(|model| tensors::add_model(&mut archive, name, model));
        }
        if archive.tensors.is_empty() {
            report.note("model", "No model was saved, because training gave none.");
        } else {
            archive.write(path)?;
        }
        Ok(report)
    }

    pub fn save_reservoir(&self, Outcome { report, findings }: Outcome) -> Result<Report> {
        let model = |readout| findings.predictor(readout).map(Model::Reservoir);
        self.save(
            report,
            &[("ridge", model(Measure::Ridge)), ("logistic", model(Measure::Logistic))],
        )
    }
}

pub fn parsers() -> [clap::Command; 3] {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let shared = [
        model_argument(),
        flag(
            "readout",
            "Which of a reservoir's readouts to use [default: logistic, if it has one]",
        )
        .value_name("NAME")
        .value_parser(tensors::READOUTS),
        flag("json", "Print the result as JSON").action(ArgAction::SetTrue),
    ];
    let score = clap::Command::new("score")
        .about("Measure a saved model's bits per character on a text")
        .args(&shared)
        .arg(
            Arg::new("file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("The text"),
        )
        .arg(flag("text", "The text itself, in place of a file").value_name("TEXT"))
        .group(ArgGroup::new("input").args(["file", "text"]).required(true))
        .override_usage("phiscope score [OPTIONS] <MODEL> <FILE|--text <TEXT>>");
    let write = clap::Command::new(WritingSettings::COMMAND)
        .about("Let a saved model go on with a prompt")
        .args(&shared)
        .arg(
            Arg::new("prompt")
                .value_name("PROMPT")
                .default_value("")
                .hide_default_value(true)
                .help("How the text begins"),
        )
        .args(WritingSettings::table().iter().map(setting_flag));
    [score, write, export::parser()]
}

/// Runs one of the [`COMMANDS`].
pub fn run(command: &str, flags: &ArgMatches) -> Result<()> {
    let (json, plain) = match command {
        "score" => score(flags)?,
        WritingSettings::COMMAND => write(flags)?,
        _ => return export::run(flags),
    };
    output::print(&if flags.get_flag("json") { format!("{json:#}\n") } else { plain + "\n" })
}

fn score(flags: &ArgMatches) -> Result<(serde_json::Value, String)> {
    let model = load(flags)?;
    let text = match flags.get_one::<String>("text") {
        Some(text) => corpus::read("the text", text.as_bytes(), 1)?,
        None => read_text(path_of(flags, "file"))?,
    };
    let host = Threads::default().on_progress(output::progress_bar());
    let bpc = block_on(model.bpc(&host, &text))?;
    check_finite(flags, bpc)?;
    let plain = format!("{bpc:.4} bits per character, on {} characters", grouped(text.len()));
    Ok((json!({ "bpc": bpc, "characters": text.len() }), plain))
}

fn write(flags: &ArgMatches) -> Result<(serde_json::Value, String)> {
    let mut settings = WritingSettings::default();
    for row in WritingSettings::table() {
        flags.get_one::<String>(&row.name).map(|text| settings.set(&row.name, text)).transpose()?;
    }
    let prompt = flags.get_one::<String>("prompt").expect("it has a default");
    if Cleaned::new(prompt).foreign_letters > 0 {
        output::tell(
            "note: the models know only a to z, so the prompt's other letters are left out",
        );
    }
    let writing = load(flags)?.write(prompt, &settings);
    check_finite(flags, writing.prompt_bpc.unwrap_or(0.0))?;
    Ok((json!(writing), writing.prompt + &writing.continuation))
}

/// Weights that are each finite may still overflow together.
fn check_finite(flags: &ArgMatches, bpc: f64) -> Result<()> {
    let flaw = || refuse(path_of(flags, "model"), "its weights are so large that they overflow");
    bpc.is_finite().then_some(()).ok_or_else(flaw)
}

fn load(flags: &ArgMatches) -> Result<Model> {
    let (path, readout) = (path_of(flags, "model"), flags.get_one::<String>("readout"));
    tensors::model(&Archive::read(path)?, readout.map(String::as_str))
        .map_err(|flaw| refuse(path, flaw))
}

fn read_text(path: &Path) -> Result<Vec<u8>> {
    corpus::read(&format!("{path:?}"), &files::read(path, Corpus::MAX_BYTES + 1)?, 1)
}

fn model_argument() -> Arg {
    let help = "A file written by --save";
    Arg::new("model")
        .value_name("MODEL")
        .required(true)
        .value_parser(value_parser!(PathBuf))
        .help(help)
}

fn path_of<'a>(flags: &'a ArgMatches, name: &str) -> &'a Path {
    flags.get_one::<PathBuf>(name).expect("it is required")
}
