//! Each kind of model as named tensors, and back. `docs/scoreboard.md` lists the names.

use super::trained::{Kind, Model};
use crate::{
    Error, Result,
    baseline::{
        ngram::{Counts, Ngram, SYMBOL_BITS},
        transformer::{Network, Shape, Transformer},
    },
    corpus::SYMBOLS,
    experiment::reservoir::{self, Predictor, stored},
    io::Archive,
    reservoir::{InputKind, Segmentation},
    settings::{
        AdaptSettings, ForecastSettings, Measure, NetworkSettings, NgramSettings,
        ReservoirSettings, Settings, TransformerSettings,
    },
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
            (ForecastSettings::COMMAND, _) => {
                refuse("it forecasts a signal, and reads no text. Use it with forecast --model")
            }
            (AdaptSettings::COMMAND, _) => {
                refuse("it holds agents, and reads no text. Use it with adapt --model")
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
                    stored::add_weights(archive, &model.weights);
                }
                stored::add_dense(archive, &format!("{}.weight", model.kind), &model.readout);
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

fn reservoir(archive: &Archive, readout: Option<Measure>) -> Result<Predictor> {
    let has = |name: &Measure| archive.shape(&format!("{name}.weight")).is_ok();
    let mut usable = Model::READOUTS.into_iter().filter(has);
    let Some(name) = usable.find(|&name| readout.is_none_or(|asked| asked == name)) else {
        return refuse(format!("it has no {} readout", readout.map_or("trained", Measure::name)));
    };
    let settings = ReservoirSettings::try_from_link(&archive.link)?;
    let readout =
        stored::dense(archive, &format!("{name}.weight"), SYMBOLS, settings.units as usize + 1)?;
    let network = reservoir::Network::from_archive(
        archive,
        NetworkSettings::of(&settings),
        InputKind::Symbol,
    )?;
    Ok(Predictor {
        kind: name,
        weights: network.weights,
        readout: readout.into(),
        temperature: positive(archive, &format!("{name}.temperature"))?,
        warm_up: Segmentation::warm_up_for(settings.leak),
    })
}

fn positive(archive: &Archive, name: &str) -> Result<f64> {
    let value = archive.get::<f64>(name, &[])?[0];
    if value > 0.0 { Ok(value) } else { refuse(format!("its {name} is not above 0")) }
}
