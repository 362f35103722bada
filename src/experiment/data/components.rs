//! Principal components in place of a recording's columns, for states that are too many to measure
//! together, or that have no noise of their own.

use faer::{Mat, MatRef, Side};

use super::recording::{Component, Recording};
use crate::{Control, Measured, Result, Undefined, figure::Note, phi::Partition};

/// A component with less than this share of its part's variance is rounding noise.
const EMPTY: f64 = 1e-9;
/// So many rows are multiplied between two pauses.
const BATCH: usize = 2048;

/// Keeps the `count` strongest components, and says how much they hold. Each part of a `given` cut
/// is projected by itself, so that parts that are independent stay so.
pub(super) async fn project(
    recording: &mut Recording<'_>,
    count: usize,
    given: Option<Partition>,
    control: &dyn Control,
) -> Result<Note> {
    let columns = recording.values.ncols();
    let whole = Partition::by_label(vec![0; columns]);
    let parts = given.as_ref().unwrap_or(&whole).parts();
    let (mut scores, mut components, mut held) = (Vec::new(), Vec::new(), 0.0);
    for (part, members) in parts.iter().enumerate() {
        let mut values = recording.of_columns(members);
        // No measure depends on the columns' scales, so neither should their components.
        for mut column in values.col_iter_mut() {
            let length = column.as_ref().norm_l2().max(f64::MIN_POSITIVE);
            column /= length;
        }
        let share = (count / parts.len() + usize::from(part < count % parts.len())).max(1);
        let (axes, variance) = strongest(&products(values.as_ref(), control).await?, share)?;
        let prefix = if given.is_some() { format!("part {} ", part + 1) } else { String::new() };
        components
            .extend((1..=axes.ncols()).map(|k| Component { name: format!("{prefix}PC{k}"), part }));
        scores.push(values * axes);
        held += variance;
    }
    let kept = components.len();
    if kept < 2 {
        Err(Undefined::new("the columns vary in one direction only, and Φ needs 2"))?;
    }
    let scores = Vec::from_iter(scores.iter().flat_map(|own| own.col_iter()));
    recording.values = Mat::from_fn(recording.values.nrows(), kept, |row, at| scores[at][row]);
    (recording.variables, recording.components) = ((0..kept).collect(), components);

    let meaning = match given {
        Some(_) => "Each part has its own, so the cut still lies between the parts' columns.",
        None => {
            "Each mixes all the columns, so a cut parts patterns of activity and not columns, and \
             unconnected columns may score as mixed sources do. To cut between columns, set cut to \
             halves or give a partition."
        }
    };
    let percent = 100.0 * held / columns as f64;
    let text = format!(
        "These figures are of {kept} principal components, which hold {percent:.1} % of the \
         variance of {columns} columns. {meaning}"
    );
    Ok(Note::new("components", text))
}

/// Each column's product with each.
async fn products(values: MatRef<'_, f64>, control: &dyn Control) -> Result<Mat<f64>> {
    let (rows, columns) = values.shape();
    let mut sums = Mat::zeros(columns, columns);
    for first in (0..rows).step_by(BATCH) {
        control.progress("finding the principal components", first as f64 / rows as f64);
        control.pause().await?;
        let batch = values.subrows(first, BATCH.min(rows - first));
        sums += batch.transpose() * batch;
    }
    Ok(sums)
}

/// At most so many axes of greatest variance, the strongest first, and the variance along them all.
fn strongest(correlations: &Mat<f64>, count: usize) -> Measured<(Mat<f64>, f64)> {
    let failure = |_| Undefined::new("no principal components were found");
    let eigen = correlations.self_adjoint_eigen(Side::Lower).map_err(failure)?;
    let least = EMPTY * correlations.nrows() as f64;
    let variances = eigen.S().column_vector().iter().rev().take(count);
    let variances = Vec::from_iter(variances.take_while(|&&variance| variance > least));
    let axes = eigen.U().reverse_cols().subcols(0, variances.len()).to_owned();
    Ok((axes, variances.into_iter().sum()))
}
