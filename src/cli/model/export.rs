//! `phiscope export`: a model's tensors, and a reservoir's states, as NumPy's .npy files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgMatches, value_parser};
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use safetensors::Dtype;

use super::{
    archive::{Archive, refuse},
    model_argument, path_of, read_text, tensors,
};
use crate::{
    Error, Result,
    cli::{files, output},
    experiment::Model,
    math::simd::LANES,
    reservoir::{Weights, cpu::State},
};

pub fn parser() -> clap::Command {
    let path = |name: &'static str| Arg::new(name).value_parser(value_parser!(PathBuf));
    clap::Command::new("export")
        .about("Write a saved model's weights, and a reservoir's states, as .npy files")
        .args([
            model_argument(),
            path("folder")
                .value_name("FOLDER")
                .required(true)
                .help("Where to write them; made if need be"),
            path("states")
                .long("states")
                .value_name("FILE")
                .help("Also write the reservoir's state after each character of this text"),
            Arg::new("chars")
                .long("chars")
                .value_name("N")
                .value_parser(value_parser!(u32).range(1..))
                .default_value("100000")
                .help("Write the states of at most this many characters"),
        ])
}

pub fn run(flags: &ArgMatches) -> Result<()> {
    let (path, folder) = (path_of(flags, "model"), path_of(flags, "folder"));
    let archive = Archive::read(path)?;
    let model = tensors::model(&archive, None).map_err(|flaw| refuse(path, flaw))?;
    let states = match (flags.get_one::<PathBuf>("states"), &model) {
        (None, _) => None,
        (Some(text), Model::Reservoir(model)) => Some((&model.weights, read_text(text)?)),
        (Some(_), _) => return Err(refuse(path, "only a reservoir has states to export")),
    };
    fs::create_dir_all(folder).map_err(|error| {
        Error::Input(format!("the folder {folder:?} could not be made: {error}"))
    })?;

    for tensor in &archive.tensors {
        let (name, shape) = (&*tensor.name, &tensor.shape[..]);
        // A name becomes a file's, and must not lead out of the folder.
        if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._".contains(letter)) {
            return Err(refuse(path, format!("no model has a tensor {name:?}")));
        }
        match tensor.dtype {
            Dtype::U8 => write(folder, name, shape, tensor.values::<u8>()),
            Dtype::U32 => write(folder, name, shape, tensor.values::<u32>()),
            Dtype::F32 => write(folder, name, shape, tensor.values::<f32>()),
            Dtype::F64 => write(folder, name, shape, tensor.values::<f64>()),
            other => Err(refuse(path, format!("no model has a tensor of {other:?}"))),
        }?;
    }
    if let Some((weights, mut symbols)) = states {
        symbols.truncate(*flags.get_one::<u32>("chars").expect("it has a default") as usize);
        write(
            folder,
            "states",
            &[symbols.len(), weights.units()],
            states_after(weights, &symbols),
        )?;
        write(folder, "symbols", &[symbols.len()], symbols)?;
    }
    Ok(())
}

/// One stream from h = 0, which is what a reader's own loop over the exported weights gives.
fn states_after(weights: &Weights, symbols: &[u8]) -> impl Iterator<Item = f32> {
    let mut state = State::new(weights);
    symbols.iter().flat_map(move |&symbol| {
        state.read([symbol; LANES]);
        state.features()[..weights.units()].iter().map(|lanes| lanes.0[0]).collect::<Vec<_>>()
    })
}

fn write<T: AutoSerialize>(
    folder: &Path,
    name: &str,
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
) -> Result<()> {
    let path = folder.join(format!("{name}.npy"));
    let sizes: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
    files::write_with(&path, |file| {
        let mut array =
            WriteOptions::new().default_dtype().shape(&sizes).writer(file).begin_nd()?;
        array.extend(values)?;
        array.finish()
    })?;
    output::print(&format!("{} {shape:?}\n", path.display()))
}
