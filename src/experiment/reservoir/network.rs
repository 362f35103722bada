//! A reservoir that has been built, and a run of it on the back end that was chosen.

use std::sync::Arc;

use super::{placement::Placement, runner::Runner};
use crate::{
    Error, Result,
    experiment::Context,
    io::Matrix,
    reservoir::{Graph, InputKind, Recurrence, Weights},
    settings::NetworkSettings,
};

#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub settings: NetworkSettings,
    pub weights: Arc<Weights>,
    /// Of the units, if the user's weights name them.
    pub names: Vec<String>,
    /// A saved reservoir has none.
    pub(super) graph: Option<Arc<Graph>>,
}

impl Network {
    /// It keeps what it shares with the `last` one.
    pub(crate) fn new(
        settings: NetworkSettings,
        matrix: Option<&Matrix>,
        input: InputKind,
        last: Option<&Self>,
    ) -> Result<Self> {
        let graph = match last
            .and_then(|last| last.graph.clone())
            .filter(|graph| graph.serves(&settings))
        {
            Some(graph) => graph,
            None => Graph::new(&settings, matrix)?.into(),
        };
        let weights = Weights::around(Recurrence::new(&graph, &settings)?, &settings, input).into();
        let names = matrix.map_or(Vec::new(), |matrix| matrix.names.clone());
        Ok(Self { settings, weights, names, graph: Some(graph) })
    }

    /// Takes some measurements, and takes them again on the CPU if the GPU fails.
    pub(in crate::experiment) async fn run<T>(
        &self,
        context: Context<'_>,
        warm_up: usize,
        placement: Placement,
        measure: impl AsyncFn(&Runner) -> Result<T>,
    ) -> Result<(T, Placement)> {
        let mut placement = placement;
        loop {
            match measure(&Runner::new(
                context,
                self.weights.clone(),
                warm_up,
                placement.gpu.clone(),
            ))
            .await
            {
                Err(cause @ Error::Device(_)) if placement.gpu.is_some() => {
                    placement = Placement::cpu(cause)
                }
                found => return found.map(|found| (found, placement)),
            }
        }
    }
}
