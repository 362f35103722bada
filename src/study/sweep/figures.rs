//! A study's plots: those that its file asks for, or else some for each headline metric.

use indexmap::{IndexMap, IndexSet};

use super::{
    arrangement::Arrangement,
    column::Column,
    estimate::{Statistic, UNBOUNDED},
    file::{Figure, Paper, Row},
    panels::{Panel, panels},
    plan::refusal,
    results::Results,
};
use crate::{
    Result,
    figure::Unit,
    study::{Layout, Plot, PlotRow, plot::extent},
};

/// A cell on its way into a plot.
struct Entry<'a> {
    cell: usize,
    metric: &'a str,
    label: String,
    paper: Option<f64>,
}

impl Results<'_> {
    pub(super) fn figures(&self) -> Result<Vec<Plot>> {
        let asked = &self.plan.sweep.figures;
        let plots: Result<Vec<Vec<Plot>>> = if asked.is_empty() {
            let figures = self.runs.iter().flatten().flatten().flat_map(|report| &report.figures);
            let headlines = figures.filter(|(_, figure)| figure.is_headline).map(|(name, _)| name);
            let unasked = |metric: &String| {
                self.by_grid(&Figure { metric: metric.clone(), ..Figure::default() })
            };
            IndexSet::<_>::from_iter(headlines).into_iter().map(unasked).collect()
        } else {
            let in_figure = |(number, figure): (usize, &Figure)| {
                let name = figure
                    .title
                    .as_ref()
                    .map_or(format!("figure {number}"), |title| format!("the figure {title:?}"));
                self.asked(figure).map_err(|error| refusal(&format!("in {name}, {error}")))
            };
            (1..).zip(asked).map(in_figure).collect()
        };
        Ok(plots?.concat())
    }

    fn asked(&self, figure: &Figure) -> Result<Vec<Plot>> {
        figure.check()?;
        let whole = [Row { cells: figure.cells.clone().unwrap_or_default(), ..Row::default() }];
        let rows = figure.rows.as_deref();
        let plot = match (&figure.x, rows) {
            (Some(x), _) => self.along(figure, x, rows.unwrap_or(&whole))?,
            (None, Some(rows)) => self.strips(figure, rows)?,
            (None, None) => return self.by_grid(figure),
        };
        Ok(vec![plot])
    }

    fn strips(&self, figure: &Figure, rows: &[Row]) -> Result<Plot> {
        let mut entries = Vec::new();
        for row in rows {
            let mut own = self.entries(figure, row)?;
            match (&row.label, &mut own[..]) {
                (None, _) => {}
                (Some(label), [only]) => only.label = label.clone(),
                _ => {
                    return Err(refusal(
                        "a row with a `label` must name one cell, unless the figure has an `x`",
                    ));
                }
            }
            entries.extend(own);
        }
        self.plot(figure, &entries, Arrangement::strips(entries.len()), figure.median == Some(true))
    }

    /// Lines or a heat map. Each row is a line, or several if the figure has `by`.
    fn along(&self, figure: &Figure, x: &str, rows: &[Row]) -> Result<Plot> {
        let setting = |name: &str| name.replace('_', "-");
        let (x, y) = (setting(x), figure.y.as_deref().map(setting));
        let by = Vec::from_iter(figure.by.as_deref().map(setting));
        let settings = Vec::from_iter([&x].into_iter().chain(&y).chain(&by).cloned());
        // A flag that overrides one of them leaves nothing to draw along.
        let is_flat = settings.iter().any(|name| self.plan.overridden.contains(name));

        let (mut entries, mut names) = (Vec::new(), Vec::new());
        for row in rows {
            let mut own = self.entries(figure, row)?;
            let name = match (&row.label, &row.metric) {
                (Some(label), _) => label.clone(),
                (None, _) if rows.len() == 1 => String::new(),
                (None, Some(metric)) => self.label(metric),
                (None, None) if row.cells.contains('=') => row.cells.clone(),
                (None, None) => self.plan.cells[own[0].cell].group_words.clone(),
            };
            for entry in &mut own {
                if !is_flat {
                    entry.label = self.plan.cells[entry.cell].in_words(&name, &settings);
                } else if row.metric.is_some() {
                    entry.label = format!("{} [{}]", entry.label, self.label(entry.metric));
                }
                names.push(name.clone());
            }
            entries.extend(own);
        }
        let cells = Vec::from_iter(entries.iter().map(|entry| &self.plan.cells[entry.cell]));
        let mut arrangement = match &y {
            _ if is_flat => Arrangement::strips(cells.len()),
            Some(y) => Arrangement::heat_map(&cells, &x, y)?,
            None => Arrangement::lines(&cells, &names, &x, &by, figure.scale)?,
        };
        if let Layout::Lines { x, .. } | Layout::HeatMap { x, .. } = &mut arrangement.layout {
            figure.x_axis.iter().for_each(|label| x.label.clone_from(label));
        }
        if let Layout::HeatMap { y, .. } = &mut arrangement.layout {
            figure.y_axis.iter().for_each(|label| y.label.clone_from(label));
        }
        self.plot(figure, &entries, arrangement, figure.median == Some(true))
    }

    /// In whatever form suits the grid.
    fn by_grid(&self, figure: &Figure) -> Result<Vec<Plot>> {
        let metric = &*figure.metric;
        let mut cells = match &figure.cells {
            Some(selector) => self.plan.select(selector)?,
            None => Vec::from_iter(0..self.plan.cells.len()),
        };
        // A cell whose runs have all failed is shown to have no result, if it might have had one.
        let command = |cell: usize| &self.plan.cells[cell].link.command;
        let has_metric = |cell: &usize| self.example(*cell, metric).is_some();
        let commands =
            IndexSet::<_>::from_iter(cells.iter().copied().filter(has_metric).map(command));
        if !commands.is_empty() {
            let has_failed = |cell: usize| self.runs[cell].iter().all(Result::is_err);
            cells.retain(|&cell| {
                has_metric(&cell) || has_failed(cell) && commands.contains(command(cell))
            });
        }

        // A wait may never end, and a mean has no place for that or for any other bound.
        let columns: Vec<Column> =
            cells.iter().map(|&cell| self.column(cell, metric)).collect::<Result<_>>()?;
        let is_bounded = columns
            .iter()
            .flat_map(Column::values)
            .any(|[low, high]| low < high || low.is_infinite());
        let is_wait =
            self.any_example(metric).is_some_and(|example| example.unit == Unit::Episodes);
        let median = figure.median.unwrap_or(is_bounded || is_wait);

        let mut plots = Vec::new();
        for Panel { cells, arrangement, words } in panels(self.plan, &cells) {
            let entries = Vec::from_iter(cells.iter().map(|&cell| self.entry(cell, metric)));
            let mut plot = self.plot(figure, &entries, arrangement, median)?;
            plot.title.extend((!words.is_empty()).then(|| format!(": {words}")));
            plots.push(plot);
        }
        share_ranges(&mut plots);
        Ok(plots)
    }

    fn entry<'a>(&self, cell: usize, metric: &'a str) -> Entry<'a> {
        Entry { cell, metric, label: self.plan.cells[cell].words.clone(), paper: None }
    }

    fn entries<'a>(&self, figure: &'a Figure, row: &'a Row) -> Result<Vec<Entry<'a>>> {
        let cells = self.plan.select(&row.cells)?;
        let papers = match &row.paper {
            None => vec![f64::NAN; cells.len()],
            Some(Paper::One(value)) => vec![*value],
            Some(Paper::Each(values)) => values.clone(),
        };
        if papers.len() != cells.len() {
            let (count, name) = (cells.len(), &row.cells);
            return Err(refusal(&format!(
                "`paper` needs a value for each cell, and {name:?} names {count}"
            )));
        }
        let metric = row.metric.as_ref().unwrap_or(&figure.metric);
        let entry = |(cell, paper): (usize, f64)| Entry {
            paper: paper.is_finite().then_some(paper),
            ..self.entry(cell, metric)
        };
        Ok(cells.into_iter().zip(papers).map(entry).collect())
    }

    fn plot(
        &self,
        figure: &Figure,
        entries: &[Entry],
        arrangement: Arrangement,
        median: bool,
    ) -> Result<Plot> {
        let statistic = if median { Statistic::Median } else { Statistic::Mean };
        let columns: Vec<Column> = entries
            .iter()
            .map(|entry| self.column(entry.cell, entry.metric))
            .collect::<Result<_>>()?;
        let row = |((entry, column), place): ((&Entry, &Column), [usize; 2])| PlotRow {
            label: entry.label.clone(),
            place,
            estimate: statistic.estimate(column),
            gap: statistic.gap(column),
            is_unbounded: statistic.interval(column) == UNBOUNDED,
            paper: entry.paper,
        };
        let metric = &figure.metric;
        let label = || self.any_example(metric).map_or(metric.clone(), |example| example.label);
        Ok(Plot {
            title: figure.title.clone().unwrap_or_else(label),
            axis: figure.axis.clone().unwrap_or_else(|| self.label(metric)),
            metric: entries.iter().all(|entry| entry.metric == metric).then(|| metric.clone()),
            statistic: statistic.in_words(&columns),
            shared_range: None,
            layout: arrangement.layout,
            rows: entries.iter().zip(&columns).zip(arrangement.places).map(row).collect(),
        })
    }
}

/// Gives one metric's plots of one kind the same axis, so that they can be compared by eye.
fn share_ranges(plots: &mut [Plot]) {
    let mut kinds = IndexMap::<_, Vec<&mut Plot>>::new();
    for plot in plots {
        kinds.entry(std::mem::discriminant(&plot.layout)).or_default().push(plot);
    }
    for alike in kinds.into_values().filter(|alike| alike.len() > 1) {
        let range = extent(alike.iter().filter_map(|plot| plot.range()).flatten());
        alike.into_iter().for_each(|plot| plot.shared_range = range);
    }
}
