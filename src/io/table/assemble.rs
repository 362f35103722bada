//! Checks rows one by one into a series, and breaks it where trials, conditions or gaps say.

use super::{
    Series, Stretch,
    cell::Cell,
    roles::{Roles, steps, usual_step},
    rows::{Row, Source},
};
use crate::{
    Error, Result,
    settings::{Gaps, ReadingSettings},
    wording::{grouped, quoted},
};

/// The columns' roles and the time's step are found from this many rows.
const FIRST_ROWS: usize = 200;
const CELLS_BETWEEN_PAUSES: usize = 50_000;
const MAX_CONDITIONS: usize = 20;
/// A step in time may be off by this share, since times are rounded and clocks jitter.
const UNEVEN: f64 = 0.5;

pub(super) async fn series(
    mut source: Source<'_>,
    settings: &ReadingSettings,
    pause: impl AsyncFn() -> Result<()>,
) -> Result<Series> {
    let (mut row, mut first_rows) = (Row::default(), Vec::new());
    let mut has_more = true;
    while has_more && first_rows.len() < FIRST_ROWS {
        has_more = (source.next)(&mut row)?;
        row.cells.resize(source.names.len(), Cell::Gap);
        first_rows.extend(has_more.then(|| row.clone()));
    }
    let mut notes = source.notes;
    let roles = Roles::assign(&source.names, &first_rows, settings, &mut notes)?;
    let step = roles.time.and_then(|column| usual_step(&steps(&first_rows, column)));

    let mut assembly = Assembly::new(Series { step, notes, ..Series::new(roles) }, settings.gaps);
    first_rows.iter().try_for_each(|row| assembly.add(row))?;
    let mut cells = 0;
    while has_more && (source.next)(&mut row)? {
        assembly.add(&row)?;
        cells += row.cells.len();
        if cells > CELLS_BETWEEN_PAUSES {
            cells = 0;
            pause().await?;
        }
    }
    Ok(assembly.finish())
}

struct Assembly {
    series: Series,
    gaps: Gaps,
    /// The last row's time, if the next row may go on from it.
    open: Option<f64>,
    /// The last row's trial and condition.
    labels: [Cell; 2],
    /// The sum and the count of the steps in time.
    elapsed: (f64, f64),
    empty_rows: Tally,
    breaks: Tally,
}

/// How often something happened, and in which row first.
#[derive(Default)]
struct Tally {
    count: usize,
    first_row: usize,
}

impl Tally {
    fn add(&mut self, count: usize, row: usize) {
        if self.count == 0 {
            self.first_row = row;
        }
        self.count += count;
    }

    fn note(&self, what: &str) -> Option<String> {
        let (count, row) = (grouped(self.count), self.first_row);
        (self.count > 0).then(|| format!("{what}: {count}, the first at row {row}."))
    }
}

impl Assembly {
    fn new(series: Series, gaps: Gaps) -> Self {
        let (open, elapsed, empty_rows, breaks) = Default::default();
        Self { series, gaps, open, labels: [Cell::Gap, Cell::Gap], elapsed, empty_rows, breaks }
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        if row.empty_before > 0 {
            self.empty_rows.add(row.empty_before, row.number - row.empty_before);
            self.open.take_if(|_| self.gaps == Gaps::Break);
        }
        if let Some(column) = self.find_gap(row)? {
            return self.gap(row, column, "has no value");
        }
        let Roles { time, trial, condition, .. } = self.series.roles;
        for (place, column) in [trial, condition].into_iter().enumerate() {
            if let Some(column) = column.filter(|&column| row.cells[column] != self.labels[place]) {
                self.check_spelling(row, column, &self.labels[place].to_string())?;
                (self.labels[place], self.open) = (row.cells[column].clone(), None);
            }
        }
        let now = time.map_or(Ok(0.0), |column| self.check_time(row, column))?;

        let place = self.series.stretches.last().map_or(0, |stretch| stretch.rows.end);
        if self.open.replace(now).is_none() {
            let condition = condition.map_or(Ok(0), |column| self.condition(row, column))?;
            self.series.stretches.push(Stretch { rows: place..place, condition });
        }
        let Series { stretches, roles, values, .. } = &mut self.series;
        stretches.last_mut().expect("a stretch is open").rows.end += 1;
        let numbers = roles.variables.iter().filter_map(|&column| row.cells[column].number());
        numbers.for_each(|value| values.push(value));
        Ok(())
    }

