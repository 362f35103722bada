//! Finds everything that is wrong with a table's rows, so that it is all said at once.

use std::ops::Range;

use super::{
    clock::Timeline,
    column::Seen,
    frame::Frame,
    kinds::{Clock, Kind},
    roles::Casting,
};
use crate::{
    Error, Result,
    wording::{grouped, quoted},
};

const MAX_FAULTS: usize = 10;
const TO_BREAK: &str = "as a break between trials, set gaps to break";

/// One error for all the faults, if there are any.
pub(super) fn refuse(faults: &[String]) -> Result<()> {
    let shown = faults.iter().take(MAX_FAULTS).map(|fault| format!("\n- {fault}."));
    let which = if faults.len() > MAX_FAULTS { ", of which these are the first" } else { "" };
    match faults {
        [] => Ok(()),
        [fault] => Err(Error::Input(fault.clone())),
        _ => Err(Error::Input(format!(
            "it has {} problems{which}:{}",
            faults.len(),
            String::from_iter(shown)
        ))),
    }
}

/// Text among the variables, unless it stands below the last row that has a number.
pub(super) fn texts(frame: &Frame, variables: &[usize]) -> Vec<String> {
    let has_number = |row: &usize| {
        let mut columns = variables.iter().map(|&place| &frame.columns[place]);
        columns.any(|column| *row < column.values.len() && !column.values.get(*row).is_nan())
    };
    let last = (0..frame.rows()).rev().find(has_number).unwrap_or(usize::MAX);
    // A row of words, such as a second header, is one fault.
    let mut by_row = indexmap::IndexMap::<usize, (&Seen, Vec<usize>)>::new();
    for &place in variables {
        let column = &frame.columns[place];
        let seen = [&column.texts, &column.dates].into_iter().filter(|seen| seen.count > 0);
        let first = seen.min_by_key(|seen| seen.first_row);
        if let Some(seen) = first.filter(|seen| seen.first_row <= last || column.is_text()) {
            by_row.entry(seen.first_row).or_insert((seen, Vec::new())).1.push(place);
        }
    }
    Vec::from_iter(by_row.into_iter().map(|(row, (seen, columns))| {
        let (cell, text) = (frame.cell(row, columns[0]), quoted(&seen.first));
        let below = more(seen.count, "cells below it");
        let beside = more(columns.len(), "columns in that row");
        let advice = match columns.len() < variables.len() {
            true => {
                let numbers = Vec::from_iter(columns.iter().map(|place| format!("#{}", place + 1)));
                format!(". If it is not a variable, add {} to exclude", numbers.join(","))
            }
            false => String::new(),
        };
        format!("{cell} has {text}, which is not a usable number{below}{beside}. Write a number there, or leave it empty{advice}")
    }))
}

fn more(count: usize, what: &str) -> String {
    if count > 1 {
        format!(", and so do other {what} ({} in all)", grouped(count))
    } else {
        String::new()
    }
}

/// `columns` are those with a gap between the first full row and the last.
pub(super) fn gaps(
    frame: &Frame,
    (row, column): (usize, usize),
    count: usize,
    columns: &[usize],
) -> String {
    let all = match count {
        1 => String::new(),
        _ => format!(
            ". In all, {} rows have a gap, in {}",
            grouped(count),
            frame.describe_all(columns)
        ),
    };
    format!("{} has no value{all}. To take each gap {TO_BREAK}", frame.cell(row, column))
}

pub(super) fn jumps(frame: &Frame, column: usize, timeline: &Timeline) -> Option<String> {
    let (&row, times) = (timeline.jumps.first()?, &frame.columns[column].values);
    let step = times.get(row) - times.get(row - 1);
    let [size, usual] = [step.abs(), timeline.pace].map(|step| step as f32);
    let way = if step < 0.0 { "earlier than" } else { "after" };
    let unit = if frame.columns[column].dates.count > 0 { " seconds" } else { "" };
    let all = match timeline.jumps.len() {
        1 => String::new(),
        count => format!(". In all, the time jumps {} times", grouped(count)),
    };
    Some(format!(
        "{} is {size}{unit} {way} the row before, where the usual step is {usual}{all}. To take each \
         jump {TO_BREAK}. If no time is lost there, set time-column to none",
        frame.cell(row, column)
    ))
}

/// What keeps the time column from putting the `rows` in order.
pub(super) fn order(
    frame: &Frame,
    casting: &Casting,
    timeline: &Timeline,
    rows: &Range<usize>,
) -> Option<String> {
    let place = casting.roles.time?;
    let (column, described) = (&frame.columns[place], frame.describe(place));
    let ignore = "If the rows are in order as they stand, set time-column to none";
    let texts = &column.texts;
    // One row for each moment and series, as in a database, repeats each time and cycles the names.
    let is_cycling = |&&(place, kind): &&(usize, Kind)| {
        let texts = &frame.columns[place].texts;
        kind == Kind::Text
            && texts.returns > 2
            && 2 * texts.returns > texts.like_first
            && 2 * texts.like_first > column.summary.changes()
    };
    let repeats = 2 * column.summary.changes() < column.summary.count;
    if column.is_text() || texts.count > 0 && rows.contains(&texts.first_row) {
        let (cell, text) = (frame.cell(texts.first_row, place), quoted(&texts.first));
        Some(format!("{cell} has {text}, which is not a time. {ignore}"))
    } else if timeline.is_shuffled {
        Some(format!("{described} goes back and forth in time. Sort the rows by it. {ignore}"))
    } else if timeline.is_newest_first
        && casting.kinds.contains(&(place, Kind::Clock(Clock::Counter)))
    {
        let number = place + 1;
        Some(format!(
            "{described} counts down. If the newest row is first, set time-column to #{number}. {ignore}"
        ))
    } else {
        let (names, _) = casting.kinds.iter().find(is_cycling).filter(|_| repeats)?;
        Some(format!(
            "{described} repeats each time for the several names in {}. Give each name a column of \
             its own, with one row for each moment. {ignore}",
            frame.describe(*names)
        ))
    }
}
