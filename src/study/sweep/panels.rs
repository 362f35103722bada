//! The plots that suit a grid, where its file does not say.

use indexmap::{IndexMap, IndexSet};

use super::{
    arrangement::{Arrangement, Levels, varied},
    plan::{Cell, Plan},
};
use crate::study::svg::MAX_LINES;

/// A grid that would need more plots than this for one metric gets strips.
const MAX_PANELS: usize = 12;
/// With fewer values than this in either setting, lines say more than a heat map.
const LEAST_TILES: usize = 3;

/// One plot's cells.
pub(super) struct Panel {
    pub cells: Vec<usize>,
    pub arrangement: Arrangement,
    /// What sets it apart from the other panels.
    pub words: String,
}

/// Each numeric grid gets lines or heat maps. Strips set all the cells side by side, unless they
/// are of one such grid.
pub(super) fn panels(plan: &Plan, cells: &[usize]) -> Vec<Panel> {
    let grids = split(plan, cells, |cell| cell.axes.clone());
    let numeric = grids.values().filter_map(|own| of_grid(plan, own, grids.len() > 1));
    let mut panels = Vec::from_iter(numeric.flatten());
    if panels.len() > MAX_PANELS {
        panels.clear();
    }
    if grids.len() > 1 || panels.is_empty() {
        let arrangement = Arrangement::strips(cells.len());
        panels.insert(0, Panel { cells: cells.into(), arrangement, words: String::new() });
    }
    panels
}

/// For cells whose grids have the same settings.
fn of_grid(plan: &Plan, indices: &[usize], is_one_of_several: bool) -> Option<Vec<Panel>> {
    let cells = cells_at(plan, indices);
    let mut others = varied(&cells);
    let count =
        |name: &String| Levels::of(&cells, name).map_or(0, |own| own.dimension.numbers.len());
    // The setting with the most numbers, and of those the first.
    let mut take_numeric = |least: usize| {
        let longest = (0..others.len()).rev().max_by_key(|&place| count(&others[place]))?;
        (count(&others[longest]) >= least).then(|| others.remove(longest))
    };
    let x = take_numeric(2)?;
    let y = take_numeric(LEAST_TILES);

    let groups = IndexSet::<_>::from_iter(cells.iter().map(|cell| &cell.group_words)).len();
    let are_groups_lines = y.is_none() && (2..=MAX_LINES).contains(&groups);
    let group = |cell: &Cell, is_named: bool| {
        if is_named { cell.group_words.clone() } else { String::new() }
    };
    // Lines take as many of the other settings as they can tell apart, and panels take the rest.
    let lines = |by: &[String]| {
        split(plan, indices, |cell| cell.in_words(&group(cell, are_groups_lines), by)).len()
    };
    let taken =
        (0..=others.len()).rfind(|&taken| y.is_none() && lines(&others[..taken]) <= MAX_LINES);
    let (by, apart) = others.split_at(taken.unwrap_or(0));

    let names_groups = !are_groups_lines && (groups > 1 || is_one_of_several);
    let parts = split(plan, indices, |cell| cell.in_words(&group(cell, names_groups), apart));
    let panel = |(words, indices): (String, Vec<usize>)| {
        let cells = cells_at(plan, &indices);
        let names = Vec::from_iter(cells.iter().map(|cell| group(cell, are_groups_lines)));
        let arrangement = match &y {
            Some(y) => Arrangement::heat_map(&cells, &x, y),
            None => Arrangement::lines(&cells, &names, &x, by, None),
        };
        Some(Panel { cells: indices, arrangement: arrangement.ok()?, words })
    };
    parts.into_iter().map(panel).collect()
}

fn cells_at<'a>(plan: &'a Plan, indices: &[usize]) -> Vec<&'a Cell> {
    indices.iter().map(|&index| &plan.cells[index]).collect()
}

fn split<K: std::hash::Hash + Eq>(
    plan: &Plan,
    cells: &[usize],
    key: impl Fn(&Cell) -> K,
) -> IndexMap<K, Vec<usize>> {
    let mut parts = IndexMap::<K, Vec<usize>>::new();
    cells.iter().for_each(|&cell| parts.entry(key(&plan.cells[cell])).or_default().push(cell));
    parts
}
