//! Each kind of model as named tensors, and back. `docs/scoreboard.md` lists the names.

use super::archive::{Archive, Flaw};
use crate::{
    baseline::{
        ngram::{Counts, Ngram, SYMBOL_BITS},
        transformer::{Network, Shape, Transformer},
    },
    corpus::SYMBOLS,
    experiment::{Model, reservoir::Predictor},
    math::dense::Dense,
    reservoir::{Segmentation, Weights},
    settings::{NgramSettings, ReservoirSettings, Settings, TransformerSettings},
};

/// A reservoir's readouts, the better one first.
pub const READOUTS: [&str; 2] = ["logistic", "ridge"];

/// `name` is that of the readout, if the model is a reservoir.
pub fn add_model(archive: &mut Archive, name: &str, model: &Model) {
    match model {
        Model::Ngram(model) => {
            let (Counts { grams, counts }, order) = (model.counts(), model.order());
            let symbols = |gram: u64| {
                (0..order).rev().map(move |back| (gram >> (SYMBOL_BITS * back)) as u8 % 32)
            };
            let spelled: Vec<u8> = grams.into_iter().flat_map(symbols).collect();
            archive.add("grams", &[counts.len(), order], &spelled);
            archive.add("counts", &[counts.len()], &counts);
            archive.add("strength", &[], &[model.strength]);
        }
        Model::Transformer(model) => add_parameters(archive, &model.network, &model.parameters),
        // Stored states are hundreds of megabytes, so only the readout under them is saved.
        Model::Reservoir(model) | Model::Retrieval(model, _) => {
            if archive.tensors.is_empty() {
                add_reservoir(archive, &model.weights);
            }
            add_dense(archive, &format!("{name}.weight"), &model.readout);
            archive.add(&format!("{name}.temperature"), &[], &[model.temperature]);
        }
    }
}

/// With no `readout` named, a reservoir gets the better of those that it has.
pub fn model(archive: &Archive, readout: Option<&str>) -> Result<Model, Flaw> {
    match (&*archive.link.command, readout) {
        (ReservoirSettings::COMMAND, _) => reservoir(archive, readout).map(Model::Reservoir),
        (_, Some(_)) => Err("only a reservoir has readouts to choose from".into()),
        (NgramSettings::COMMAND, _) => ngram(archive).map(Model::Ngram),
        (TransformerSettings::COMMAND, _) => Ok(Model::Transformer(transformer(archive)?.into())),
        (other, _) => Err(format!("this phiscope knows no model of the kind {other:?}")),
    }
}

fn ngram(archive: &Archive) -> Result<Ngram, Flaw> {
    let settings: NgramSettings = archive.settings()?;
    let (order, len) = (settings.order as usize, archive.find("counts")?.shape.iter().product());
    let (spelled, counts) =
        (archive.get::<u8>("grams", &[len, order])?, archive.get("counts", &[len])?);
    let pack = |gram: &[u8]| {
        gram.iter().fold(0, |packed, &symbol| packed << SYMBOL_BITS | u64::from(symbol))
    };
    let grams: Vec<u64> = spelled.chunks(order).map(pack).collect();
    let total: u64 = counts.iter().map(|&count: &u32| u64::from(count)).sum();
    let is_sound = spelled.iter().all(|&symbol| usize::from(symbol) < SYMBOLS)
        && grams.is_sorted_by(|a, b| a < b)
        && (1..=u32::MAX.into()).contains(&total);
    if !is_sound {
        return Err("its counts are not those of any text".into());
    }
    Ok(Ngram::new(
        Counts { grams, counts },
        order,
        settings.smoothing,
        positive(archive, "strength")?,
    ))
}

pub fn add_parameters(archive: &mut Archive, network: &Network, parameters: &[f32]) {
    for (name, shape, slot) in network.tensors() {
        archive.add(&name, &shape, slot.of(parameters));
    }
}

pub fn transformer(archive: &Archive) -> Result<Transformer, Flaw> {
    let mut model = Transformer::new(Shape::of(&archive.settings()?), 0);
    for (name, shape, slot) in model.network.tensors() {
        slot.of_mut(&mut model.parameters).copy_from_slice(&archive.get(&name, &shape)?);
    }
    Ok(model)
}

fn add_reservoir(archive: &mut Archive, weights: &Weights) {
    let (units, recurrence) = (weights.units(), &weights.recurrence);
    archive.add("recurrent.sources", &[units, recurrence.fan_in], &recurrence.sources);
    archive.add("recurrent.weight", &[units, recurrence.fan_in], &recurrence.strengths);
    let input: Vec<f32> = weights.input.iter().flat_map(|row| &row[..SYMBOLS]).copied().collect();
    archive.add("input.weight", &[units, SYMBOLS], &input);
    if let Some(coupling) = &recurrence.coupling {
        add_dense(archive, "coupling.weight", coupling);
    }
    if let Some(attention) = &weights.attention {
        add_dense(archive, "attention.qkv", &attention.project.to_dense());
        add_dense(archive, "attention.weight", &attention.back.to_dense());
    }
    if let Some(quadratic) = &weights.quadratic {
        archive.add("quadratic.pairs", &[quadratic.pairs.len(), 2], quadratic.pairs.as_flattened());
        add_dense(archive, "quadratic.weight", &quadratic.back.to_dense());
    }
}

/// The fixed weights are drawn again from the seed, and must be the ones in the file.
fn reservoir(archive: &Archive, readout: Option<&str>) -> Result<Predictor, Flaw> {
    let has = |name: &&str| archive.find(&format!("{name}.weight")).is_ok();
    let name =
        READOUTS.into_iter().filter(has).find(|&name| readout.is_none_or(|asked| asked == name));
    let name = name.ok_or_else(|| format!("it has no {} readout", readout.unwrap_or("trained")))?;
    let settings: ReservoirSettings = archive.settings()?;
    let features = settings.units as usize + 1;
    let entries = archive.get::<f32>(&format!("{name}.weight"), &[SYMBOLS, features])?;

    let weights = Weights::new(&settings).map_err(|error| error.to_string())?;
    let mut drawn = Archive::new(archive.link.clone());
    add_reservoir(&mut drawn, &weights);
    for tensor in drawn.tensors.iter().filter(|tensor| tensor.dtype == safetensors::Dtype::F32) {
        // The spectral radius may round differently on another machine.
        let is_near = |(kept, drawn): (&f32, f32)| (kept - drawn).abs() <= 1e-4 * drawn.abs();
        if !archive.get(&tensor.name, &tensor.shape)?.iter().zip(tensor.values()).all(is_near) {
            return Err(format!("its tensor {} is not the one that its seed gives", tensor.name));
        }
    }
    Ok(Predictor {
        weights: weights.into(),
        readout: Dense::from_fn(SYMBOLS, features, |row, column| {
            entries[row * features + column].into()
        }),
        temperature: positive(archive, &format!("{name}.temperature"))?,
        warm_up: Segmentation::warm_up_for(settings.leak),
    })
}

fn add_dense(archive: &mut Archive, name: &str, matrix: &Dense) {
    let row = |row| (0..matrix.columns()).map(move |column| matrix.get(row, column));
    let entries: Vec<f32> = (0..matrix.rows()).flat_map(row).collect();
    archive.add(name, &[matrix.rows(), matrix.columns()], &entries);
}

fn positive(archive: &Archive, name: &str) -> Result<f64, Flaw> {
    let value = archive.get::<f64>(name, &[])?[0];
    if value > 0.0 { Ok(value) } else { Err(format!("its {name} is not above 0")) }
}
