//! What was taken out of a series before it was measured.

use crate::{
    experiment::Sheet,
    figure::Note,
    wording::{listed, some_of},
};

/// A message lists so many rows, and a result so many.
const NAMED_ROWS: usize = 5;
const RECORDED_ROWS: usize = 1000;

/// What was taken out of a series. Rows count from 1, among those that hold its values.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Removed {
    /// The names of columns that the others determine.
    pub dependent: Vec<String>,
    /// Each value that stands for a missing one, with its rows.
    pub flags: Vec<(f64, Vec<usize>)>,
    /// The rows of gross outliers.
    pub outliers: Vec<usize>,
    /// The frequency of each spectral line, in cycles a row.
    pub lines: Vec<f64>,
    /// Whether a linear trend was.
    pub trend: bool,
    /// Whether each trial's mean was.
    pub trial_means: bool,
}

impl Removed {
    /// `step` is the time between the series' own rows.
    pub(super) fn describe(&self, step: Option<f64>, sheet: &mut Sheet) {
        let flagged = self.flags.iter().flat_map(|(_, rows)| rows);
        let mut rows = Vec::from_iter(flagged.chain(&self.outliers).copied());
        rows.sort_unstable();
        sheet.fact("removed_columns", self.dependent.clone());
        sheet.fact("removed_row_count", rows.len());
        sheet.fact("removed_rows", &rows[..rows.len().min(RECORDED_ROWS)]);
        let frequency = |line: &f64| line / step.unwrap_or(1.0);
        sheet.fact("removed_frequencies", Vec::from_iter(self.lines.iter().map(frequency)));
        sheet.fact("removed_trend", self.trend);
        sheet.fact("removed_trial_means", self.trial_means);
        self.note(step).into_iter().for_each(|note| sheet.note(note));
    }

    /// The same in words, if anything was cleaned away.
    pub(super) fn note(&self, step: Option<f64>) -> Option<Note> {
        let mut parts = Vec::from_iter(
            self.flags
                .iter()
                .map(|(flag, rows)| format!("{flag} as a missing value, {}", at(rows))),
        );
        if !self.outliers.is_empty() {
            parts.push(format!("gross outliers {}", at(&self.outliers)));
        }
        if !self.lines.is_empty() {
            parts.push(self.lines_in_words(step));
        }
        parts.extend(self.trend.then(|| "a linear trend".into()));
        parts.extend(self.trial_means.then(|| "each trial's mean".into()));
        let text = format!("Removed before measuring: {}.", parts.join("; "));
        (!parts.is_empty())
            .then(|| Note::new("clean", text + " Set clean to off to keep everything."))
    }

    fn lines_in_words(&self, step: Option<f64>) -> String {
        let all = |of: &dyn Fn(f64) -> f64| {
            listed(&Vec::from_iter(self.lines.iter().map(|&line| three_digits(of(line)))))
        };
        let unit = if step.is_some() { "a unit of time" } else { "a row" };
        format!(
            "{} at {} cycles {unit}, which is one in {} rows",
            if self.lines.len() == 1 { "a steady wave" } else { "steady waves" },
            all(&|line| line / step.unwrap_or(1.0)),
            all(&f64::recip)
        )
    }
}

fn at(rows: &[usize]) -> String {
    let named = some_of(rows.iter().map(usize::to_string), NAMED_ROWS);
    format!("in data row{} {named}", if rows.len() == 1 { "" } else { "s" })
}

fn three_digits(number: f64) -> String {
    format!("{number:.2e}").parse::<f64>().unwrap_or(number).to_string()
}
