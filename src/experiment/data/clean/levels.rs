//! A linear trend, and trials that stand at levels of their own.

use std::ops::Range;

use faer::Mat;

use crate::{
    Control, Result,
    experiment::data::recording::{Recording, mean_over},
    math::{cholesky::Cholesky, parallel::in_stage, tails::ratio_score},
};

/// How many standard deviations beyond chance a column must lie. It is high, since any may.
const EVIDENT: f64 = 4.0;
/// A column's memory is judged by so many past rows at most, and a tenth of a stretch.
const MAX_MEMORY: usize = 8;

/// The rows that are used of a trial or a condition.
type Group = Vec<Range<usize>>;

/// Removes each condition's line from every column, if any column has one. It says whether it did.
pub(in crate::experiment::data) async fn remove_trend(
    recording: &mut Recording<'_>,
    control: &dyn Control,
) -> Result<bool> {
    let conditions = recording.by_condition();
    let detrend = |column: &mut [f64]| conditions.iter().map(|own| detrend(column, own)).sum();
    remove_if_evident(recording, &conditions, conditions.len(), &detrend, control).await
}

/// The same for each trial's mean.
pub(in crate::experiment::data) async fn remove_trial_means(
    recording: &mut Recording<'_>,
    control: &dyn Control,
) -> Result<bool> {
    let mut stretches = recording.stretches().into_iter().map(|own| own.rows).peekable();
    let within =
        |end| Vec::from_iter(std::iter::from_fn(|| stretches.next_if(|own| own.end <= end)));
    let ends = recording.trials.iter().map(|trial| trial.rows.end);
    let trials = Vec::from_iter(ends.map(within).filter(|own| !own.is_empty()));
    let freedom = trials.len().saturating_sub(recording.by_condition().len());
    let centre = |column: &mut [f64]| trials.iter().map(|own| centre(column, own)).sum();
    Ok(freedom > 0 && remove_if_evident(recording, &trials, freedom, &centre, control).await?)
}

/// `remove` fits `freedom` numbers to a column, takes that fit off, and gives its sum of squares.
async fn remove_if_evident(
    recording: &mut Recording<'_>,
    groups: &[Group],
    freedom: usize,
    remove: &(dyn Fn(&mut [f64]) -> f64 + Sync),
    control: &dyn Control,
) -> Result<bool> {
    let is_evident = |column: &[f64]| {
        let mut left = column.to_vec();
        let squares = remove(&mut left);
        long_run_variance(&left, groups).is_some_and(|(chance, its_freedom)| {
            ratio_score(squares / freedom as f64 / chance, freedom as f64, its_freedom) > EVIDENT
        })
    };
    let stage = "looking for shifts of level";
    let is_found = in_stage(control, stage, recording.columns(), is_evident).await?.contains(&true);
    if is_found {
        in_stage(control, stage, recording.columns_mut(), remove).await?;
    }
    Ok(is_found)
}

fn detrend(column: &mut [f64], group: &Group) -> f64 {
    let rows = || group.iter().cloned().flatten();
    let middle = rows().map(|row| row as f64).sum::<f64>() / rows().count().max(1) as f64;
    let squares = rows().map(|row| (row as f64 - middle).powi(2)).sum::<f64>().max(1.0);
    let slope = rows().map(|row| (row as f64 - middle) * column[row]).sum::<f64>() / squares;
    rows().for_each(|row| column[row] -= slope * (row as f64 - middle));
    slope * slope * squares
}

fn centre(column: &mut [f64], group: &Group) -> f64 {
    let (mean, rows) = (mean_over(column, group), group.iter().cloned().flatten());
    rows.clone().for_each(|row| column[row] -= mean);
    mean * mean * rows.count() as f64
}

/// The variance of a long sum for each of its rows, by an autoregression, and the degrees of
/// freedom of that estimate. Each group is centred.
fn long_run_variance(column: &[f64], groups: &[Group]) -> Option<(f64, f64)> {
    let runs = || groups.iter().flatten().map(|rows| &column[rows.clone()]);
    let rows: usize = runs().map(<[f64]>::len).sum();
    let order = (rows / runs().count().max(1) / 10).clamp(1, MAX_MEMORY);
    let covariance = |distance: usize| {
        let pairs = runs().flat_map(|run| run.iter().zip(run.get(distance..).unwrap_or_default()));
        pairs.map(|(a, b)| a * b).sum::<f64>() / rows as f64
    };
    let covariances = Vec::from_iter((0..=order).map(covariance));
    // Centring took the variance of a group's mean off each covariance, so that is put back.
    let (length, mut variance) = (rows as f64 / groups.len() as f64, 0.0);
    for _ in 0..3 {
        let at = |distance: usize| {
            covariances[distance] + variance / length * (1.0 - distance as f64 / length)
        };
        let past = Cholesky::new(Mat::from_fn(order, order, |a, b| at(a.abs_diff(b))).as_ref())?;
        let across = Mat::from_fn(order, 1, |a, _| at(a + 1));
        let noise = at(0) - past.whiten(across.as_ref()).squared_norm_l2();
        variance = noise / (1.0 - past.solve(across.as_ref()).sum()).powi(2);
    }
    Some((variance, rows as f64 / (2 * order) as f64))
}
