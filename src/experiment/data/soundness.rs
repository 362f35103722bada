//! Finds what would make a figure meaningless. It leaves out the columns that the others determine,
//! and names any other cause.

use faer::{Mat, MatRef, Side};

use super::recording::Recording;
use crate::{
    Control, Measured, Result, Undefined,
    figure::Note,
    math::cholesky::Cholesky,
    phi::gaussian::{
        lagged::{Lagged, select},
        sample::Sample,
    },
    wording::grouped,
};

/// A mix of the columns that has less than this share of their variance is no variable at all.
const DEPENDENT: f64 = 1e-7;
/// Under this share a mix is pointed out, and is none if the file's rounding would explain it.
const WEAK: f64 = 1e-3;
/// Likewise for what the past leaves unexplained. Smooth signals leave little, and are sound.
const DETERMINED: f64 = 1e-12;
/// A column is named if its weight in such a mix is this share of the largest.
const INVOLVED: f64 = 0.1;

/// There must be more transitions than the past and the present have dimensions.
pub(super) fn check_count(transitions: usize, like: &Sample) -> Measured<()> {
    check_dimensions(transitions, like.variables(), like)
}

/// The same for a sample that is measured so many variables at a time.
pub(super) fn check_count_of(variables: usize, sample: &Sample) -> Measured<()> {
    check_dimensions(sample.count(), variables, sample)
}

fn check_dimensions(
    transitions: usize,
    variables: usize,
    Sample { lag, order, .. }: &Sample,
) -> Measured<()> {
    let needed = (order + 1) * variables + 5;
    if transitions >= needed {
        return Ok(());
    }
    Err(Undefined::new(format!(
        "fewer samples than dimensions: {variables} variables need at least {needed} transitions at \
         order {order}, and at a lag of {lag} there are {}",
        grouped(transitions)
    )))
}

/// The first that does not vary, of a covariance of centred and scaled values.
pub(super) fn constant_column(lagged: &Lagged) -> Option<usize> {
    let varies = |v: usize| lagged.past()[(v, v)] >= 1e-20 && lagged.present()[(v, v)] >= 1e-20;
    (0..lagged.variables()).find(|&v| !varies(v))
}

/// `range` is the one that the column had before it was scaled.
pub(super) fn constant_fault(
    recording: &Recording,
    column: usize,
    [min, max]: [f64; 2],
) -> Undefined {
    let when = if min == max { format!(", {min} in every row") } else { String::new() };
    let name = recording.describe(&[column]);
    Undefined::new(format!("{name} is constant{when}. Leave it out of columns"))
}

