//! The columns that the settings name.

use crate::{Error, Result, settings::ReadingSettings, wording::quoted};

pub(super) const TRIAL_NAMES: [&str; 4] = ["trial", "trialid", "trialnumber", "epoch"];
pub(super) const CONDITION_NAMES: [&str; 1] = ["condition"];

/// Columns by their places, from 0.
#[derive(Default)]
pub(super) struct Selection {
    /// In the order named. If there are none, the signals are to be found.
    pub chosen: Vec<usize>,
    pub excluded: Vec<usize>,
    pub time: Given,
    pub trial: Given,
    pub condition: Given,
}

/// What a setting says of one column: nothing, that there is none, or which it is.
pub(super) type Given = Option<Option<usize>>;

impl Selection {
    pub(super) fn new(settings: &ReadingSettings, names: &[String]) -> Result<Self> {
        let mut chosen = choose("columns", &settings.columns, names)?;
        let excluded = choose("exclude", &settings.exclude, names)?;
        if !chosen.is_empty() && chosen.iter().all(|place| excluded.contains(place)) {
            return Err(Error::Input("exclude leaves out all that columns names".into()));
        }
        chosen.retain(|place| !excluded.contains(place));
        Ok(Self {
            chosen,
            excluded,
            time: one("time-column", &settings.time_column, names)?,
            trial: one("trial-column", &settings.trial_column, names)?,
            condition: one("condition-column", &settings.condition_column, names)?,
        })
    }

    /// Whether the settings leave a column no use but as a clock that is found.
    pub(super) fn passes_over(&self, place: usize) -> bool {
        let is_unchosen = !self.chosen.is_empty() && !self.chosen.contains(&place);
        let has_role = [self.time, self.trial, self.condition].contains(&Some(Some(place)));
        !has_role && (is_unchosen || self.excluded.contains(&place))
    }
}

/// Whether a column may come to be the trial or the condition. It needs no other column's name.
pub(super) fn may_hold_labels(settings: &ReadingSettings, place: usize, name: &str) -> bool {
    let is_given = |given: &&String| {
        let given = given.trim();
        given.to_lowercase() == name.to_lowercase() || number(given) == Some(place + 1)
    };
    [&settings.trial_column, &settings.condition_column].iter().any(is_given)
        || is_called(name, &TRIAL_NAMES)
        || is_called(name, &CONDITION_NAMES)
}

/// Where a name stands among some: as it is written if it can, and otherwise in any case.
pub(crate) fn place_of<'a>(
    mut names: impl Iterator<Item = &'a String> + Clone,
    name: &str,
) -> Option<usize> {
    let exact = names.clone().position(|own| own == name);
    exact.or_else(|| names.position(|own| own.to_lowercase() == name.to_lowercase()))
}

/// But for case, spaces and punctuation.
pub(super) fn is_called(name: &str, usual: &[&str]) -> bool {
    usual.contains(&&*name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase())
}

/// A column with no name gets its number.
pub(super) fn name(place: usize, given: &str) -> String {
    match given.is_empty() {
        true => (place + 1).to_string(),
        false => given.replace(char::is_control, " "),
    }
}

/// `column 3 ("Cz")`.
pub(super) fn describe(place: usize, name: &str) -> String {
    match (place + 1).to_string() {
        number if number == name => format!("column {number}"),
        number => format!("column {number} ({})", quoted(name)),
    }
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

fn one(setting: &str, given: &str, names: &[String]) -> Result<Given> {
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
    let numbered = number(item).filter(|n| (1..=names.len()).contains(n));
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

fn number(item: &str) -> Option<usize> {
    item.trim_start_matches('#').parse().ok()
}
