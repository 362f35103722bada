//! What each column holds. Its cells decide, and its name only where they leave it open.

use super::{
    cell::Cell,
    column::{Column, Summary},
    frame::Frame,
    steps::Steps,
};

const TIME_WORDS: &str = "time times t timestamp date datetime seconds sec ms";
/// These, and a name that only ends as a time's, count where clocks are detected.
const MORE_TIME_WORDS: &str = "timestamps elapsed year";
const MARKER_WORDS: &str = "marker markers event events trigger trig stim sti stimulus status label \
    labels class subject participant session run block id year quarter month week weekday day hour \
    minute second";
/// A marker has no more codes than a minute has seconds, unless it holds them.
const MAX_CODES: f64 = 60.0;
/// A signal changes in over this share of its rows, if it is not one of spikes or few states.
const LIVELY: f64 = 0.6;
/// A column that changes in no more than this share of its rows holds its values.
const HELD: f64 = 0.26;
/// Fewer steps than this may be even by chance.
const MIN_STEPS: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Signal,
    /// The format did not read it.
    Unread,
    Empty,
    MostlyEmpty,
    Text,
    Constant,
    Held,
    Marker,
    /// It counts up and starts again, as the quarters of years do.
    Cycle,
    Clock(Clock),
}

/// How a column tells the time, from the least use to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clock {
    /// It rises by uneven steps that keep a pace.
    Steady,
    /// It rises by even steps.
    Counter,
    /// It holds dates, or rises and is named as times are.
    Times,
}

impl Kind {
    /// Why a column of this kind is not a variable.
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Signal => "it changes as a signal does",
            Self::Unread => "it was not read",
            Self::Empty => "it is empty",
            Self::MostlyEmpty => "it is empty in most rows",
            Self::Text => "it holds text, and not numbers or times",
            Self::Constant => "it is constant",
            Self::Held => "it holds each value for many rows, as a marker or a slower sensor does",
            Self::Marker => {
                "it holds whole numbers, under a name that markers or parts of dates have"
            }
            Self::Cycle => "it counts up and starts again",
            Self::Clock(Clock::Steady) => "it only rises, at a steady pace",
            Self::Clock(Clock::Counter) => "it only counts the rows",
            Self::Clock(Clock::Times) => "it tells the time",
        }
    }
}

/// The kinds of some columns. No step leads to a row in `breaks`. Unless it `detects` them, markers,
/// held values and uneven counters are signals.
pub(super) fn of(frame: &Frame, columns: &[usize], breaks: &[usize], detects: bool) -> Vec<Kind> {
    let fullest = frame.columns.iter().map(Column::numbers).max().unwrap_or(0);
    let alone = |&place: &usize| {
        let (column, name) = (&frame.columns[place], &frame.names[place]);
        let (summary, texts) = (&column.summary, column.texts.count);
        if column.unread.is_some() {
            Kind::Unread
        } else if column.is_text() {
            if is_quantity(column) { Kind::Signal } else { Kind::Text }
        } else if summary.count == 0 {
            Kind::Empty
        } else if summary.changes() == 0 && texts == 0 {
            Kind::Constant
        } else if detects && 2 * summary.count < fullest && column.values.len() == column.rows {
            Kind::MostlyEmpty
        } else if column.dates.count > column.numbers() {
            Kind::Clock(Clock::Times)
        } else if let Some(kind) = counting(column, place, name, breaks, detects) {
            kind
        } else if detects && is_marker(summary, name) {
            Kind::Marker
        } else {
            Kind::Signal
        }
    };
    let mut kinds = Vec::from_iter(columns.iter().map(alone));
    // Markers mark something.
    if !kinds.contains(&Kind::Signal) {
        kinds
            .iter_mut()
            .filter(|kind| **kind == Kind::Marker)
            .for_each(|kind| *kind = Kind::Signal);
    }
    if detects {
        let signals = kinds.iter_mut().zip(columns).filter(|(kind, _)| **kind == Kind::Signal);
        mark_held(signals.map(|(kind, &place)| (kind, &frame.columns[place].summary)).collect());
    }
    kinds
}

