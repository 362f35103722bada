//! The model that a command's arguments name.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches};

use crate::{
    Result,
    cli::flags::{flag, path},
    experiment::Model,
    io::{Archive, disk::read::blame},
    settings::Measure,
};

pub(super) fn model_argument() -> Arg {
    path(Arg::new("model"), "MODEL").required(true).help("A file written by --save")
}

pub(super) fn readout_flag() -> Arg {
    let help = "Which of a reservoir's readouts to use [default: logistic, if it has one]";
    flag("readout", help).value_name("NAME").value_parser(Model::READOUTS.map(Measure::name))
}

pub(super) fn model(flags: &ArgMatches) -> Result<Model> {
    let (path, wanted) = (required(flags, "model"), flags.get_one::<String>("readout"));
    let readout = Model::READOUTS
        .into_iter()
        .find(|readout| wanted.is_some_and(|name| name == readout.name()));
    Model::from_archive(&Archive::read(path)?, readout).map_err(blame(path))
}

pub(super) fn required<'a>(flags: &'a ArgMatches, name: &str) -> &'a Path {
    flags.get_one::<PathBuf>(name).expect("it is required")
}
