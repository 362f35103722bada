//! What each column is for: a variable, the time, the trial or the condition.

use super::{
    column::Column,
    frame::Frame,
    kinds::{self, Clock, Kind},
    labels,
    selection::{self, CONDITION_NAMES, Given, Selection, TRIAL_NAMES, is_called},
};
use crate::{
    Error, Result,
    settings::{Gaps, ReadingSettings, Switch},
};

const MAX_VARIABLES: usize = 1024;

/// Columns by their places, from 0.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Roles {
    /// Of every column. One with no name has its number.
    pub names: Vec<String>,
    pub variables: Vec<usize>,
    pub time: Option<usize>,
    pub trial: Option<usize>,
    pub condition: Option<usize>,
}

/// The roles, and what they were chosen by.
pub(super) struct Casting {
    pub roles: Roles,
    pub selection: Selection,
    /// The kind of each column that the settings left open, in order.
    pub kinds: Vec<(usize, Kind)>,
    /// The rows that begin a trial or a condition, or that the file sets apart. In order.
    pub breaks: Vec<usize>,
}

impl Roles {
    pub(super) fn all_variables(header: &[&str]) -> Result<Self> {
        let names = header.iter().enumerate().map(|(place, name)| selection::name(place, name));
        let (names, variables) = (names.collect(), (0..header.len()).collect());
        let roles = Self { names, variables, time: None, trial: None, condition: None };
        roles.count_fault().map_or(Ok(roles), |fault| Err(Error::Input(fault)))
    }

    /// `column 3 ("Cz")`.
    pub(crate) fn describe(&self, column: usize) -> String {
        selection::describe(column, &self.names[column])
    }

    pub(super) fn count_fault(&self) -> Option<String> {
        let count = self.variables.len();
        (!(1..=MAX_VARIABLES).contains(&count)).then(|| {
            format!(
                "it needs from 1 to {MAX_VARIABLES} variables, and there are {count}. The setting \
                 columns picks some, and layout says whether they are the columns or the rows"
            )
        })
    }

    /// The time, trial and condition that it has, each with its column.
    pub(super) fn others(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let all = [("time", self.time), ("trial", self.trial), ("condition", self.condition)];
        all.into_iter().filter_map(|(role, column)| Some((role, column?)))
    }
}

impl Casting {
    /// From the settings, and for what they leave open, from what the columns hold.
    pub(super) fn new(frame: &Frame, settings: &ReadingSettings) -> Result<Self> {
        let selection = Selection::new(settings, &frame.names)?;
        let given = [selection.time, selection.trial, selection.condition].map(Option::flatten);
        let mut is_open = vec![true; frame.names.len()];
        let named =
            selection.chosen.iter().chain(&selection.excluded).chain(given.iter().flatten());
        named.for_each(|&place| is_open[place] = false);
        let mut open = Vec::from_iter((0..is_open.len()).filter(|&place| is_open[place]));

        let mut label =
            |given: Given, usual: &[&str], own: Option<usize>, fits: fn(&Column) -> bool| {
                let is_usual =
                    |place: &usize| own == Some(*place) || is_called(&frame.names[*place], usual);
                let found = || {
                    open.iter().copied().filter(is_usual).find(|&place| fits(&frame.columns[place]))
                };
                let column = given.unwrap_or_else(found);
                open.retain(|&place| Some(place) != column);
                column
            };
        let trial = label(selection.trial, &TRIAL_NAMES, None, labels::could_be_trials);
        let condition = label(
            selection.condition,
            &CONDITION_NAMES,
            frame.condition,
            labels::could_be_conditions,
        );
        let mut breaks = frame.breaks.clone();
        for column in [trial, condition].into_iter().flatten() {
            breaks.extend(frame.columns[column].runs().iter().map(|run| run.first_row));
        }
        breaks.sort_unstable();
        breaks.dedup();

        let kinds = kinds::of(frame, &open, &breaks, settings.detect == Switch::On);
        let kinds = Vec::from_iter(open.into_iter().zip(kinds));
        let time = selection
            .time
            .unwrap_or_else(|| best_clock(frame, &kinds, breaks.len(), settings.gaps));
        let signals =
            kinds.iter().filter(|(_, kind)| *kind == Kind::Signal).map(|(place, _)| *place);
        let variables =
            if selection.chosen.is_empty() { signals.collect() } else { selection.chosen.clone() };
        let roles = Roles { names: frame.names.clone(), variables, time, trial, condition };
        if let Some((role, column)) =
            roles.others().find(|(_, column)| roles.variables.contains(column))
        {
            let column = roles.describe(column);
            return Err(Error::Input(format!("{column} cannot be a variable and the {role}")));
        }
        let mut used =
            roles.variables.iter().copied().chain(roles.others().map(|(_, column)| column));
        if let Some((column, why)) =
            used.find_map(|place| Some((place, frame.columns[place].unread.as_ref()?)))
        {
            let column = roles.describe(column);
            return Err(Error::Input(format!(
                "{column} cannot be used: {why}. Name only columns of one rate"
            )));
        }
        drop(used);
        Ok(Self { roles, selection, kinds, breaks })
    }

