//! Whether the model suits the series: its residuals should have no memory, and its level should
//! not wander.

use super::{Estimate, recording::Recording};
use crate::{
    Measured,
    figure::Note,
    phi::gaussian::{
        order::{Whiteness, whiteness},
        sample::Sample,
    },
};

/// Residuals are said to have a memory if it is this unlikely by chance, and this large.
const UNLIKELY: f64 = 0.001;
const NOTABLE: f64 = 0.05;
/// A column wanders if it remembers its level for this share of the recording.
const WANDERING: f64 = 0.08;

/// The p-value of the residuals' being white, and what to tell of the model.
pub(super) fn check(
    sample: &Sample,
    recording: &Recording,
    whole: &Estimate,
) -> (Measured<f64>, Vec<Note>) {
    let white = match sample.at(1, sample.order) {
        steps if sample.lag == 1 => whiteness(&steps, &whole.lagged),
        steps => whiteness(&steps, &steps.lagged()),
    };
    let has_memory = |own: &&Whiteness| own.p_value < UNLIKELY && own.correlation > NOTABLE;
    let of_memory = white.as_ref().ok().filter(has_memory).map(|own| {
        format!(
            "At order {}, what the model leaves of {} still has a memory, with an autocorrelation \
             of {:.2}. Shared noise may then be read as coupling. Try a higher order, or downsample.",
            sample.order,
            recording.describe(&[own.worst]),
            own.correlation
        )
    });
    let wandering = (0..whole.memories.len()).filter(|&column| whole.memories[column] > WANDERING);
    let wandering = Vec::from_iter(wandering);
    let of_wandering = (!wandering.is_empty()).then(|| {
        format!(
            "The level of {} wanders, as a price does, which makes the bias large. To measure the \
             changes from row to row, set difference to on.",
            recording.describe(&wandering)
        )
    });
    let notes = of_memory.into_iter().chain(of_wandering).map(|text| Note::new("data", text));
    (white.map(|own| own.p_value), notes.collect())
}
