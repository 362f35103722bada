//! What each column is for: a variable, the time, the trial or the condition.

use super::{cell::Cell, rows::Row};
use crate::{Error, Result, settings::ReadingSettings, wording::quoted};

const MAX_VARIABLES: usize = 256;
const TIME_WORDS: [&str; 9] =
    ["time", "times", "t", "timestamp", "date", "datetime", "seconds", "sec", "ms"];
const TRIAL_NAMES: [&str; 4] = ["trial", "trialid", "trialnumber", "epoch"];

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

impl Roles {
    pub(super) fn all_variables(header: &[&str]) -> Result<Self> {
        let names = names(&Vec::from_iter(header.iter().map(|&name| name.into())));
        let variables = (0..names.len()).collect();
        let roles = Self { names, variables, time: None, trial: None, condition: None };
        roles.check_count().map(|()| roles)
    }

    /// From the settings, and for what they leave open, from the names and the first rows.
    pub(super) fn assign(
        header: &[String],
        first_rows: &[Row],
        settings: &ReadingSettings,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let names = names(header);
        let chosen = choose("columns", &settings.columns, &names)?;
        let mut free = Vec::from_iter((0..names.len()).filter(|place| !chosen.contains(place)));

        let label = |setting, given: &str, usual: &[&str], free: &mut Vec<usize>| {
            let is_usual = |place: &usize| usual.contains(&&*words(&names[*place]).concat());
            let column =
                one(setting, given, &names)?.unwrap_or(free.iter().copied().find(is_usual));
            free.retain(|&place| Some(place) != column);
            Ok::<_, Error>(column)
        };
        let trial = label("trial-column", &settings.trial_column, &TRIAL_NAMES, &mut free)?;
        let condition =
            label("condition-column", &settings.condition_column, &["condition"], &mut free)?;

        let clock = |&place: &usize| Some((place, Clock::of(place, &names[place], first_rows)?));
        let clocks = Vec::from_iter(free.iter().filter_map(clock));
        let usable = clocks.iter().filter(|(_, kind)| *kind != Clock::Unreadable);
        let found = usable.max_by_key(|(_, kind)| *kind).map(|(place, _)| *place);
        let time = one("time-column", &settings.time_column, &names)?.unwrap_or(found);
        free.retain(|&place| Some(place) != time && clocks.iter().all(|clock| clock.0 != place));

        let variables = if chosen.is_empty() { free } else { chosen };
        let roles = Self { names, variables, time, trial, condition };
        let mut labels = Vec::new();
        for (role, column) in [("time", time), ("trial", trial), ("condition", condition)] {
            let Some(column) = column.map(|place| (place, roles.describe(place))) else { continue };
            if roles.variables.contains(&column.0) {
                return Err(Error::Input(format!(
                    "{} cannot be a variable and the {role}",
                    column.1
                )));
            }
            labels.push(format!("the {role} in {}", column.1));
        }
        notes.extend((!labels.is_empty()).then(|| format!("Not measured: {}.", labels.join(", "))));
        for (place, kind) in clocks.into_iter().filter(|clock| Some(clock.0) != time) {
            let why = match kind {
                Clock::Unreadable => "its times are not numbers or ISO 8601, and were not checked",
                _ => "it only counts the rows",
            };
            notes.push(format!("Left out {}: {why}.", roles.describe(place)));
        }
        roles.check_count().map(|()| roles)
    }

    /// `column 3 ("Cz")`.
    pub(crate) fn describe(&self, column: usize) -> String {
        let (number, name) = ((column + 1).to_string(), &self.names[column]);
        if *name == number {
            format!("column {number}")
        } else {
            format!("column {number} ({})", quoted(name))
        }
    }

    fn check_count(&self) -> Result<()> {
        match self.variables.len() {
            1..=MAX_VARIABLES => Ok(()),
            count => Err(Error::Input(format!(
                "it needs from 1 to {MAX_VARIABLES} columns of numbers, and there are {count}. \
                 Each variable must be a column; the setting columns picks some"
            ))),
        }
    }
}

/// A column with no name gets its number.
pub(super) fn names(header: &[String]) -> Vec<String> {
    let name = |(place, name): (usize, &String)| match name.is_empty() {
        true => (place + 1).to_string(),
        false => name.replace(char::is_control, " "),
    };
    Vec::from_iter(header.iter().enumerate().map(name))
}