    /// Why a column that has no role was left out, unless the settings say so.
    pub(super) fn reason<'a>(&self, frame: &'a Frame, column: usize) -> Option<&'a str> {
        let found = self.kinds.binary_search_by_key(&column, |(place, _)| *place).ok()?;
        let is_left_out = self.selection.chosen.is_empty() && self.roles.time != Some(column);
        let kind = Some(self.kinds[found].1).filter(|&kind| is_left_out && kind != Kind::Signal)?;
        Some(frame.columns[column].unread.as_deref().unwrap_or(kind.reason()))
    }

    /// Names every column that is not a variable, unless the settings left it out.
    pub(super) fn notes(&self, frame: &Frame) -> Vec<String> {
        let others = self
            .roles
            .others()
            .filter(|&(_, column)| !(frame.is_condition_added && frame.condition == Some(column)))
            .map(|(role, column)| format!("the {role} in {}", frame.describe(column)));
        let others = Vec::from_iter(others).join(", ");
        let mut notes =
            Vec::from_iter((!others.is_empty()).then(|| format!("Not measured: {others}.")));

        let mut by_reason = indexmap::IndexMap::<&str, (Kind, Vec<usize>)>::new();
        for &(column, kind) in &self.kinds {
            // A margin of empty cells is no column to its owner.
            let is_margin = kind == Kind::Empty && frame.names[column] == (column + 1).to_string();
            if let Some(reason) = self.reason(frame, column).filter(|_| !is_margin) {
                by_reason.entry(reason).or_insert((kind, Vec::new())).1.push(column);
            }
        }
        notes.extend(by_reason.into_iter().map(|(reason, (kind, columns))| {
            let advice = match kind {
                Kind::Text => " If it marks trials or conditions, name it in trial-column or condition-column.",
                Kind::Held | Kind::Marker => " If it marks trials or conditions, name it in trial-column or condition-column. If it is a signal, name it in columns.",
                Kind::MostlyEmpty | Kind::Clock(Clock::Steady) => " If it is a signal, name it in columns.",
                _ => "",
            };
            let each = if columns.len() > 1 { ", each because" } else { ":" };
            format!("Left out {}{each} {reason}.{advice}", frame.describe_all(&columns))
        }));
        notes
    }
}

/// Of the clocks of the best kind, the one that changes most often.
fn best_clock(frame: &Frame, kinds: &[(usize, Kind)], breaks: usize, gaps: Gaps) -> Option<usize> {
    let clocks = kinds.iter().filter_map(|&(place, kind)| {
        let (Kind::Clock(clock), summary) = (kind, &frame.columns[place].summary) else {
            return None;
        };
        let is_usable = match clock {
            Clock::Times => true,
            _ if frame.step.is_some() => false,
            // Devices count their samples in a byte or two, so to start again is no jump.
            Clock::Counter => summary.rises.min(summary.falls) <= breaks || gaps == Gaps::Break,
            // A running total is steady too, but seldom comes first or counts from 1970.
            Clock::Steady => summary.rises > summary.falls && (place == 0 || summary.min > 1e9),
        };
        is_usable.then_some((clock, !summary.wanders(), summary.changes(), place))
    });
    clocks.max().map(|(.., place)| place)
}