    /// Text among the variables is refused, whatever becomes of gaps.
    fn find_gap(&self, row: &Row) -> Result<Option<usize>> {
        let Roles { ref variables, time, trial, condition, .. } = self.series.roles;
        let mut gap =
            [time, trial, condition].into_iter().flatten().find(|&c| row.cells[c] == Cell::Gap);
        for &column in variables {
            match &row.cells[column] {
                Cell::Number(_) => {}
                Cell::Gap => gap = gap.or(Some(column)),
                Cell::Text(text) => {
                    let fault = format!(
                        "has {}, which is not a usable number. If the column is not a variable, \
                         leave it out of columns, or make it the trial-column or condition-column",
                        quoted(text)
                    );
                    return Err(self.refusal(row, column, &fault));
                }
            }
        }
        Ok(gap)
    }

    fn check_time(&mut self, row: &Row, column: usize) -> Result<f64> {
        let cell = &row.cells[column];
        let Some(now) = cell.time() else {
            let shown = quoted(&cell.to_string());
            return Err(self.refusal(row, column, &format!("has {shown}, which is not a time")));
        };
        let Some((last, usual)) = self.open.zip(self.series.step) else { return Ok(now) };
        if usual < 0.0 {
            return Err(self.refusal(
                row,
                column,
                "goes back in time. Sort the rows, oldest first",
            ));
        }
        if ((now - last) / usual - 1.0).abs() <= UNEVEN {
            self.elapsed = (self.elapsed.0 + now - last, self.elapsed.1 + 1.0);
        } else {
            let [step, usual] = [now - last, usual].map(|step| step as f32);
            let fault = format!(
                "is {step} after the row before, where the usual step is {usual}. If trials begin \
                 so, name a trial-column; if the rows are even all the same, set time-column to none"
            );
            self.gap(row, column, &fault)?;
        }
        Ok(now)
    }

    fn condition(&mut self, row: &Row, column: usize) -> Result<usize> {
        let name = row.cells[column].to_string().replace(char::is_control, " ");
        if !self.series.conditions.contains(&name) {
            self.series
                .conditions
                .iter()
                .try_for_each(|known| self.check_spelling(row, column, known))?;
        }
        let conditions = &mut self.series.conditions;
        let place = conditions.iter().position(|known| *known == name).unwrap_or(conditions.len());
        if place == MAX_CONDITIONS {
            let fault = format!("begins one condition more than the {MAX_CONDITIONS} allowed");
            return Err(self.refusal(row, column, &fault));
        }
        conditions.extend((place == conditions.len()).then_some(name));
        Ok(place)
    }

    /// "Rest" after "rest" may be a new label or the same one.
    fn check_spelling(&self, row: &Row, column: usize, earlier: &str) -> Result<()> {
        if !row.cells[column].is_misspelling_of(earlier) {
            return Ok(());
        }
        let [own, earlier] = [&row.cells[column].to_string(), earlier].map(quoted);
        let fault =
            format!("has {own}, and an earlier row {earlier}. Spell them alike, or more apart");
        Err(self.refusal(row, column, &fault))
    }

    fn gap(&mut self, row: &Row, column: usize, fault: &str) -> Result<()> {
        if self.gaps == Gaps::Refuse {
            let fault =
                format!("{fault}. To take each gap as a break between trials, set gaps to break");
            return Err(self.refusal(row, column, &fault));
        }
        self.breaks.add(1, row.number);
        self.open = None;
        Ok(())
    }

    fn refusal(&self, row: &Row, column: usize, fault: &str) -> Error {
        Error::Input(format!("row {}, {} {fault}", row.number, self.series.roles.describe(column)))
    }

    fn finish(mut self) -> Series {
        let empty = match self.gaps {
            Gaps::Refuse => "Empty rows passed over, as if the rows around them were neighbours",
            Gaps::Break => "Empty rows taken as breaks",
        };
        self.series.notes.extend(self.empty_rows.note(empty));
        self.series.notes.extend(self.breaks.note("Gaps taken as breaks"));
        self.series.step = (self.elapsed.1 > 0.0).then(|| self.elapsed.0 / self.elapsed.1);
        self.series
    }
}
