//! The one shape of work: a range of segments that returns sums. Threads, workers and the GPU all
//! take it.

use std::{ops::Range, sync::Arc};

use futures::{FutureExt, TryFutureExt, future::LocalBoxFuture};
use serde::{Deserialize, Serialize};

use super::{
    depth::Hits,
    prediction::Losses,
    projection::Projected,
    regression::{Errors, Readout, Regression},
    retrieval::States,
};
use crate::{
    Control, Measured, Result,
    math::{
        dense::Dense,
        moments::{Moments, Precision},
    },
    phi::{Partition, causal::Causal, gaussian::transitions::TransitionSums},
    reservoir::{
        Backend, Output, Rollout, Segments, Step, Weights,
        cpu::{Cpu, Growth, Probe, intervene, nudge, probe},
    },
};

/// A reservoir, some segments of a text or a signal, and what to sum over its states. A host may serialize it,
/// and run it anywhere.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub(crate) weights: Arc<Weights>,
    pub(crate) segments: Segments,
    pub(crate) job: Job,
}

/// What is summed over the states.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Job {
    Moments {
        offsets: Vec<isize>,
        precision: Precision,
    },
    Transitions {
        projection: Arc<Dense>,
    },
    Losses {
        readout: Arc<Dense>,
        rungs: Range<usize>,
        precision: Precision,
    },
    Hits {
        decoder: Arc<Dense>,
        precision: Precision,
    },
    States {
        map: Arc<Dense>,
        temperature: f64,
    },
    /// The moments of a signal's regression.
    Fit(Regression),
    Errors {
        regression: Regression,
        readout: Arc<Readout>,
        keeps: bool,
    },
    /// The rest look inside the recurrence, in one task on the CPU.
    Probe,
    /// Each cut gives every unit's side.
    Intervene {
        cuts: Vec<Vec<usize>>,
    },
    Nudge,
}

/// What a [`Task`] gives. Only the run that made the task can read it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer(pub(crate) Sums);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Sums {
    Moments(Moments),
    TransitionSums(TransitionSums),
    Losses(Losses),
    Hits(Hits),
    States(States),
    Errors(Errors),
    Probe(Probe),
    Causal(Measured<Causal>),
    Growth(Growth),
}

impl Task {
    /// Does it on this thread.
    // Boxed, because each crate that awaited it would otherwise compile a copy of the kernels.
    pub fn run<'a>(&'a self, control: &'a dyn Control) -> LocalBoxFuture<'a, Result<Answer>> {
        self.run_on(&Cpu, control).map_ok(Answer).boxed_local()
    }

    pub(crate) async fn run_on(
        &self,
        backend: &impl Backend,
        control: &dyn Control,
    ) -> Result<Sums> {
        let (segments, precision) = (&self.segments, self.job.precision());
        let rollout = Rollout { weights: &self.weights, segments, precision, control };
        Ok(match &self.job {
            Job::Moments { offsets, .. } => Sums::Moments(backend.moments(rollout, offsets).await?),
            Job::Transitions { projection } => {
                let mut sums = Projected::new(projection.rows(), segments);
                backend
                    .project(rollout, projection, Output::Values, |s| sums.add(segments, &s))
                    .await?;
                Sums::TransitionSums(sums.finish())
            }
            Job::Losses { readout, rungs, .. } => {
                Sums::Losses(Losses::measure(backend, rollout, readout, rungs.clone()).await?)
            }
            Job::Hits { decoder, .. } => {
                let mut sums = Hits::default();
                backend
                    .project(rollout, decoder, Output::Winners, |s| sums.add(segments, &s))
                    .await?;
                Sums::Hits(sums)
            }
            Job::States { map, temperature } => {
                let mut states = States::default();
                let add = |step: Step| states.add(segments, &step, *temperature);
                backend.project(rollout, map, Output::Values, add).await?;
                Sums::States(states)
            }
            Job::Fit(regression) => Sums::Moments(regression.moments(backend, rollout).await?),
            Job::Errors { regression, readout, keeps } => {
                Sums::Errors(regression.errors(backend, rollout, readout, *keeps).await?)
            }
            Job::Probe => Sums::Probe(probe(rollout).await?),
            Job::Intervene { cuts } => Sums::Causal(
                intervene(rollout, cuts.iter().map(Partition::by_label).collect()).await?,
            ),
            Job::Nudge => Sums::Growth(nudge(rollout).await?),
        })
    }
}

impl Job {
    fn precision(&self) -> Precision {
        match *self {
            Self::Moments { precision, .. }
            | Self::Losses { precision, .. }
            | Self::Hits { precision, .. } => precision,
            Self::Intervene { .. } => Precision::Fixed,
            // The others rest on the states' finest detail.
            _ => Precision::Double,
        }
    }

    /// About how many f32 multiplications' time one step takes, the recurrence included.
    pub(crate) fn cost(&self, weights: &Weights) -> f64 {
        let features = weights.units() + 1;
        let own = match self {
            Self::Moments { offsets, precision } => {
                let products = features * (features / 2 + 6 * offsets.len());
                if *precision == Precision::Fixed { products / 2 } else { products * 2 }
            }
            Self::Transitions { projection } => {
                projection.rows() * (features + 4 * projection.rows())
            }
            Self::Losses { readout: map, .. }
            | Self::Hits { decoder: map, .. }
            | Self::States { map, .. } => map.rows() * features,
            Self::Fit(regression) => {
                let features = regression.feature_count(weights.units(), weights.inputs());
                features * (features + 2 * regression.targets.len())
            }
            Self::Errors { readout, .. } => 2 * readout.weights().len(),
            Self::Probe | Self::Intervene { .. } | Self::Nudge => 0,
        };
        // A unit's look-up and tanh cost about as much as 30 multiplications.
        (own + weights.step_cost() + 30 * features) as f64
    }
}

/// The sums that some job returns, which add up over tasks.
pub(crate) trait Summed: Sized {
    fn from_sums(sums: Sums) -> Self;
}

macro_rules! summed {
    ($($kind:ident),*) => {
        impl Sums {
            pub(crate) fn merge(&mut self, other: &Self) {
                match (self, other) {
                    $((Self::$kind(sums), Self::$kind(other)) => sums.merge(other),)*
                    _ => unreachable!("each job has one kind of sums"),
                }
            }
        }

        $(impl Summed for $kind {
            fn from_sums(sums: Sums) -> Self {
                let Sums::$kind(sums) = sums else { unreachable!("each job has one kind of sums") };
                sums
            }
        })*
    };
}
summed!(Moments, TransitionSums, Losses, Hits, States, Errors);
