//! A reservoir's input: what drives it, and perhaps the user's own weights.

use std::sync::Arc;

use crate::{
    Control, Error, Result,
    experiment::{Input, Sheet, input::Hashes},
    io::{Matrix, Sources, table::check_hash},
    settings::{NetworkSettings, Table},
    wording::{grouped, quoted},
};

/// A text or a signal, and the weights that the setting `weights` names.
#[derive(Debug, Clone)]
pub struct Wired<I> {
    /// What drives the reservoir.
    pub driver: I,
    /// Without it, the weights are drawn from the seed.
    pub matrix: Option<Arc<Matrix>>,
}

impl<I> From<I> for Wired<I> {
    fn from(driver: I) -> Self {
        Self { driver, matrix: None }
    }
}

impl<I> Wired<I> {
    /// The reservoir's settings, with as many units as the matrix has.
    pub(in crate::experiment) fn network(&self, settings: &impl Table) -> Result<NetworkSettings> {
        let mut network = NetworkSettings::of(settings);
        match (&self.matrix, network.has_own_weights()) {
            (Some(matrix), true) => {
                check_hash(&matrix.hash, &network.weights_hash).map_err(blame(&network))?;
                (network.units, network.weights_hash) =
                    (matrix.units() as u32, matrix.hash.clone());
            }
            (None, false) => {}
            (Some(_), false) => {
                return Err(Error::Input(
                    "a matrix was given, so the setting weights must name it".into(),
                ));
            }
            (None, true) => {
                return Err(blame(&network)(Error::Input("they were not given".into())));
            }
        }
        network
            .blocks_conflict()
            .map_or(Ok(network), |conflict| Err(Error::Input(conflict.message)))
    }
}

fn blame(network: &NetworkSettings) -> impl Fn(Error) -> Error {
    |error| error.within(format_args!("the weights {} cannot be used: ", quoted(&network.weights)))
}

fn read_matrix(settings: &impl Table, sources: &dyn Sources) -> Result<Option<Arc<Matrix>>> {
    let network = NetworkSettings::of(settings);
    let read = || {
        let matrix = Matrix::read(&sources.open(&network.weights)?.read_all()?)?;
        check_hash(&matrix.hash, &network.weights_hash).map(|()| matrix.into())
    };
    network.has_own_weights().then(read).transpose().map_err(blame(&network))
}

impl<S: Table, I: Input<S> + Clone> Input<S> for Wired<I> {
    const IS_TIMED: bool = I::IS_TIMED;

    async fn load(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Arc<Self>> {
        let matrix = read_matrix(settings, sources)?;
        let driver = Arc::unwrap_or_clone(I::load(settings, sources, control).await?);
        Ok(Arc::new(Self { driver, matrix }))
    }

    fn hashes(settings: &S, sources: &dyn Sources, control: &dyn Control) -> Result<Hashes> {
        let mut hashes = I::hashes(settings, sources, control)?;
        hashes.extend(
            read_matrix(settings, sources)?.map(|matrix| ("weights-hash", matrix.hash.clone())),
        );
        Ok(hashes)
    }

    fn check(&self, settings: &S) -> Result<()> {
        self.driver.check(settings)?;
        self.network(settings).map(drop)
    }

    fn describe(&self, settings: &S, sheet: &mut Sheet) {
        self.driver.describe(settings, sheet);
        let Some(matrix) = &self.matrix else { return };
        sheet.setting("weights-hash", &*matrix.hash);
        sheet.setting("units", matrix.units());
        let [units, wires] = [matrix.units(), matrix.weights.values.len()].map(grouped);
        sheet.line(
            "Wiring",
            format!("{}: {units} units and {wires} wires", NetworkSettings::of(settings).weights),
        );
    }
}
