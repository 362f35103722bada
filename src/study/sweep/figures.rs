//! A study's plots: those that its file asks for, or else one for each headline metric.

use super::{
    file::{Figure, Row},
    plan::refusal,
    results::{Column, Results},
};
use crate::{
    Result,
    study::{DotPlot, DotRow, Estimate},
};

const HEADLINES: [&str; 10] = [
    "phi_bits",
    "ridge_valid_bpc",
    "logistic_valid_bpc",
    "retrieval_valid_bpc",
    "decode_depth",
    "valid_bpc",
    "return_final",
    "repair_episodes",
    "auto_phi_mean",
    "geometric_spearman",
];

impl Results<'_> {
    pub fn figures(&self) -> Result<Vec<DotPlot>> {
        let asked = &self.plan.sweep.figures;
        if !asked.is_empty() {
            let in_figure = |figure: &Figure, error| {
                refusal(&format!("in the figure {:?}, {error}", figure.title))
            };
            return asked.iter().map(|f| self.asked(f).map_err(|e| in_figure(f, e))).collect();
        }
        let mut plots = Vec::new();
        for metric in HEADLINES {
            let cells = (0..self.plan.cells.len()).filter(|&cell| self.has(cell, metric));
            let row = |cell| Ok(dots(&self.column(cell, metric)?, metric == "repair_episodes"));
            let rows: Vec<DotRow> = cells.map(row).collect::<Result<_>>()?;
            if !rows.is_empty() {
                plots.push(plot(metric, metric, rows));
            }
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
                let label = label.as_ref().unwrap_or(&column.name).clone();
                rows.push(DotRow { label, paper: *paper, ..dots(&column, figure.median) });
            }
        }
        Ok(plot(&figure.title, figure.axis.as_ref().unwrap_or(&figure.metric), rows))
    }
}

fn dots(column: &Column, median: bool) -> DotRow {
    let estimate = if median { Estimate::median(column) } else { Estimate::mean(column) };
    DotRow { label: column.name.clone(), estimate, paper: None }
}

/// The axis spans the dots. The interval of two or three seeds may run off it.
fn plot(title: &str, axis: &str, rows: Vec<DotRow>) -> DotPlot {
    let dots = rows.iter().flat_map(|row| row.estimate.values.iter().chain(&row.paper));
    let dots = dots.copied().filter(|value| value.is_finite());
    let (least, most) = (dots.clone().reduce(f64::min), dots.reduce(f64::max));
    let ticks = ticks(least.unwrap_or(0.0), most.unwrap_or(0.0));
    DotPlot { title: title.into(), axis: axis.into(), ticks, rows }
}

/// At most seven round numbers that enclose a range.
fn ticks(least: f64, most: f64) -> Vec<f64> {
    let span = if most - least > 1e-9 * most.abs().max(1e-9) { most - least } else { 1.0 };
    let power = (span / 5.0).log10().floor() as i32;
    let unit = 10_f64.powi(power);
    let digit =
        [1.0, 2.0, 5.0].into_iter().find(|digit| 5.0 * digit * unit >= span).unwrap_or(10.0);
    let first = (least / (digit * unit)).floor() as i64;
    let last = ((most / (digit * unit)).ceil() as i64).max(first + 1);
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
