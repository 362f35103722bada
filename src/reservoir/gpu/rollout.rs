//! Runs the segments of several passes side by side, a round of steps at a time.

use super::{
    Gpu,
    history::{History, quads},
    job::Job,
    kernels::{QUAD, Quad},
    moments::MAX_SAMPLES,
    pass::{Message, Pass},
    queue::{MAX_WORK, Queue},
    reader::Reader,
    recurrence::{ATTENTION_MEMORY, Recurrence, step_work},
};
use crate::{Control, Result, math::simd::LANES, reservoir::Weights};

/// Enough segments side by side to fill a large GPU, with as many again for other passes.
const MAX_GROUPS: usize = 128;
/// A step reads one slot of the history and writes another.
const MIN_SLOTS: usize = 2;
const MAX_SLOTS: usize = 64;

impl Gpu {
    /// How many groups a rollout may have, if each segment takes so many steps with its warm-up.
    pub(super) fn capacity(&self, weights: &Weights, steps: usize) -> usize {
        let memory = if weights.attention.is_some() { ATTENTION_MEMORY } else { 0 };
        let numbers = (MIN_SLOTS * (weights.units() + 1)).max(memory).max(steps * weights.inputs());
        let fit = self.buffer_limit / (LANES * steps.max(numbers * size_of::<f32>()));
        let in_time = MAX_WORK / (step_work(weights) * (MIN_SLOTS * LANES / QUAD) as f64);
        MAX_GROUPS.min(fit).min(in_time as usize).min(2 * MAX_SAMPLES / (LANES * steps)).max(1)
    }

    /// Runs the passes, which have one warm-up, and sends each its results.
    pub(super) async fn run_passes(
        &self,
        weights: &Weights,
        passes: &mut [Pass],
        control: &dyn Control,
    ) -> Result<()> {
        #[cfg(test)]
        self.meter.count(|counts| counts.rollouts.push(passes.len()));
        let segments = Vec::from_iter(passes.iter().map(|pass| &pass.segments));
        let length = segments.iter().map(|pass| pass.length).max().expect("there is a pass");
        let (warm_up, slots) = (segments[0].warm_up, self.slots(weights, passes, length));

        let job = Job::new(self);
        let history = History::new(&job, &segments, weights.units(), slots)?;
        let recurrence = Recurrence::new(&history, weights)?;
        let (mut readers, mut first) = (Vec::new(), 0);
        for Pass { segments, reading, .. } in &*passes {
            let own = first..first + quads(segments);
            first = own.end;
            readers.push(Reader::new(&history, own, segments.length, reading)?);
        }

        let mut queue = Queue::new(self, control);
        // The warm-up ends with a round, so that readers see none of it.
        for before in (1..=warm_up.div_ceil(slots)).rev().map(|rounds| rounds * slots) {
            history.begin_round(-(before as isize));
            queue.run(&recurrence.dispatches(before.saturating_sub(warm_up)..slots)).await?;
        }
        for first_step in (0..length).step_by(slots) {
            let steps = |length: usize| slots.min(length.saturating_sub(first_step));
            let mut dispatches = recurrence.dispatches(0..steps(length));
            for (pass, reader) in passes.iter().zip(&readers) {
                if steps(pass.segments.length) > 0 {
                    dispatches.extend(&reader.dispatches);
                }
            }
            history.begin_round(first_step as isize);
            queue.run(&dispatches).await?;
            for (Pass { segments, outbox, .. }, reader) in passes.iter_mut().zip(&mut readers) {
                if steps(segments.length) > 0 {
                    reader.gather(steps(segments.length), &mut queue, outbox).await?;
                    outbox
                        .send(Message::Progress(first_step as f64 / segments.length as f64))
                        .await;
                }
            }
        }
        for (pass, reader) in passes.iter_mut().zip(&readers) {
            reader.finish(&mut queue, &mut pass.outbox).await?;
        }
        Ok(())
    }

    /// The steps in a round: as many as the buffers and the watchdog allow, but in even rounds.
    fn slots(&self, weights: &Weights, passes: &[Pass], length: usize) -> usize {
        let all_quads: usize = passes.iter().map(|pass| quads(&pass.segments)).sum();
        let fit = self.buffer_limit / (all_quads * (weights.units() + 1) * size_of::<Quad>());
        let most = passes
            .iter()
            .map(|pass| Reader::max_slots(&pass.reading, quads(&pass.segments), self.buffer_limit))
            .fold(MAX_SLOTS.min(fit).min(Recurrence::max_slots(weights, all_quads)), usize::min);
        length.div_ceil(length.div_ceil(most.max(1))).max(MIN_SLOTS)
    }
}
