//! Where numbers go along an axis.

use super::lettering::Lines;
use crate::study::{Dimension, plot::extent, ticks};

/// The least room between two labels.
const SPACING: f64 = 7.0;

/// A label, and where along the axis it goes.
pub(super) type Tick = (f64, Lines);

/// The axis of what was measured. It is linear, and begins and ends on a tick.
pub(super) struct Scale {
    pub values: Vec<f64>,
    /// Where its first and its last tick are drawn.
    pub ends: [f64; 2],
}

impl Scale {
    pub(super) fn new(range: [f64; 2], steps: usize, ends: [f64; 2]) -> Self {
        Self { values: ticks::round(range, steps), ends }
    }

    /// From 0 at its first tick to 1 at its last.
    pub(super) fn share(&self, value: f64) -> f64 {
        let (first, last) = (self.values[0], self.values[self.values.len() - 1]);
        (value - first) / (last - first)
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        (-1e-6..=1.0 + 1e-6).contains(&self.share(value))
    }

    /// What is beyond an end is put there.
    pub(super) fn place(&self, value: f64) -> f64 {
        between(self.ends, self.share(value).clamp(0.0, 1.0))
    }

    pub(super) fn ticks(&self) -> Vec<Tick> {
        labelled(self.values.iter().map(|&value| self.place(value)), &ticks::aligned(&self.values))
    }
}

/// The axis of a numeric setting.
pub(super) struct SettingScale {
    /// Of each level.
    pub places: Vec<f64>,
    pub ticks: Vec<Tick>,
    /// Between a 0 and the logarithmic part.
    pub break_at: Option<f64>,
}

impl SettingScale {
    /// The ticks are the grid's own values if those fit, and else round numbers.
    pub(super) fn new(setting: &Dimension, is_log: bool, ends: [f64; 2]) -> Self {
        let numbers = &setting.numbers[..];
        let has_zero = is_log && numbers.first() == Some(&0.0);
        let rest = &numbers[usize::from(has_zero)..];
        let [least, greatest] = extent(rest.iter().copied()).unwrap_or_default();
        let start =
            between(ends, if has_zero { (1.0 / rest.len() as f64).clamp(0.15, 0.25) } else { 0.0 });
        let place = |value: f64| match is_log {
            _ if has_zero && value == 0.0 => ends[0],
            _ if least == greatest => ends[1],
            true => between([start, ends[1]], (value / least).ln() / (greatest / least).ln()),
            false => between(ends, (value - least) / (greatest - least)),
        };
        let places = Vec::from_iter(numbers.iter().map(|&value| place(value)));

        let mut ticks = labelled(places.iter().copied(), &setting.levels);
        if !fit(&ticks) {
            let mut round = match is_log {
                true => Vec::from_iter(
                    (-30..=30).map(|power| format!("1e{power}").parse().expect("a number")),
                ),
                false => ticks::round([least, greatest], 7),
            };
            round.retain(|value| (least..=greatest).contains(value));
            if round.len() >= 3 {
                round.splice(..0, has_zero.then_some(0.0));
                ticks = labelled(round.iter().map(|&value| place(value)), &ticks::exact(&round));
            }
        }
        let break_at = has_zero.then_some(f64::midpoint(ends[0], start));
        Self { places, ticks: thinned(ticks, Lines::width), break_at }
    }
}

pub(super) fn labelled(places: impl Iterator<Item = f64>, labels: &[String]) -> Vec<Tick> {
    places.zip(labels.iter().map(|label| Lines::small(label))).collect()
}

/// Whether labels that stand side by side leave each other room.
pub(super) fn fit(ticks: &[Tick]) -> bool {
    ticks.is_sorted_by(|a, b| are_apart(a, b, Lines::width))
}

/// Without each label that the one before it would touch. `length` is along the axis.
pub(super) fn thinned(mut ticks: Vec<Tick>, length: fn(&Lines) -> f64) -> Vec<Tick> {
    ticks.dedup_by(|next, kept| !are_apart(kept, next, length));
    ticks
}

fn are_apart(a: &Tick, b: &Tick, length: fn(&Lines) -> f64) -> bool {
    (b.0 - a.0).abs() >= f64::midpoint(length(&a.1), length(&b.1)) + SPACING
}

fn between([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