/// How a column tells the time, from the least use to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clock {
    Unreadable,
    Counter,
    Named,
}

impl Clock {
    fn of(place: usize, name: &str, rows: &[Row]) -> Option<Self> {
        let cells = || rows.iter().map(|row| &row.cells[place]).filter(|cell| **cell != Cell::Gap);
        let is_named = words(name).first().is_some_and(|word| TIME_WORDS.contains(&&**word));
        // One stray word must not pass a variable off as dates.
        let is_text = 2 * cells().filter(|cell| cell.number().is_none()).count() > cells().count();
        let steps = steps(rows, place);
        let Some(usual) = usual_step(&steps) else {
            return (is_text && (is_named || cells().next()?.time().is_some()))
                .then_some(Self::Unreadable);
        };
        let share = |is: &dyn Fn(f64) -> bool| {
            steps.iter().filter(|&&step| is(step / usual)).count() as f64 / steps.len() as f64
        };
        if is_named || is_text {
            // A variable may be named T too.
            return (is_text
                || share(&|step| step >= 0.0) > 0.8 && share(&|step| step > 0.0) > 0.3)
                .then_some(Self::Named);
        }
        // Times are often rounded, but only the first column gets the benefit of that doubt.
        let tolerance = if place == 0 { 0.4 } else { 1e-6 };
        let is_even = steps.len() >= 8 && share(&|step| (step - 1.0).abs() < tolerance) > 0.9;
        is_even.then_some(Self::Counter)
    }
}

/// From each row's time to the next one's.
pub(super) fn steps(rows: &[Row], column: usize) -> Vec<f64> {
    let times = Vec::from_iter(rows.iter().filter_map(|row| row.cells[column].time()));
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The median of those that are not 0.
pub(super) fn usual_step(steps: &[f64]) -> Option<f64> {
    let steps = Vec::from_iter(steps.iter().copied().filter(|&step| step != 0.0));
    crate::math::statistics::argsort(&steps).get(steps.len() / 2).map(|&middle| steps[middle])
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The columns that a list such as `Fz,Cz,5-8` names. A name goes before a number.
pub(crate) fn choose(setting: &str, list: &str, names: &[String]) -> Result<Vec<usize>> {
    let mut chosen = Vec::<usize>::new();
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let ends = item.split_once('-').filter(|_| !names.iter().any(|name| name == item));
        let ends =
            ends.and_then(|(a, b)| find(setting, a, names).ok().zip(find(setting, b, names).ok()));
        let (first, last) = match ends.filter(|(first, last)| first <= last) {
            Some(ends) => ends,
            None => find(setting, item, names).map(|place| (place, place))?,
        };
        if let Some(&twice) = chosen.iter().find(|place| (first..=last).contains(*place)) {
            return Err(Error::Input(format!("{setting} names {} twice", quoted(&names[twice]))));
        }
        chosen.extend(first..=last);
    }
    Ok(chosen)
}

/// What a setting says of one column: nothing, that there is none, or which it is.
fn one(setting: &str, given: &str, names: &[String]) -> Result<Option<Option<usize>>> {
    Ok(match given.trim() {
        "" => None,
        "none" => Some(None),
        name => Some(Some(find(setting, name, names)?)),
    })
}

/// `#3` is the third column even where another is named 3.
fn find(setting: &str, item: &str, names: &[String]) -> Result<usize> {
    let item = item.trim();
    let matching =
        |is: &dyn Fn(&str) -> bool| Vec::from_iter((0..names.len()).filter(|&p| is(&names[p])));
    let mut found = matching(&|name| name == item);
    if found.is_empty() {
        found = matching(&|name| name.to_lowercase() == item.to_lowercase());
    }
    let numbered =
        item.trim_start_matches('#').parse().ok().filter(|n| (1..=names.len()).contains(n));
    let fault = match (&found[..], numbered) {
        (&[place], _) => return Ok(place),
        ([], Some(number)) => return Ok(number - 1),
        ([], None) => {
            let shown = Vec::from_iter(names.iter().take(12).map(|name| quoted(name)));
            let more = if names.len() > shown.len() { ", …" } else { "" };
            format!("is not among the {} columns: {}{more}", names.len(), shown.join(", "))
        }
        _ => "is the name of several columns: give its number".into(),
    };
    Err(Error::Input(format!("in {setting}, {} {fault}", quoted(item))))
}
