//! Every column of a file with its role and a small trace, for a user to check and change.

use serde::Serialize;

use super::{
    column::Column,
    formats,
    frame::Frame,
    loading::{Loading, check_size},
    roles::Casting,
};
use crate::{Control, Result, settings::ReadingSettings};

/// A trace shows the least and the greatest value of this many spans of rows.
const SPANS: usize = 50;

/// What a file holds, column by column.
///
/// ```
/// use phiscope::{Unattended, table::{ColumnRole, Survey}};
///
/// let file = b"time,Fz,remark\n0,1.5,\n1,oops,blink\n2,0.5,\n";
/// let survey = futures::executor::block_on(Survey::new(file, &Default::default(), &Unattended))?;
/// let roles = Vec::from_iter(survey.columns.iter().map(|column| column.role));
/// assert_eq!(roles, [ColumnRole::Time, ColumnRole::Variable, ColumnRole::LeftOut]);
/// # Ok::<(), phiscope::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Survey {
    /// How many moments it has, with or without gaps.
    pub rows: usize,
    /// In the file's order. Settings name the third as `#3`.
    pub columns: Vec<ColumnSurvey>,
}

/// One column of a file.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ColumnSurvey {
    /// A column with no name has its number.
    pub name: String,
    /// What it is used for.
    pub role: ColumnRole,
    /// Why, as a phrase such as "it is constant".
    pub reason: String,
    /// Up to 100 values over all the rows, which keep its peaks. A gap has no value. Trials and
    /// conditions are numbered from 0, and other text has no trace.
    pub trace: Vec<Option<f64>>,
    /// Its first cell that is text or a date, if it has any.
    pub text: Option<String>,
}

/// What a column is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ColumnRole {
    /// It is measured.
    Variable,
    /// It gives each row's time.
    Time,
    /// Its value changes with each trial.
    Trial,
    /// It says which condition each row is in.
    Condition,
    /// It is not used.
    LeftOut,
}

impl Survey {
    /// Reads a whole file. Faults in its rows do not stop this, and if the settings name columns
    /// that cannot be had, the roles are those that it would have without them.
    pub async fn new(
        mut file: &[u8],
        settings: &ReadingSettings,
        control: &dyn Control,
    ) -> Result<Self> {
        check_size(file.len() as u64, "")?;
        let mut loading = Loading::new(settings, control);
        loading.keeps_all = true;
        let frame = formats::load(&mut file, &loading).await?;
        let unnamed = ReadingSettings { detect: settings.detect, ..Default::default() };
        let casting = Casting::new(&frame, settings).or_else(|_| Casting::new(&frame, &unnamed))?;
        let survey = |(place, column): (usize, &Column)| {
            let (role, reason) = role(&frame, &casting, place);
            let seen = [&column.texts, &column.dates].into_iter().find(|seen| seen.count > 0);
            let text = seen.map(|seen| seen.first.chars().take(60).collect());
            let trace = match role {
                ColumnRole::Trial | ColumnRole::Condition => {
                    trace(label_numbers(column), column.rows)
                }
                _ if column.summary.count == 0 => Vec::new(),
                _ => trace(column.values.iter(), column.rows),
            };
            ColumnSurvey {
                name: frame.names[place].clone(),
                role,
                reason: reason.into(),
                trace,
                text,
            }
        };
        Ok(Self {
            rows: frame.rows(),
            columns: frame.columns.iter().enumerate().map(survey).collect(),
        })
    }
}

fn role<'a>(frame: &'a Frame, casting: &Casting, place: usize) -> (ColumnRole, &'a str) {
    let Casting { roles, selection, .. } = casting;
    let (own, set) = (Some(place), "the settings say so");
    let by = |given: Option<_>, found| if given.is_some() { set } else { found };
    if own == roles.time {
        (ColumnRole::Time, by(selection.time, "it moves as a clock does"))
    } else if own == roles.trial {
        (ColumnRole::Trial, by(selection.trial, "it holds labels, and is named as trials are"))
    } else if own == roles.condition && own == frame.condition {
        (ColumnRole::Condition, by(selection.condition, "it holds the file's annotations"))
    } else if own == roles.condition {
        (
            ColumnRole::Condition,
            by(selection.condition, "it holds labels, and is named as conditions are"),
        )
    } else if roles.variables.contains(&place) {
        (
            ColumnRole::Variable,
            if selection.chosen.is_empty() { "it changes as a signal does" } else { set },
        )
    } else {
        (ColumnRole::LeftOut, casting.reason(frame, place).unwrap_or(set))
    }
}

/// For each row, its label's place among the labels.
fn label_numbers(column: &Column) -> impl Iterator<Item = f64> {
    let (runs, mut labels) = (column.runs(), indexmap::IndexSet::new());
    let ends = runs.iter().skip(1).map(|run| run.first_row).chain([column.rows]);
    let numbered = runs.iter().zip(ends).map(|(run, end)| {
        let number =
            if run.label.is_empty() { f64::NAN } else { labels.insert_full(&run.label).0 as f64 };
        std::iter::repeat_n(number, end - run.first_row)
    });
    Vec::from_iter(numbered).into_iter().flatten()
}

fn trace(mut values: impl Iterator<Item = f64>, rows: usize) -> Vec<Option<f64>> {
    if rows <= 2 * SPANS {
        return values.map(|value| Some(value).filter(|value| !value.is_nan())).collect();
    }
    let mut trace = Vec::new();
    for span in 0..SPANS {
        let length = rows / SPANS + usize::from(span < rows % SPANS);
        let known = values.by_ref().take(length).enumerate().filter(|(_, value)| !value.is_nan());
        let extremes = known.map(|point| [point; 2]).reduce(|[low, high], [point, _]| {
            [if point.1 < low.1 { point } else { low }, if point.1 > high.1 { point } else { high }]
        });
        trace.extend(match extremes {
            Some([low, high]) if low.0 < high.0 => [Some(low.1), Some(high.1)],
            Some([low, high]) => [Some(high.1), Some(low.1)],
            None => [None; 2],
        });
    }
    trace
}
