//! A reservoir's fixed weights as named tensors, and back. `docs/scoreboard.md` lists the names.

use super::Network;
use crate::{
    Error, Result,
    corpus::SYMBOLS,
    io::{Archive, Numbers},
    math::{dense::Dense, sparse::Sparse},
    reservoir::{InputKind, InputWeights, Recurrence, Weights},
    settings::NetworkSettings,
};

pub(in crate::experiment) fn add_weights(archive: &mut Archive, weights: &Weights) {
    let (units, recurrence) = (weights.units(), &weights.recurrence);
    let Sparse { starts, columns, values } = &recurrence.wires;
    let fan_in = values.len() / units;
    let is_even = recurrence.wires.rows().all(|(sources, _)| sources.len() == fan_in);
    let shape = if is_even { vec![units, fan_in] } else { vec![values.len()] };
    archive.add("recurrent.sources", &shape, columns);
    archive.add("recurrent.weight", &shape, values);
    archive.add("recurrent.radius", &[], &[recurrence.radius]);
    if !is_even {
        archive.add("recurrent.starts", &[units + 1], starts);
    }
    match &weights.input {
        InputWeights::Symbols(rows) => {
            let entries = Vec::from_iter(rows.iter().flat_map(|row| &row[..SYMBOLS]).copied());
            archive.add("input.weight", &[units, SYMBOLS], &entries);
        }
        InputWeights::Numbers(map) => add_dense(archive, "input.weight", map),
    }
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

pub(in crate::experiment) fn add_dense(archive: &mut Archive, name: &str, matrix: &Dense) {
    archive.add(name, &[matrix.rows(), matrix.columns()], &matrix.row_by_row());
}

pub(in crate::experiment) fn dense(
    archive: &Archive,
    name: &str,
    rows: usize,
    columns: usize,
) -> Result<Dense> {
    let entries = archive.get::<f32>(name, &[rows, columns])?;
    Ok(Dense::from_fn(rows, columns, |row, column| entries[row * columns + column].into()))
}

impl Network {
    /// Whatever the seed gave is drawn again, and must be what is in the file.
    pub(crate) fn from_archive(
        archive: &Archive,
        settings: NetworkSettings,
        input: InputKind,
    ) -> Result<Self> {
        if let Some(conflict) = settings.blocks_conflict() {
            return Err(Error::Input(conflict.message));
        }
        let network = if settings.has_own_weights() {
            let weights = Weights::around(recurrence(archive, &settings)?, &settings, input).into();
            Self { settings, weights, names: Vec::new(), graph: None }
        } else {
            Self::new(settings, None, input, None)?
        };
        let mut drawn = Archive::new(archive.link.clone());
        add_weights(&mut drawn, &network.weights);
        for name in drawn.names() {
            let Numbers::F32(values) = drawn.array(name)? else { continue };
            // The spectral radius may round differently on another machine.
            let is_near = |(kept, drawn): (&f32, &f32)| (kept - drawn).abs() <= 1e-4 * drawn.abs();
            if !archive.get(name, values.shape())?.iter().zip(&values).all(is_near) {
                return Err(Error::Input(format!(
                    "its tensor {name} is not the one that its seed gives"
                )));
            }
        }
        Ok(network)
    }
}

fn recurrence(archive: &Archive, settings: &NetworkSettings) -> Result<Recurrence> {
    let (units, shape) = (settings.units as usize, archive.shape("recurrent.weight")?);
    let (columns, values) =
        (archive.get::<u32>("recurrent.sources", shape)?, archive.get("recurrent.weight", shape)?);
    let starts = match shape {
        [_, _] => (0..=units).map(|unit| (unit * (values.len() / units)) as u32).collect(),
        _ => archive.get::<u32>("recurrent.starts", &[units + 1])?,
    };
    let is_sound = starts.is_sorted()
        && [starts[0], starts[units]] == [0, values.len() as u32]
        && columns.iter().all(|&source| source < settings.units);
    if !is_sound {
        return Err(Error::Input("its recurrent weights do not fit its units".into()));
    }
    let block_width = units / settings.blocks as usize;
    let is_coupled = settings.is_coupled() && settings.rho > 0.0;
    Ok(Recurrence {
        wires: Sparse { starts, columns, values },
        block_width,
        coupling: is_coupled
            .then(|| dense(archive, "coupling.weight", units, block_width))
            .transpose()?,
        radius: archive.get("recurrent.radius", &[])?[0],
    })
}
