//! Each kind of model as named tensors, and back. `docs/scoreboard.md` lists the names.

use super::trained::{Kind, Model};
use crate::{
    Error, Result,
    baseline::{
        ngram::{Counts, Ngram, SYMBOL_BITS},
        transformer::{Network, Shape, Transformer},
    },
    corpus::SYMBOLS,
    experiment::reservoir::Predictor,
    io::{Archive, Numbers},
    math::dense::Dense,
    reservoir::{Segmentation, Weights},
    settings::{Measure, NgramSettings, ReservoirSettings, Settings, TransformerSettings},
};

impl Model {
    /// The readouts that a saved reservoir may have, the better one first.
    pub const READOUTS: [Measure; 2] = [Measure::Logistic, Measure::Ridge];

    /// A saved model. With no `readout` named, a reservoir gets the better of those that it has.
    pub fn from_archive(archive: &Archive, readout: Option<Measure>) -> Result<Self> {
        match (&*archive.link.command, readout) {
            (ReservoirSettings::COMMAND, _) => {
                Ok(Self::reservoir(reservoir(archive, readout)?, None))
            }
            (_, Some(_)) => refuse("only a reservoir has readouts to choose from"),
            (NgramSettings::COMMAND, _) => ngram(archive).map(Self::ngram),
            (TransformerSettings::COMMAND, _) => transformer(archive).map(Self::transformer),
            (other, _) => refuse(format!("this phiscope knows no model of the kind {other:?}")),
        }
    }

    /// One reservoir's readouts may share an archive.
    pub(in crate::experiment) fn add_to(&self, archive: &mut Archive) {
        match &self.0 {
            Kind::Ngram(model) => add_ngram(archive, model),
            Kind::Transformer(model) => add_parameters(archive, &model.network, &model.parameters),
            // Stored states are hundreds of megabytes, so only the readout under them is saved.
            Kind::Reservoir(model) | Kind::Retrieval(model, _) => {
                if archive.names().next().is_none() {
                    add_reservoir(archive, &model.weights);
                }
                add_dense(archive, &format!("{}.weight", model.kind), &model.readout);
                archive.add(&format!("{}.temperature", model.kind), &[], &[model.temperature]);
            }
        }
    }
}

fn refuse<T>(flaw: impl Into<String>) -> Result<T> {
    Err(Error::Input(flaw.into()))
}

fn add_ngram(archive: &mut Archive, model: &Ngram) {
    let (Counts { grams, counts }, order) = (model.counts(), model.order());
    let symbols =
        |gram: u64| (0..order).rev().map(move |back| (gram >> (SYMBOL_BITS * back)) as u8 % 32);
    let spelled: Vec<u8> = grams.into_iter().flat_map(symbols).collect();
    archive.add("grams", &[counts.len(), order], &spelled);
    archive.add("counts", &[counts.len()], &counts);
    archive.add("strength", &[], &[model.strength]);
}

fn ngram(archive: &Archive) -> Result<Ngram> {
    let settings = NgramSettings::try_from_link(&archive.link)?;
    let (order, len) = (settings.order as usize, archive.shape("counts")?.iter().product());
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
        return refuse("its counts are not those of any text");
    }
    Ok(Ngram::new(
        Counts { grams, counts },
        order,
        settings.smoothing,
        positive(archive, "strength")?,
    ))
}

pub(super) fn add_parameters(archive: &mut Archive, network: &Network, parameters: &[f32]) {
    for (name, shape, slot) in network.tensors() {
        archive.add(&name, &shape, slot.of(parameters));
    }
}

pub(super) fn transformer(archive: &Archive) -> Result<Transformer> {
    let mut model = Transformer::new(Shape::of(&Settings::try_from_link(&archive.link)?), 0);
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
fn reservoir(archive: &Archive, readout: Option<Measure>) -> Result<Predictor> {
    let has = |name: &Measure| archive.shape(&format!("{name}.weight")).is_ok();
    let mut usable = Model::READOUTS.into_iter().filter(has);
    let Some(name) = usable.find(|&name| readout.is_none_or(|asked| asked == name)) else {
        return refuse(format!("it has no {} readout", readout.map_or("trained", Measure::name)));
    };
    let settings = ReservoirSettings::try_from_link(&archive.link)?;
    let features = settings.units as usize + 1;
    let entries = archive.get::<f32>(&format!("{name}.weight"), &[SYMBOLS, features])?;

    let weights = Weights::new(&settings)?;
    let mut drawn = Archive::new(archive.link.clone());
    add_reservoir(&mut drawn, &weights);
    for name in drawn.names() {
        let Numbers::F32(values) = drawn.array(name)? else { continue };
        // The spectral radius may round differently on another machine.
        let is_near = |(kept, drawn): (&f32, &f32)| (kept - drawn).abs() <= 1e-4 * drawn.abs();
        if !archive.get(name, values.shape())?.iter().zip(&values).all(is_near) {
            return refuse(format!("its tensor {name} is not the one that its seed gives"));
        }
    }
    Ok(Predictor {
        kind: name,
        weights: weights.into(),
        readout: Dense::from_fn(SYMBOLS, features, |row, column| {
            entries[row * features + column].into()
        })
        .into(),
        temperature: positive(archive, &format!("{name}.temperature"))?,
        warm_up: Segmentation::warm_up_for(settings.leak),
    })
}

fn add_dense(archive: &mut Archive, name: &str, matrix: &Dense) {
    let row = |row| (0..matrix.columns()).map(move |column| matrix.get(row, column));
    let entries: Vec<f32> = (0..matrix.rows()).flat_map(row).collect();
    archive.add(name, &[matrix.rows(), matrix.columns()], &entries);
}

fn positive(archive: &Archive, name: &str) -> Result<f64> {
    let value = archive.get::<f64>(name, &[])?[0];
    if value > 0.0 { Ok(value) } else { refuse(format!("its {name} is not above 0")) }
}
