//! A trained model of any kind, and its score on a text.

use std::sync::Arc;

use ndarray::Array1;
use serde::Serialize;

use crate::{
    Error, Result,
    baseline::{ngram::Ngram, transformer::Transformer},
    corpus,
    experiment::{
        Context,
        reservoir::{Predictor, Retriever},
    },
    math::simd::LANES,
    reservoir::cpu::State,
};

/// A trained model of text: an n-gram model, a transformer, or a reservoir with a readout.
///
/// ```
/// use phiscope::experiment::{self, Model, ngram::Ngram};
/// use phiscope::{Unattended, corpus::Corpus, io::Archive};
///
/// let completed = experiment::run::<Ngram>(&Default::default(), &Corpus::sample(), &Unattended)?;
/// let file = completed.archive().expect("counting cannot diverge").to_bytes();
/// let model = Model::from_archive(&Archive::from_bytes(&file)?, None)?;
/// assert_eq!(model.write("Once upon a ", &Default::default())?.continuation.len(), 200);
/// # Ok::<(), phiscope::Error>(())
/// ```
#[derive(Debug)]
pub struct Model(pub(super) Kind);

#[derive(Debug)]
pub(super) enum Kind {
    Ngram(Ngram),
    Transformer(Box<Transformer>),
    Reservoir(Predictor),
    /// A reservoir with its ridge readout, and the states that it has stored.
    Retrieval(Predictor, Arc<Retriever>),
}

/// How well a model predicts one text.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Score {
    /// Its mean surprise, in bits per character.
    pub bpc: f64,
    /// The length of the text in the 27 symbols.
    pub characters: usize,
}

impl Model {
    pub(in crate::experiment) fn ngram(model: Ngram) -> Self {
        Self(Kind::Ngram(model))
    }

    pub(in crate::experiment) fn transformer(model: Transformer) -> Self {
        Self(Kind::Transformer(model.into()))
    }

    pub(in crate::experiment) fn reservoir(
        predictor: Predictor,
        retriever: Option<Arc<Retriever>>,
    ) -> Self {
        Self(match retriever {
            Some(retriever) => Kind::Retrieval(predictor, retriever),
            None => Kind::Reservoir(predictor),
        })
    }

    /// Scores a text file's contents, as the validation text was scored. `name` is for messages.
    pub async fn score(&self, name: &str, text: &[u8], context: Context<'_>) -> Result<Score> {
        let needed = if let Kind::Ngram(model) = &self.0 { model.order() } else { 2 };
        let text = &corpus::read(name, text, needed)?;
        let bpc = match &self.0 {
            Kind::Ngram(model) => model.bpc(text, [model.strength], context.control).await?[0],
            Kind::Transformer(model) => model.bpc(text),
            Kind::Reservoir(model) => model.bpc(&model.runner(context), text).await?,
            Kind::Retrieval(model, retriever) => {
                retriever.bpc(&model.runner(context), text).await?
            }
        };
        check_finite(bpc).map(|()| Score { bpc, characters: text.len() })
    }

    /// Each symbol of a text file's contents, with a reservoir's state after it. It is one stream
    /// from h = 0, which is what a reader's own loop over the saved weights gives.
    pub fn states(
        &self,
        name: &str,
        text: &[u8],
    ) -> Result<impl ExactSizeIterator<Item = (u8, Array1<f32>)> + use<'_>> {
        let (Kind::Reservoir(model) | Kind::Retrieval(model, _)) = &self.0 else {
            return Err(Error::Input("only a reservoir has states".into()));
        };
        let mut state = State::new(&model.weights);
        Ok(corpus::read(name, text, 1)?.into_iter().map(move |symbol| {
            state.read([symbol; LANES]);
            (symbol, state.h().iter().map(|lanes| lanes.0[0]).collect())
        }))
    }
}

/// Weights that are each finite may still overflow together.
pub(super) fn check_finite(bpc: f64) -> Result<()> {
    let flaw = || Error::Input("the model's weights are so large that they overflow".into());
    bpc.is_finite().then_some(()).ok_or_else(flaw)
}
