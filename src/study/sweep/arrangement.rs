//! Where cells go in a plot of lines or in a heat map, by their settings.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{
    file::Spacing,
    plan::{Cell, refusal},
};
use crate::{
    Result,
    study::{Dimension, Layout, plot::extent, svg::MAX_LINES, ticks},
    wording::{listed, quoted},
};

/// A layout, and each cell's place in it.
pub(super) struct Arrangement {
    pub layout: Layout,
    pub places: Vec<[usize; 2]>,
}

/// What some cells have for one setting.
pub(super) struct Levels {
    pub dimension: Dimension,
    /// Each cell's level.
    places: Vec<usize>,
}

impl Levels {
    /// Numbers rise, and anything else is in the file's order.
    pub(super) fn of(cells: &[&Cell], setting: &str) -> Result<Self> {
        let text = |cell: &&Cell| {
            let lacks = || {
                refusal(&format!(
                    "{:?} has no setting {}{}",
                    cell.name,
                    quoted(setting),
                    hint(cells)
                ))
            };
            cell.value(setting).map(String::from).ok_or_else(lacks)
        };
        let texts: Vec<String> = cells.iter().map(text).collect::<Result<_>>()?;
        let label = cells[0].label_of(setting).into();
        let number = |text: &String| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let Some(each) = texts.iter().map(number).collect::<Option<Vec<f64>>>() else {
            let words =
                cells.iter().zip(&texts).map(|(cell, text)| cell.option_label(setting, text));
            return Ok(Self::named(label, words.map(String::from)));
        };
        let mut numbers = each.clone();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        let places = each.iter().map(|own| numbers.partition_point(|other| other < own)).collect();
        Ok(Self { dimension: Dimension { label, levels: ticks::exact(&numbers), numbers }, places })
    }

    fn named(label: String, names: impl Iterator<Item = String>) -> Self {
        let mut levels = IndexSet::new();
        let places = names.map(|name| levels.insert_full(name).0).collect();
        let levels = levels.into_iter().collect();
        Self { dimension: Dimension { label, levels, numbers: Vec::new() }, places }
    }

    /// As an axis, which one value would not make.
    fn varied(cells: &[&Cell], setting: &str) -> Result<Self> {
        let levels = Self::of(cells, setting)?;
        match &levels.dimension.levels[..] {
            [only] => {
                Err(refusal(&format!("{setting} is {only} in all of its cells{}", hint(cells))))
            }
            _ => Ok(levels),
        }
    }
}

impl Arrangement {
    pub(super) fn strips(count: usize) -> Self {
        Self { layout: Layout::Strips, places: vec![[0; 2]; count] }
    }

    /// A line for each of the cells' `names`, which may be empty, with each value of the settings `by`.
    pub(super) fn lines(
        cells: &[&Cell],
        names: &[String],
        x: &str,
        by: &[String],
        spacing: Option<Spacing>,
    ) -> Result<Self> {
        let along = Levels::varied(cells, x)?;
        let numbers = &along.dimension.numbers;
        if numbers.is_empty() {
            let values = listed(&along.dimension.levels);
            return Err(refusal(&format!(
                "lines run along numbers, and {x} is {values}: use it as `by`"
            )));
        }
        let is_log = spacing.map_or(is_geometric(numbers), |spacing| spacing == Spacing::Log);
        if is_log && numbers[0] < 0.0 {
            return Err(refusal(&format!("a log scale has no place for {x} = {}", numbers[0])));
        }

        let mut settings: Vec<Levels> =
            by.iter().map(|by| Levels::of(cells, by)).collect::<Result<_>>()?;
        let lines = if settings.len() == 1 && names.iter().all(String::is_empty) {
            settings.remove(0)
        } else {
            Levels::named(
                String::new(),
                cells.iter().zip(names).map(|(cell, name)| cell.in_words(name, by)),
            )
        };
        let count = lines.dimension.levels.len();
        if count > MAX_LINES {
            return Err(refusal(&format!(
                "it has {count} lines, and at most {MAX_LINES} can be told apart: name fewer `cells`, or draw a heat map with `y`"
            )));
        }
        let places = places(
            cells,
            [&along, &lines],
            "tell them apart with `by` or `rows`, or name fewer `cells`",
        )?;
        Ok(Self {
            layout: Layout::Lines { x: along.dimension, is_log, by: lines.dimension },
            places,
        })
    }

    pub(super) fn heat_map(cells: &[&Cell], x: &str, y: &str) -> Result<Self> {
        let (x, y) = (Levels::varied(cells, x)?, Levels::varied(cells, y)?);
        let places = places(cells, [&x, &y], "name fewer `cells`")?;
        Ok(Self { layout: Layout::HeatMap { x: x.dimension, y: y.dimension }, places })
    }
}

/// The settings of some cells' grids that have more than one value among them.
pub(super) fn varied(cells: &[&Cell]) -> Vec<String> {
    let names = IndexSet::<&String>::from_iter(cells.iter().flat_map(|cell| &cell.axes));
    let varies = |name: &&String| cells.iter().any(|cell| cell.value(name) != cells[0].value(name));
    names.into_iter().filter(varies).cloned().collect()
}

fn hint(cells: &[&Cell]) -> String {
    let names = varied(cells);
    if names.is_empty() { String::new() } else { format!("; the grid varies {}", listed(&names)) }
}

/// Refuses two cells in one place, where one would hide the other.
fn places(cells: &[&Cell], [a, b]: [&Levels; 2], remedy: &str) -> Result<Vec<[usize; 2]>> {
    let places = Vec::from_iter(a.places.iter().zip(&b.places).map(|(&a, &b)| [a, b]));
    let mut taken = HashMap::new();
    for (place, cell) in places.iter().zip(cells) {
        if let Some(other) = taken.insert(place, &cell.name) {
            return Err(refusal(&format!(
                "{other:?} and {:?} would be drawn in one place: {remedy}",
                cell.name
            )));
        }
    }
    Ok(places)
}

/// Whether rising numbers cover a wide range, and are more evenly spread as logarithms. A 0 may
/// precede them, but it costs a break in the axis, so they must then cover more.
fn is_geometric(numbers: &[f64]) -> bool {
    let unevenness = |numbers: &[f64], place: fn(f64) -> f64| {
        let steps = numbers.array_windows().map(|&[a, b]| place(b) - place(a));
        extent(steps).map_or(1.0, |[least, greatest]| greatest / least)
    };
    let (positive, least_ratio) = match numbers {
        [0.0, rest @ ..] => (rest, 16.0),
        _ => (numbers, 4.0),
    };
    matches!(positive, [first, _, .., last] if *first > 0.0 && last / first >= least_ratio)
        && unevenness(positive, f64::ln) < unevenness(numbers, |number| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_geometric_grid_gets_a_log_axis() {
        let geometric: [&[f64]; 4] = [
            &[512.0, 1024.0, 2048.0],
            &[1e-6, 1e-3, 1.0],
            &[1.0, 2.0, 5.0, 10.0],
            &[0.0, 0.02, 0.2, 2.0],
        ];
        let others: [&[f64]; 5] = [
            &[1.0, 100.0],
            &[1.0, 2.0, 3.0, 4.0, 5.0],
            &[0.0, 0.5, 1.0, 2.0],
            &[0.1, 0.5, 0.95, 1.5, 2.0, 3.0],
            &[-1.0, 1.0, 10.0, 100.0],
        ];
        assert_eq!(geometric.map(is_geometric), [true; 4]);
        assert_eq!(others.map(is_geometric), [false; 5]);
    }
}
