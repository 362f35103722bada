//! The one shape of work: a run of segments that returns sums. Threads, workers and the GPU all
//! take it.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    math::{
        dense::Dense,
        moments::{Moments, Precision},
    },
    phi::projected::Transitions,
    readout::{depth::Hits, prediction::Losses, retrieval::States},
    reservoir::{
        Backend, Output, Pause, Rollout, Segments, Step, Weights,
        cpu::{Probe, probe},
    },
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub weights: Arc<Weights>,
    pub segments: Segments,
    pub job: Job,
}

/// What is summed over the states.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Job {
    Moments { offsets: Vec<isize>, precision: Precision },
    Transitions { projection: Arc<Dense> },
    Losses { readout: Arc<Dense>, rungs: Range<usize>, precision: Precision },
    Hits { decoder: Arc<Dense>, precision: Precision },
    States { map: Arc<Dense>, temperature: f64 },
    Probe,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Sums {
    Moments(Moments),
    Losses(Losses),
    Hits(Hits),
    States(States),
    Probe(Probe),
}

impl Task {
    pub async fn run(&self, backend: &impl Backend, pause: Pause<'_>) -> Result<Sums> {
        let (segments, precision) = (&self.segments, self.job.precision());
        let rollout = Rollout { weights: &self.weights, segments, precision, pause };
        Ok(match &self.job {
            Job::Moments { offsets, .. } => Sums::Moments(backend.moments(rollout, offsets).await?),
            Job::Transitions { projection } => {
                let mut sums = Transitions::new(projection.rows(), segments);
                backend
                    .project(rollout, projection, Output::Values, |s| sums.add(segments, &s))
                    .await?;
                Sums::Moments(sums.finish())
            }
            Job::Losses { readout, rungs, .. } => {
                let mut sums = Losses::new(rungs.clone());
                backend
                    .project(rollout, readout, Output::Values, |s| sums.add(segments, &s))
                    .await?;
                Sums::Losses(sums)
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
            Job::Probe => Sums::Probe(probe(rollout).await?),
        })
    }
}

impl Job {
    fn precision(&self) -> Precision {
        match *self {
            Self::Moments { precision, .. }
            | Self::Losses { precision, .. }
            | Self::Hits { precision, .. } => precision,
            // These rest on the states' finest detail.
            Self::Transitions { .. } | Self::States { .. } | Self::Probe => Precision::Double,
        }
    }

    /// About how many f32 multiplications' time one character takes, the recurrence included.
    pub fn cost(&self, weights: &Weights) -> f64 {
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
            Self::Probe => 0,
        };
        // A unit's look-up and tanh cost about as much as 30 multiplications.
        (own + weights.step_cost() + 30 * features) as f64
    }
}

/// The sums that some job returns, which add up over tasks.
pub trait Summed: Sized {
    fn from_sums(sums: Sums) -> Self;
    fn add_sums(&mut self, other: &Self);
}

macro_rules! summed {
    ($($kind:ident),*) => {$(
        impl Summed for $kind {
            fn from_sums(sums: Sums) -> Self {
                let Sums::$kind(sums) = sums else { unreachable!("each job has one kind of sums") };
                sums
            }

            fn add_sums(&mut self, other: &Self) {
                self.merge(other);
            }
        }
    )*};
}
summed!(Moments, Losses, Hits, States);
