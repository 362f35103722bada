//! Gross outliers, and values such as −999 that stand for a missing one. Their rows become breaks.

use std::ops::Range;

use crate::{
    Control, Result,
    experiment::data::recording::Recording,
    math::{parallel::in_stage, statistics::Sorted},
};

/// An outlier lies this many standard deviations from the median, both judged by ranks.
const GROSS: f64 = 10.0;
/// A column with a greater share of such values is heavy-tailed by nature, and keeps them.
const MAX_SHARE: f64 = 0.01;
/// The median and the spread are judged by about so many values, and by no fewer than so many.
const SAMPLED: usize = 2000;
const MIN_VALUES: usize = 20;
/// A normal variable's standard deviation over its median absolute deviation.
const NORMAL_SPREAD: f64 = 1.4826;
const STAGE: &str = "looking for outliers";

/// Rows that are left out for what one column holds.
#[derive(Debug, Clone, Default)]
pub(in crate::experiment::data) struct Faults {
    pub outliers: Vec<usize>,
    /// Each value that stands for a missing one, with its rows.
    pub flags: Vec<(f64, Vec<usize>)>,
}

/// Leaves out the rows at which a column is far from its condition's median.
pub(in crate::experiment::data) async fn drop_far_values(
    recording: &mut Recording<'_>,
    control: &dyn Control,
) -> Result<Faults> {
    let conditions = recording.by_condition();
    let of_column = |column| Vec::from_iter(conditions.iter().map(|runs| far_values(column, runs)));
    let mut all = Faults::default();
    for own in in_stage(control, STAGE, recording.columns(), of_column).await?.concat() {
        all.outliers.extend(own.outliers);
        for (flag, rows) in own.flags {
            match all.flags.iter_mut().find(|(known, _)| *known == flag) {
                Some((_, known)) => known.extend(rows),
                None => all.flags.push((flag, rows)),
            }
        }
    }
    // A row is counted once, for its first fault.
    for rows in all.flags.iter_mut().map(|(_, rows)| rows).chain([&mut all.outliers]) {
        drop_rows(recording, rows);
    }
    all.flags.retain(|(_, rows)| !rows.is_empty());
    Ok(all)
}

/// The columns that change in most rows. The others, such as trains of spikes, only ever leap.
pub(in crate::experiment::data) fn moving_columns(recording: &Recording) -> Vec<usize> {
    let runs = rows_with_a_step(recording).concat();
    let moves = |&column: &usize| {
        let values = recording.values.col_as_slice(column);
        Spread::of(|row| values[row] - values[row - 1], &runs).is_some()
    };
    (0..recording.values.ncols()).filter(moves).collect()
}

/// Leaves out the rows that one of some columns leaps to. That finds a spike which a slow signal's
/// range hides.
pub(in crate::experiment::data) async fn drop_leaps(
    recording: &mut Recording<'_>,
    columns: &[usize],
    control: &dyn Control,
) -> Result<Vec<usize>> {
    let conditions = rows_with_a_step(recording);
    let of_column = |&column: &usize| {
        let values = recording.values.col_as_slice(column);
        let step = |row: usize| values[row] - values[row - 1];
        let leaps = |runs: &Vec<Range<usize>>| {
            // A spike is two leaps.
            Some(rare(Spread::of(step, runs)?.far(step, runs), runs, 2.0 * MAX_SHARE))
        };
        Vec::from_iter(conditions.iter().filter_map(leaps).flatten())
    };
    let mut rows = in_stage(control, STAGE, columns, of_column).await?.concat();
    drop_rows(recording, &mut rows);
    recording.blank_unused();
    Ok(rows)
}

/// For each condition, the rows that have one before them.
fn rows_with_a_step(recording: &Recording) -> Vec<Vec<Range<usize>>> {
    let mut conditions = recording.by_condition();
    conditions.iter_mut().flatten().for_each(|rows| rows.start += 1);
    conditions
}

/// `rows` is left with those that were still in use, in order.
fn drop_rows(recording: &mut Recording, rows: &mut Vec<usize>) {
    rows.retain(|&row| std::mem::replace(&mut recording.kept[row], false));
    rows.sort_unstable();
}

fn far_values(column: &[f64], runs: &[Range<usize>]) -> Faults {
    let Some(spread) = Spread::of(|row| column[row], runs) else { return Faults::default() };
    let rows = || runs.iter().cloned().flatten();
    let mut flags = Vec::new();
    for sign in [-1.0, 1.0] {
        let signed = || rows().map(|row| sign * column[row]);
        let end = signed().fold(f64::MIN, f64::max);
        let step = end - signed().filter(|&x| x < end).fold(f64::MIN, f64::max);
        let gap = step / spread.scale;
        // A 99 beside a 98 is a reading, as of oxygen in the blood.
        let is_nines = step > 1.0
            && end.abs() >= 99.0
            && end.abs().to_string().bytes().all(|digit| digit == b'9');
        let own = Vec::from_iter(rows().filter(|&row| column[row] == sign * end));
        if own.len() > 1 && gap > if is_nines { 0.5 } else { GROSS } {
            flags.push((sign * end, own));
        }
    }
    let mut outliers = spread.far(|row| column[row], runs);
    outliers.retain(|&row| flags.iter().all(|(flag, _)| column[row] != *flag));
    Faults { outliers: rare(outliers, runs, MAX_SHARE), flags }
}

/// The rows, unless they are too many to be accidents.
fn rare(rows: Vec<usize>, runs: &[Range<usize>], share: f64) -> Vec<usize> {
    let allowed = share * runs.iter().map(Range::len).sum::<usize>() as f64;
    if rows.len() as f64 <= allowed.max(2.0) { rows } else { Vec::new() }
}

struct Spread {
    median: f64,
    scale: f64,
}

impl Spread {
    /// There is none if most values are the same, as in a train of spikes.
    fn of(value: impl Fn(usize) -> f64, runs: &[Range<usize>]) -> Option<Self> {
        let count: usize = runs.iter().map(Range::len).sum();
        // An odd stride is less likely to keep step with a rhythm.
        let rows = runs.iter().cloned().flatten().step_by((count / SAMPLED) | 1);
        let values = Vec::from_iter(rows.map(value));
        let median = Sorted::new(values.iter().copied())?.median();
        let scale =
            NORMAL_SPREAD * Sorted::new(values.iter().map(|x| (x - median).abs()))?.median();
        (count >= MIN_VALUES && scale > 0.0).then_some(Self { median, scale })
    }

    fn far(&self, value: impl Fn(usize) -> f64, runs: &[Range<usize>]) -> Vec<usize> {
        let is_far = |&row: &usize| (value(row) - self.median).abs() > GROSS * self.scale;
        runs.iter().cloned().flatten().filter(is_far).collect()
    }
}