/// A column is held only beside lively ones. Where most columns are whole numbers that seldom
/// change, as spike counts are, those are the signals.
fn mark_held(signals: Vec<(&mut Kind, &Summary)>) {
    let count = |test: fn(&Summary) -> bool| signals.iter().filter(|signal| test(signal.1)).count();
    let lively = count(|summary| activity(summary) > LIVELY);
    let are_spikes = count(|summary| is_held(summary) && !summary.has_fractions) > 2 * lively;
    for (kind, summary) in signals {
        if lively > 0 && is_held(summary) && (summary.has_fractions || !are_spikes) {
            *kind = Kind::Held;
        }
    }
}

fn is_held(summary: &Summary) -> bool {
    summary.count > 0 && activity(summary) <= HELD
}

/// The share of the rows in which it changes.
fn activity(summary: &Summary) -> f64 {
    summary.changes() as f64 / summary.count.max(1) as f64
}

fn is_marker(summary: &Summary, name: &str) -> bool {
    let is_named = match activity(summary) > LIVELY {
        // "Subject 1" and "Events a day" may well be signals.
        true => summary.max - summary.min <= MAX_CODES && is_among(name, MARKER_WORDS),
        false => end_words(&name.replace(char::is_numeric, " "))
            .iter()
            .any(|word| is_among(word, MARKER_WORDS)),
    };
    is_named && !summary.has_fractions
}

/// Numbers with a unit, or with the other decimal mark, are a signal that cannot be read. Labels
/// such as "10 Hz" come in runs or come back often.
fn is_quantity(column: &Column) -> bool {
    let texts = &column.texts;
    let digits = texts.first.trim_start_matches(['$', '€', '£', '¥', '<', '>', ' ']);
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    let is_varied = 20 * texts.like_first < texts.count.max(21) && 2 * texts.count > column.rows;
    is_varied && Cell::parse_either(digits).number().is_some()
}

/// What kind of clock or counter a column of numbers is, if any.
fn counting(
    column: &Column,
    place: usize,
    name: &str,
    breaks: &[usize],
    detects: bool,
) -> Option<Kind> {
    let steps =
        (!column.summary.wanders()).then(|| Steps::of(&column.values, breaks, !detects))??;
    // Times are often rounded, but only the first column gets the benefit of that doubt.
    let tolerance = if place == 0 { 0.4 } else { 1e-6 };
    let even = steps.share(|step| (step - 1.0).abs() < tolerance);
    let is_long = steps.count() >= MIN_STEPS;
    let is_steady = detects && steps.pace() > 0.0 && steps.steadiness(0.05) > 0.7;

    // A signal may be named T too, and may even fall all the time.
    let is_rising = steps.share(|step| step >= 0.0) > 0.8 && steps.share(|step| step > 0.0) > 0.3;
    let is_timelike =
        is_rising && (!steps.is_falling || even > 0.7) || is_steady && steps.forward() > 0.8;
    let restart = steps.all().fold(0.0, f64::min) / steps.usual;
    let cycling = steps.share(|step| step == 0.0 || step == 1.0 || step == restart);
    let [first, last] = end_words(name);
    let is_any = |word| is_among(word, TIME_WORDS) || is_among(word, MORE_TIME_WORDS);
    if is_timelike && (is_among(&first, TIME_WORDS) || detects && (is_any(&first) || is_any(&last)))
    {
        Some(Kind::Clock(Clock::Times))
    } else if is_long && even > 0.9 {
        Some(Kind::Clock(Clock::Counter))
    } else if is_long && is_steady && steps.forward() > 0.98 && column.summary.changes() > 20 {
        Some(Kind::Clock(Clock::Steady))
    } else {
        (detects && is_long && restart <= -2.0 && cycling > 0.99).then_some(Kind::Cycle)
    }
}

/// The first word of a name, and the last.
fn end_words(name: &str) -> [String; 2] {
    let words = || name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    [words().next(), words().next_back()].map(|word| word.unwrap_or("").into())
}

fn is_among(word: &str, known: &str) -> bool {
    known.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
