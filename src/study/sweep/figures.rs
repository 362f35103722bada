//! A study's plots: those that its file asks for, or else one for each headline metric.

use indexmap::IndexMap;

use super::{
    column::Column,
    estimate::Statistic,
    file::{Figure, Row},
    plan::refusal,
    results::Results,
};
use crate::{
    Result,
    figure::Unit,
    study::{DotPlot, DotRow},
};

impl Results<'_> {
    pub(super) fn figures(&self) -> Result<Vec<DotPlot>> {
        let asked = &self.plan.sweep.figures;
        if !asked.is_empty() {
            let in_figure = |figure: &Figure, error| {
                refusal(&format!("in the figure {:?}, {error}", figure.title))
            };
            return asked.iter().map(|f| self.asked(f).map_err(|e| in_figure(f, e))).collect();
        }
        let reports = self.runs.iter().flatten().flatten();
        let figures =
            reports.flat_map(|report| &report.figures).filter(|(_, figure)| figure.is_headline);
        let mut plots = Vec::new();
        for (metric, example) in IndexMap::<_, _>::from_iter(figures) {
            let cells =
                (0..self.plan.cells.len()).filter(|&cell| self.example(cell, metric).is_some());
            let columns: Vec<Column> =
                cells.map(|cell| self.column(cell, metric)).collect::<Result<_>>()?;
            // A wait may never end, and a mean has no place for that or for any other bound.
            let is_bounded = columns
                .iter()
                .flat_map(Column::values)
                .any(|[low, high]| low < high || low.is_infinite());
            let rows = columns
                .iter()
                .map(|column| dots(column, is_bounded || example.unit == Unit::Episodes));
            plots.push(plot(metric, &example.title(), rows.collect()));
        }
        Ok(plots)
    }

    fn asked(&self, figure: &Figure) -> Result<DotPlot> {
        let mut rows = Vec::new();
        for Row { cells, label, metric, paper } in &figure.rows {
            let cells = self.plan.select(cells)?;
            if cells.len() > 1 && (label.is_some() || paper.is_some()) {
                return Err(refusal("a row with a `label` or a `paper` must name one cell"));
            }
            for cell in cells {
                let column = self.column(cell, metric.as_ref().unwrap_or(&figure.metric))?;
                let label = label.as_ref().unwrap_or(&column.words).clone();
                rows.push(DotRow { label, paper: *paper, ..dots(&column, figure.median) });
            }
        }
        Ok(plot(&figure.title, figure.axis.as_ref().unwrap_or(&figure.metric), rows))
    }
}

fn dots(column: &Column, median: bool) -> DotRow {
    let estimate = if median { Statistic::Median } else { Statistic::Mean }.estimate(column);
    DotRow { label: column.words.clone(), estimate, paper: None }
}

/// The axis spans the dots. The interval of two or three seeds may run off it.
fn plot(title: &str, axis: &str, rows: Vec<DotRow>) -> DotPlot {
    let dots = rows.iter().flat_map(|row| row.estimate.values.iter().chain([&row.paper]));
    let dots = dots.flatten().copied().filter(|value| value.is_finite());
    let (min, max) = (dots.clone().reduce(f64::min), dots.reduce(f64::max));
    let ticks = ticks(min.unwrap_or(0.0), max.unwrap_or(0.0));
    DotPlot { title: title.into(), axis: axis.into(), ticks, rows }
}

/// At most seven round numbers that enclose a range.
fn ticks(min: f64, max: f64) -> Vec<f64> {
    let span = if max - min > 1e-9 * max.abs().max(1e-9) { max - min } else { 1.0 };
    let power = (span / 5.0).log10().floor() as i32;
    let unit = 10_f64.powi(power);
    let digit =
        [1.0, 2.0, 5.0].into_iter().find(|digit| 5.0 * digit * unit >= span).unwrap_or(10.0);
    let first = (min / (digit * unit)).floor() as i64;
    let last = ((max / (digit * unit)).ceil() as i64).max(first + 1);
    // Through text, so that a tick is 0.3 and not 0.30000000000000004.
    let tick = |index| format!("{}e{power}", index * digit as i64).parse().expect("it is a number");
    (first..=last).map(tick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_range() {
        assert_eq!(ticks(8.04, 52.99), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0]);
        assert_eq!(ticks(-0.012, 0.007), [-0.015, -0.01, -0.005, 0.0, 0.005, 0.01]);
        assert_eq!(ticks(3.0, 3.0), [3.0, 3.2]);
    }
}
