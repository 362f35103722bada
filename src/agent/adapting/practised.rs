//! An agent's weights, with all that it takes to bring them to life.

use super::heads::{Heads, OUTPUTS};
use crate::{
    Result,
    agent::{
        cells::{self, Network, Sizes},
        worlds::torus::OBSERVED,
    },
    io::Archive,
    math::random::Stream,
    nn::Parameters,
    phi::auto::SideBySide,
    settings::{Cell, Lesion, PracticeSettings},
};

/// An agent whose weights are frozen.
#[derive(Debug, Clone, PartialEq)]
pub struct Practised {
    /// The kind of agent.
    pub cell: Cell,
    /// Its sizes, and how it practised.
    pub practice: PracticeSettings,
    pub(super) weights: Vec<f32>,
}

/// The layers and the heads, which own no weights.
pub(super) struct Mind {
    pub network: Box<dyn Network<f32>>,
    pub heads: Heads,
}

impl Practised {
    /// With the weights that practice starts from.
    pub(super) fn novice(cell: Cell, practice: &PracticeSettings, seed: u32) -> Self {
        let mut agent = Self { cell, practice: practice.clone(), weights: Vec::new() };
        agent.weights = agent.build(seed).1.to_vec();
        agent
    }

    pub(super) fn mind(&self) -> Mind {
        self.build(0).0
    }

    fn build(&self, seed: u32) -> (Mind, Parameters<f32>) {
        let PracticeSettings { layers, hidden, meta, top_k, window, rank, .. } = self.practice;
        let [layers, hidden, meta, top_k, window, rank] =
            [layers, hidden, meta, top_k, window, rank].map(|size| size as usize);
        let sizes = Sizes { observed: OBSERVED, outputs: OUTPUTS, layers, hidden, meta, top_k };
        let mut parameters = Parameters::new(Stream::new(seed, "agent weights"));
        let network =
            cells::build(&mut parameters, sizes, self.cell, |_| SideBySide::new(window, rank));
        (Mind { heads: Heads::new(&mut parameters, network.width()), network }, parameters)
    }

    /// How many weights it has.
    pub fn parameters(&self) -> usize {
        self.weights.len()
    }

    /// The same agent with a part silenced. One that lacks the part is unchanged.
    pub fn with_lesion(&self, lesion: Lesion) -> Self {
        let mut agent = self.clone();
        self.mind().network.silence(&mut agent.weights, lesion);
        agent
    }

    /// Adds its weights, as one tensor that is named after its cell.
    pub(crate) fn save(&self, archive: &mut Archive) {
        archive.add(self.cell.name(), &[self.parameters()], &self.weights);
    }

    pub(crate) fn load(archive: &Archive, cell: Cell, practice: &PracticeSettings) -> Result<Self> {
        let novice = Self::novice(cell, practice, 0);
        Ok(Self { weights: archive.get(cell.name(), &[novice.parameters()])?, ..novice })
    }
}
