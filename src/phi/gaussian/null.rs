//! The test of "no coupling" across a cut. It goes by geometric Φ whichever measure is reported,
//! because that is the likelihood ratio of the models with and without weights across the cut.

use super::{
    blocks::{Blocks, Errors, all_of, draws},
    dynamics::Dynamics,
    lagged::Lagged,
    sample::Sample,
    surrogates::{Flips, Simulation, rotated},
};
use crate::{
    Control, Result,
    math::{parallel::in_stage, random::Stream, statistics::mean, tails::beyond_draws},
    phi::Partition,
    settings::PhiMeasure,
};

/// A recording is long if it has this many transitions, and this many for each value of the past.
const LONG: usize = 2000;
const LONG_FOR_A_WEIGHT: usize = 20;
/// Slow variables add to the null what flipped blocks miss. That may be this share of its scatter.
const NEGLIGIBLE: f64 = 0.1;

/// A recording, ready to be tested at any cut.
#[derive(Clone, Copy)]
pub(crate) struct Null<'a> {
    pub sample: &'a Sample<'a>,
    pub blocks: &'a Blocks,
    pub errors: &'a Errors,
    /// The measure whose mean over the surrogates is wanted too.
    pub measure: PhiMeasure,
}

/// What surrogates with no coupling across one cut score.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chance {
    /// Their mean geometric Φ in bits, all of which is bias.
    pub geometric: f64,
    /// Their mean by the chosen measure.
    pub measured: f64,
    /// How often they reach the recording's geometric Φ.
    pub p_value: f64,
    /// The same from a curve that is fitted to them, which reaches beyond their number.
    pub tail: f64,
    pub is_large_sample: bool,
}

impl Null<'_> {
    /// `observed` is the recording's geometric Φ across the cut.
    pub(crate) async fn test(
        &self,
        cut: &Partition,
        observed: f64,
        stream: &mut Stream,
        control: &dyn Control,
    ) -> Result<Chance> {
        let Self { sample, blocks, errors, .. } = *self;
        if self.is_long(cut) {
            let flips = Flips::new(&blocks.lagged, errors, cut)?;
            let (count, draw) = (draws(&blocks.lagged, 0.0), |own: &mut Stream| flips.draw(own));
            let chance = self.score(&draw, count, cut, observed, stream, control).await?;
            return Ok(Chance { is_large_sample: true, ..chance });
        }
        let products = sample.variables().pow(2) * (sample.order + 1);
        let count = draws(&blocks.lagged, 2.0 * sample.count() as f64 * (products + 100) as f64);
        let simulation = Simulation::new(sample, cut, stream, control).await?;
        let draw = |own: &mut Stream| simulation.draw(own);
        let simulated = self.score(&draw, count, cut, observed, stream, control).await?;
        let draw = |own: &mut Stream| rotated(sample, cut, own);
        let only_geometric = Self { measure: PhiMeasure::Geometric, ..*self };
        let rotated = only_geometric.score(&draw, count, cut, observed, stream, control).await?;
        // Each misses something that the other keeps, so the more cautious is believed.
        let geometric = simulated.geometric.max(rotated.geometric);
        let is_geometric = self.measure == PhiMeasure::Geometric;
        let measured = if is_geometric { geometric } else { simulated.measured };
        Ok(Chance { geometric, measured, ..simulated.or_more_cautious(rotated) })
    }

    fn is_long(&self, cut: &Partition) -> bool {
        let Sample { order, .. } = *self.sample;
        let needed = LONG.max(LONG_FOR_A_WEIGHT * order * self.sample.variables());
        let memory: f64 = self.blocks.memories().iter().sum();
        self.sample.count() >= needed
            && memory * (cut.pairs() as f64 / order as f64).sqrt() < NEGLIGIBLE
    }

    async fn score(
        &self,
        draw: &(dyn Fn(&mut Stream) -> Lagged + Sync),
        count: usize,
        cut: &Partition,
        observed: f64,
        stream: &mut Stream,
        control: &dyn Control,
    ) -> Result<Chance> {
        let (streams, measure) = (Vec::from_iter((0..count).map(|_| stream.fork())), self.measure);
        let one = |mut own: Stream| {
            let dynamics = Dynamics::rough(&draw(&mut own))?;
            let geometric = dynamics.phi(PhiMeasure::Geometric, cut)?;
            let is_geometric = measure == PhiMeasure::Geometric;
            Ok((geometric, if is_geometric { geometric } else { dynamics.phi(measure, cut)? }))
        };
        let scores = all_of(in_stage(control, "drawing surrogates", streams, one).await?)?;
        let (geometric, measured): (Vec<f64>, Vec<f64>) = scores.into_iter().unzip();
        let as_high = geometric.iter().filter(|&&score| score >= observed).count();
        Ok(Chance {
            p_value: (as_high + 1) as f64 / (count + 1) as f64,
            tail: beyond_draws(observed, &geometric),
            geometric: mean(geometric).expect("there are draws"),
            measured: mean(measured).expect("there are draws"),
            is_large_sample: false,
        })
    }
}

impl Chance {
    /// With the larger of its p-value and another's.
    pub(crate) fn or_more_cautious(self, other: Self) -> Self {
        Self { p_value: self.p_value.max(other.p_value), tail: self.tail.max(other.tail), ..self }
    }
}