/// Leaves out the last column of each dependent set. It gives their names, and what to tell of it.
/// `ranges` are those that the columns had before they were scaled.
pub(super) async fn check(
    recording: &mut Recording<'_>,
    ranges: &[[f64; 2]],
    control: &dyn Control,
) -> Result<(Vec<String>, Vec<Note>)> {
    let sample = recording.sample(1, 1);
    check_count(sample.count(), &sample)?;
    let lagged = sample.lagged_in_stage("summing the transitions", control).await?;
    let mut columns = Vec::from_iter(0..lagged.variables());
    if let Some(constant) = constant_column(&lagged) {
        Err(constant_fault(recording, constant, ranges[constant]))?;
    }

    let correlation = lagged.standardized();
    let rounding = Vec::from_iter(columns.iter().map(|&v| {
        (quantum(recording, v) / (ranges[v][1] - ranges[v][0])).powi(2)
            / (12.0 * lagged.past()[(v, v)])
    }));
    let (mut dependent, mut involved) = (Vec::new(), Vec::new());
    let weakest = loop {
        control.pause().await?;
        let mixes = Mixes::of(select(correlation.past(), &columns).as_ref())?;
        let is_empty = |&mix: &usize| {
            let weights = mixes.weights.col(mix).iter().zip(&columns);
            let rounding: f64 = weights.map(|(weight, &v)| weight * weight * rounding[v]).sum();
            mixes.variances[mix] < DEPENDENT.max(WEAK.min(4.0 * rounding))
        };
        let empty = (0..columns.len()).take_while(is_empty).count();
        if empty == 0 {
            break mixes;
        }
        let own = mixes.involved(empty, &columns);
        involved.extend(&own);
        dependent.extend(own.last());
        columns.retain(|column| Some(column) != own.last());
    };
    dependent.reverse();
    involved.sort_unstable();
    involved.dedup();
    let involved = recording.describe(&involved);
    if columns.len() < 2 {
        Err(Undefined::new(format!(
            "{involved} are duplicates, but for scale or rounding, and Φ needs 2 columns that differ"
        )))?;
    }

    let correlation = correlation.of_part(&columns);
    let past = Cholesky::new(correlation.past()).ok_or_else(no_mixes)?;
    let whitened = past.whiten(correlation.across());
    let left = Mixes::of((correlation.present() - whitened.transpose() * &whitened).as_ref())?;
    if left.variances[0] < DETERMINED {
        Err(Undefined::new(format!(
            "the past determines {} exactly, as it does a count of time, a pure wave or a delayed \
             copy, so Φ is undefined. Leave one such column out of columns, or for a noiseless \
             model's states set components to a few, such as 8",
            recording.describe(&left.involved(1, &columns))
        )))?;
    }

    let of_dependent = (!dependent.is_empty()).then(|| {
        format!(
            "Left out {}: {involved} depend on one another, as duplicates do, or channels after an \
             average reference, or parts beside their total.",
            recording.describe(&dependent)
        )
    });
    let of_weakest = (weakest.variances[0] < WEAK / 10.0).then(|| {
        format!(
            "A mix of {} has only {:.0e} of their variance, and every measure gives it full weight. \
             If that is a reference or rounding, leave one of them out.",
            recording.describe(&weakest.involved(1, &columns)),
            weakest.variances[0]
        )
    });
    let names = recording.names();
    if !dependent.is_empty() {
        recording.keep_columns(&columns);
    }
    let notes = of_dependent.into_iter().chain(of_weakest).map(|text| Note::new("data", text));
    Ok((dependent.iter().map(|&column: &usize| names[column].clone()).collect(), notes.collect()))
}

/// Combinations of the variables, each of length 1, from the least variance to the greatest.
struct Mixes {
    variances: Vec<f64>,
    weights: Mat<f64>,
}

impl Mixes {
    fn of(covariance: MatRef<f64>) -> Measured<Self> {
        let eigen = covariance.self_adjoint_eigen(Side::Lower).map_err(|_| no_mixes())?;
        let variances = eigen.S().column_vector().iter().copied().collect();
        Ok(Self { variances, weights: eigen.U().to_owned() })
    }

    /// Those of the variables' `columns` that have a part in the first so many mixes.
    fn involved(&self, mixes: usize, columns: &[usize]) -> Vec<usize> {
        let weight = |variable: usize| self.weights.row(variable).subcols(0, mixes).norm_l2();
        let largest = (0..columns.len()).map(weight).fold(0.0, f64::max);
        (0..columns.len())
            .filter(|&v| weight(v) >= INVOLVED * largest)
            .map(|v| columns[v])
            .collect()
    }
}

/// The last decimal place that a variable's first values use, or 0 if they use many.
fn quantum(recording: &Recording, variable: usize) -> f64 {
    if !recording.components.is_empty() {
        return 0.0;
    }
    let mut values = vec![0.0; recording.series.rows().min(200)];
    recording.series.column(variable, &mut values);
    let is_whole =
        |scale: &f64| values.iter().all(|v| (v * scale - (v * scale).round()).abs() < 1e-3);
    (0..7).map(|places| 10_f64.powi(places)).find(is_whole).map_or(0.0, f64::recip)
}

fn no_mixes() -> Undefined {
    Undefined::new("the columns are dependent")
}
