//! Agents from a file, which are examined in place of new ones.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::{
    Control, Error, Result,
    agent::Practised,
    experiment::{Hashes, Input, Sheet},
    io::{Archive, Sources, table::check_hash},
    settings::{AdaptSettings, Cell, CellChoice, Settings, Table},
    wording::{listed, quoted},
};

/// Made by `phiscope adapt --cell riiu,gru,mlp --seed 0 --save src/experiment/adapt/practised.safetensors`.
const PRACTISED: &[u8] = include_bytes!("practised.safetensors");

/// The agents of a file. With none, the experiment practises its own.
#[derive(Debug, Clone, Default)]
pub struct Saved {
    agents: Vec<Practised>,
    hash: String,
}

impl Saved {
    /// Reads the contents of a file that `--save` wrote.
    pub fn read(file: &[u8]) -> Result<Self> {
        let archive = Archive::from_bytes(file)?;
        if archive.link.command != AdaptSettings::COMMAND {
            return Err(Error::Input(format!(
                "it holds a model of the command {}, and not an agent that adapt saved",
                quoted(&archive.link.command)
            )));
        }
        let practice = AdaptSettings::try_from_link(&archive.link)?.practice;
        let cells =
            Cell::ALL.into_iter().filter(|cell| archive.names().any(|name| name == cell.name()));
        let agents: Vec<_> =
            cells.map(|cell| Practised::load(&archive, cell, &practice)).collect::<Result<_>>()?;
        if agents.is_empty() {
            return Err(Error::Input("it holds no agent".into()));
        }
        Ok(Self { agents, hash: hex::encode(Sha256::digest(file)) })
    }

    /// Its SHA-256.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Those that the settings ask for. If they leave the cell at its default, and the file has no
    /// such agent, it is all that the file has.
    pub fn chosen(&self, settings: &AdaptSettings) -> Result<Vec<&Practised>> {
        let find = |&cell: &Cell| self.agents.iter().find(|agent| agent.cell == cell).ok_or(cell);
        match settings.cell.cells().iter().map(find).collect() {
            Ok(agents) => Ok(agents),
            Err(_) if self.agents.is_empty() || settings.cell == AdaptSettings::default().cell => {
                Ok(self.agents.iter().collect())
            }
            Err(cell) => Err(blame(settings)(Error::Input(format!(
                "it holds no {cell}, but only {}. Choose among those, or practise from scratch",
                listed(&Vec::from_iter(self.agents.iter().map(|agent| agent.cell.to_string())))
            )))),
        }
    }
}

fn blame(settings: &AdaptSettings) -> impl Fn(Error) -> Error {
    |error| error.within(format_args!("the model {} cannot be used: ", quoted(&settings.model)))
}

fn find(settings: &AdaptSettings, sources: &dyn Sources) -> Result<Saved> {
    let saved = match &*settings.model {
        "" => Ok(Saved::default()),
        AdaptSettings::PRACTISED => Saved::read(PRACTISED),
        name => sources.open(name).and_then(|file| Saved::read(&file.read_all()?)),
    };
    saved.map_err(blame(settings))
}

impl Input<AdaptSettings> for Saved {
    async fn load(
        settings: &AdaptSettings,
        sources: &dyn Sources,
        _: &dyn Control,
    ) -> Result<Arc<Self>> {
        find(settings, sources).map(Arc::new)
    }

    fn hashes(settings: &AdaptSettings, sources: &dyn Sources, _: &dyn Control) -> Result<Hashes> {
        let saved = find(settings, sources)?;
        saved.check(settings)?;
        Ok(saved.agents.first().map(|_| ("model-hash", saved.hash.clone())).into_iter().collect())
    }

    fn check(&self, settings: &AdaptSettings) -> Result<()> {
        if self.agents.is_empty() != settings.model.is_empty() {
            return Err(Error::Input(
                "the setting model must name the saved agents, and only if there are any".into(),
            ));
        }
        check_hash(&self.hash, &settings.model_hash).map_err(blame(settings))?;
        self.chosen(settings).map(drop)
    }

    fn describe(&self, settings: &AdaptSettings, sheet: &mut Sheet) {
        let chosen = self.chosen(settings).unwrap_or_default();
        let Some(first) = chosen.first() else { return };
        sheet.setting("model-hash", &*self.hash);
        sheet.setting(
            "cell",
            String::from(CellChoice::List(chosen.iter().map(|agent| agent.cell).collect())),
        );
        first.practice.values().into_iter().for_each(|(name, value)| sheet.setting(&name, value));
    }
}
