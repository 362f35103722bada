//! Drives one group of segments after another, and hands each step to its consumer.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::{State, losses::add_losses};
use crate::{
    Result,
    corpus::SYMBOLS,
    math::{
        dense::Dense,
        moments::{Accumulator, Moments},
        simd::Lanes,
    },
    reservoir::{Backend, Loss, Output, Rollout, Step},
};

pub(crate) const STEPS_BETWEEN_PAUSES: isize = 8;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cpu;

impl Backend for Cpu {
    async fn states(&self, rollout: Rollout<'_>, mut sink: impl FnMut(Step)) -> Result<()> {
        let Rollout { weights, segments, precision, control } = rollout;
        for group in 0..segments.groups() {
            let mut state = State::new(weights).with_precision(precision);
            for step in segments.steps() {
                if step % STEPS_BETWEEN_PAUSES == 0 {
                    control.pause().await?;
                }
                state.follow(segments, group, step);
                if let Ok(index) = usize::try_from(step) {
                    sink(Step { group, index, rows: state.features() });
                }
            }
        }
        Ok(())
    }

    async fn moments(&self, rollout: Rollout<'_>, offsets: &[isize]) -> Result<Moments> {
        let Rollout { weights, segments, precision, .. } = rollout;
        let mut sums = Accumulator::new(weights.units() + 1, offsets.len(), SYMBOLS, precision);
        self.states(rollout, |Step { group, index, rows }| {
            let labels = offsets.iter().map(|at| segments.symbols_at(group, index as isize + at));
            sums.push(rows, labels, &segments.mask(group, index));
        })
        .await?;
        Ok(sums.finish())
    }

    async fn project(
        &self,
        rollout: Rollout<'_>,
        map: &Dense,
        output: Output,
        mut sink: impl FnMut(Step),
    ) -> Result<()> {
        let level = Level::new();
        let mut values = Lanes::zeros(map.rows());
        let mut winners = Lanes::zeros(map.rows() / SYMBOLS);
        self.states(rollout, |step| {
            dispatch!(level, simd => map.apply(simd, &step.rows[..map.columns()], &mut values));
            let rows = match output {
                Output::Values => &values,
                Output::Winners => {
                    dispatch!(level, simd => pick_winners(simd, &values, &mut winners));
                    &winners
                }
            };
            sink(Step { rows, ..step });
        })
        .await
    }

    async fn losses(
        &self,
        rollout: Rollout<'_>,
        readout: &Dense,
        sharpnesses: &[f32],
    ) -> Result<Vec<Loss>> {
        let (level, segments) = (Level::new(), rollout.segments);
        let mut losses = vec![Loss::default(); sharpnesses.len()];
        self.project(rollout, readout, Output::Values, |Step { group, index, rows }| {
            let (next, mask) =
                (segments.symbols_at(group, index as isize + 1), segments.mask(group, index));
            dispatch!(level, simd => add_losses(simd, rows, next, &mask, sharpnesses, &mut losses));
        })
        .await?;
        Ok(losses)
    }
}

#[inline(always)]
fn pick_winners<S: Simd>(simd: S, values: &[Lanes], winners: &mut [Lanes]) {
    for (scores, winner) in values.chunks(SYMBOLS).zip(winners) {
        let (mut best, mut index) = (scores[0].load(simd), f32x16::splat(simd, 0.0));
        for (symbol, score) in scores.iter().enumerate().skip(1) {
            let score = score.load(simd);
            index = score.simd_gt(best).select(f32x16::splat(simd, symbol as f32), index);
            best = best.max(score);
        }
        winner.store(index);
    }
}
