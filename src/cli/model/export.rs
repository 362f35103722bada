//! `phiscope export`: a model's tensors, and a reservoir's states, as NumPy's .npy files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgMatches, Command, value_parser};
use ndarray::Array1;
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

use super::load::{model_argument, required};
use crate::{
    Error, Result,
    cli::{
        destinations::Destinations,
        flags::{flag, path},
        terminal,
    },
    corpus::Corpus,
    experiment::{Model, forecast::Forecaster},
    io::{
        Archive, Numbers,
        disk::{
            read::{self, blame},
            write,
        },
    },
    settings::{ForecastSettings, Settings},
};

pub(super) const COMMAND: &str = "export";
/// The files that `--states` adds.
const STATES: [&str; 2] = ["states", "symbols"];

pub(super) fn parser() -> Command {
    let chars =
        flag("chars", "Write the states of at most this many characters or rows").value_name("N");
    Command::new(COMMAND)
        .about("Write a saved model's weights, and a reservoir's states, as .npy files")
        .args([
            model_argument(),
            path(Arg::new("folder"), "FOLDER")
                .required(true)
                .help("Where to write them; made if need be"),
            path(
                flag(
                    "states",
                    "Also write the reservoir's state after each character of this text, or each row of this signal",
                ),
                "FILE",
            ),
            chars.value_parser(value_parser!(u32).range(1..)).default_value("100000"),
        ])
}

pub(super) fn run(flags: &ArgMatches) -> Result<()> {
    let (path, folder) = (required(flags, "model"), required(flags, "folder"));
    let text = flags.get_one::<PathBuf>("states");
    let archive = Archive::read(path)?;
    let model = Saved::from_archive(&archive).map_err(blame(path))?;
    // A name becomes a file's, and must not lead out of the folder.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
    if let Some(name) = archive.names().find(|name| !name.chars().all(is_plain)) {
        return Err(blame(path)(Error::Input(format!("no model has a tensor {name:?}"))));
    }
    let states = text.map(|file| model.states(file)).transpose()?;

    let unmade = |error| Error::Input(format!("the folder {folder:?} could not be made: {error}"));
    fs::create_dir_all(folder).map_err(unmade)?;
    let file = |name: &str| folder.join(format!("{name}.npy"));
    let mut destinations = Destinations::default();
    text.into_iter()
        .map(PathBuf::as_path)
        .chain([path])
        .for_each(|input| destinations.protect(input));
    for name in archive.names().chain(text.map(|_| STATES).into_iter().flatten()) {
        destinations.check(&file(name))?;
    }

    for name in archive.names() {
        match archive.array(name).map_err(blame(path))? {
            Numbers::U8(array) => write(&file(name), array.shape(), array.iter().copied()),
            Numbers::U32(array) => write(&file(name), array.shape(), array.iter().copied()),
            Numbers::F32(array) => write(&file(name), array.shape(), array.iter().copied()),
            Numbers::F64(array) => write(&file(name), array.shape(), array.iter().copied()),
        }?;
    }
    let Some(states) = states else { return Ok(()) };
    let mut states =
        states.take(*flags.get_one::<u32>("chars").expect("it has a default") as usize).peekable();
    let shape = [states.len(), states.peek().map_or(0, |(_, state)| state.len())];
    let (mut symbols, [states_file, symbols_file]) = (Vec::new(), STATES.map(file));
    let values = states.flat_map(|(symbol, state)| {
        symbols.extend(symbol);
        state
    });
    write(&states_file, &shape, values)?;
    if symbols.is_empty() { Ok(()) } else { write(&symbols_file, &[symbols.len()], symbols) }
}

enum Saved {
    Text(Model),
    Signal(Box<Forecaster>),
}

/// Each state, with the symbol that was read if it is a text's.
type States<'a> = Box<dyn ExactSizeIterator<Item = (Option<u8>, Array1<f32>)> + 'a>;

impl Saved {
    fn from_archive(archive: &Archive) -> Result<Self> {
        Ok(match &*archive.link.command {
            ForecastSettings::COMMAND => Self::Signal(Forecaster::from_archive(archive)?.into()),
            _ => Self::Text(Model::from_archive(archive, None)?),
        })
    }

    fn states(&self, file: &Path) -> Result<States<'_>> {
        let contents = read::bytes(file, Corpus::MAX_BYTES + 1)?;
        Ok(match self {
            Self::Text(model) => Box::new(
                model
                    .states(&format!("{file:?}"), &contents)?
                    .map(|(symbol, state)| (Some(symbol), state)),
            ),
            Self::Signal(model) => {
                let states = model.read(&contents).and_then(|series| model.states(&series));
                Box::new(states.map_err(blame(file))?.map(|state| (None, state)))
            }
        })
    }
}

fn write<T: AutoSerialize>(
    path: &Path,
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
) -> Result<()> {
    let sizes: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
    write::with(path, |file| {
        let mut array =
            WriteOptions::new().default_dtype().shape(&sizes).writer(file).begin_nd()?;
        array.extend(values)?;
        array.finish()
    })?;
    terminal::print(&format!("{} {shape:?}\n", terminal::one_line(&path.to_string_lossy())))
}
