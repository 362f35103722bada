//! Cuts a running reservoir's wires, for its causal integration. Each lane is one stream.

use ndarray::Array2;

use super::{State, rollout::STEPS_BETWEEN_PAUSES};
use crate::{
    Measured, Result,
    math::{
        random::Stream,
        simd::{LANES, Lanes},
    },
    phi::{
        Partition,
        causal::{Causal, Interventions, donor},
    },
    reservoir::{ATTENTION_WINDOW, Rollout},
};

/// Lanes start this far apart. A reservoir that forgets is none the wiser, and one that is chaotic
/// with no input still gives unrelated moments.
const SCATTER: f64 = 1e-3;

/// Each intervention has a shadow of the reservoir, which is handed the swapped state before every
/// step. So what its attention remembers is swapped too.
pub(crate) async fn intervene(
    rollout: Rollout<'_>,
    cuts: Vec<Partition>,
) -> Result<Measured<Causal>> {
    let Rollout { weights, segments, precision, control } = rollout;
    let mut interventions = Interventions::new(cuts, LANES);
    let mut stream = Stream::new(0, "scattered starts");
    let remembered = if weights.attention.is_some() { ATTENTION_WINDOW as isize } else { 0 };
    for group in 0..segments.groups() {
        let mut state = State::new(weights).with_precision(precision);
        state
            .h_mut()
            .iter_mut()
            .for_each(|unit| unit.0.fill_with(|| (SCATTER * stream.symmetric()) as f32));
        let mut shadows = vec![state.clone(); interventions.swaps().count()];
        let mut before = Vec::new();
        for step in segments.steps() {
            if step % STEPS_BETWEEN_PAUSES == 0 {
                control.pause().await?;
            }
            state.h().clone_into(&mut before);
            state.follow(segments, group, step);
            let mut step_swapped = |place: usize, swapped: &[usize]| {
                let shadow = &mut shadows[place];
                shadow.h_mut().copy_from_slice(&before);
                swapped
                    .iter()
                    .for_each(|&unit| shadow.h_mut()[unit].0.rotate_left(donor(0, LANES)));
                shadow.follow(segments, group, step);
                activations(shadow.h(), &before, weights.leak)
            };
            if step >= 0 {
                interventions
                    .add(activations(state.h(), &before, weights.leak).view(), step_swapped);
            } else if step >= -remembered {
                interventions
                    .swaps()
                    .enumerate()
                    .for_each(|(place, swapped)| drop(step_swapped(place, swapped)));
            }
        }
    }
    Ok(interventions.finish())
}

/// tanh(drive), of each unit that had the state `before`.
fn activations(after: &[Lanes], before: &[Lanes], leak: f32) -> Array2<f32> {
    let [after, before]: [&[f32]; 2] = [after, before].map(bytemuck::cast_slice);
    let values =
        after.iter().zip(before).map(|(after, before)| (after - (1.0 - leak) * before) / leak);
    Array2::from_shape_vec((after.len() / LANES, LANES), values.collect())
        .expect("each unit has every lane")
}
