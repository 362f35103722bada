//! A figure: a number, a bound on one or the reason for none, with its unit and its caveats.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Measured, Undefined, wording::grouped};

/// One measured quantity, with all that a reader needs to take it rightly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Figure {
    /// What it is, in a few words.
    pub label: String,
    /// What was found.
    pub value: Value,
    /// What its numbers count.
    pub unit: Unit,
    /// The ends of its 95 % interval, if it has one.
    pub interval: Option<[Value; 2]>,
    /// What to know before trusting it.
    pub caveats: Vec<Note>,
    /// Whether it is one of its experiment's main figures, which a sweep plots unasked.
    pub is_headline: bool,
}

/// What a measurement found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Value {
    /// A number.
    Number {
        /// It is always finite.
        number: f64,
    },
    /// Only a bound is known.
    Censored(Censored),
    /// There is nothing to measure, or no way to measure it.
    Undefined(Undefined),
}

/// A value that lies beyond what the measurement could see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Censored {
    /// What is known of it.
    pub bound: Bound,
    /// What stands in the number's place, such as "not recovered".
    pub words: String,
    /// The cause, where the words do not give it.
    pub reason: Option<String>,
}

/// Where a censored value lies.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Bound {
    /// Under this number.
    Under(f64),
    /// At this number or above it.
    AtLeast(f64),
    /// It is a wait that never ended, and ranks after every number.
    Never,
}

/// What a figure's numbers count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// Information.
    Bits,
    /// Surprise at a text.
    BitsPerCharacter,
    /// A length of text.
    Characters,
    /// An agent's episodes.
    Episodes,
    /// An agent's moves, or an optimizer's updates.
    Steps,
    /// A share of a whole, from 0 to 1. People are shown it as a percentage.
    Share,
    /// Hundredths of a whole.
    Percent,
    /// How fast a small difference grows: the natural logarithm of its growth in one step.
    NatsPerStep,
    /// Times in which a chaotic system's small differences grow e-fold.
    LyapunovTimes,
    /// A number of things, or the mean of several such numbers.
    Count,
    /// A size beside another, or any other plain number that may be very small.
    Ratio,
    /// A plain number, such as a correlation.
    None,
}

/// Something that a reader should know before trusting a figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Note {
    /// What it is about, in a word.
    pub topic: String,
    /// One sentence or more.
    pub text: String,
}

impl Figure {
    /// With no interval and no caveat.
    pub fn new(label: impl Into<String>, unit: Unit, value: impl Into<Value>) -> Self {
        let (label, value) = (label.into(), value.into());
        Self { label, value, unit, interval: None, caveats: Vec::new(), is_headline: false }
    }

    /// The same figure as one of its experiment's main ones.
    pub fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// The same figure with these caveats too.
    pub fn with_caveats(mut self, caveats: impl IntoIterator<Item = Note>) -> Self {
        self.caveats.extend(caveats);
        self
    }

    /// The same figure with this interval, if there is one.
    pub fn with_interval(self, ends: Option<[f64; 2]>) -> Self {
        Self { interval: ends.map(|ends| ends.map(Value::from)), ..self }
    }

    /// Its label, with its unit if it has one.
    pub fn title(&self) -> String {
        match self.unit {
            Unit::None | Unit::Ratio | Unit::Count => self.label.clone(),
            Unit::Share => format!("{}, as a share", self.label),
            unit => format!("{}, in{}", self.label, unit.suffix()),
        }
    }

    /// Each end of its interval as a figure of its own. `why_none` serves if it has no interval.
    pub(crate) fn ends(&self, why_none: Option<&Undefined>) -> [Self; 2] {
        let none = || {
            Value::Undefined(
                why_none.cloned().unwrap_or(Undefined::new("the figure has no interval")),
            )
        };
        let [low, high] = self.interval.clone().unwrap_or_else(|| [none(), none()]);
        [("lower", low), ("upper", high)]
            .map(|(end, value)| Self::new(format!("{}, {end} end", self.label), self.unit, value))
    }

    /// Its number, unless it is censored or undefined.
    pub fn number(&self) -> Option<f64> {
        self.value.number()
    }
}

/// The number with its unit and interval, or the words and the reason.
impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(number) = self.number() else { return self.value.fmt(out) };
        write!(out, "{}{}", self.unit.digits(number), self.unit.suffix())?;
        let Some(ends) = &self.interval else { return Ok(()) };
        let [low, high] = ends.each_ref().map(|end| match end.number() {
            Some(number) => self.unit.digits(number),
            None => end.words().unwrap_or_default().into(),
        });
        write!(out, " [{low} to {high}]")
    }
}

impl Value {
    /// The number, unless it is censored or undefined.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number { number } = *self { Some(number) } else { None }
    }

    /// What stands in the number's place, if there is no number.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Number { .. } => None,
            Self::Censored(Censored { words, .. }) | Self::Undefined(Undefined { words, .. }) => {
                Some(words)
            }
        }
    }

    /// The least and the greatest that it could be, unless it is undefined.
    pub fn range(&self) -> Option<[f64; 2]> {
        match *self {
            Self::Number { number } => Some([number; 2]),
            Self::Censored(Censored { bound, .. }) => Some(match bound {
                Bound::Under(high) => [f64::NEG_INFINITY, high],
                Bound::AtLeast(low) => [low, f64::INFINITY],
                Bound::Never => [f64::INFINITY; 2],
            }),
            Self::Undefined(_) => None,
        }
    }

    /// What becomes of a NaN or an infinity. No experiment should ever give it.
    pub fn not_finite() -> Self {
        Self::Undefined(Undefined::new("the arithmetic gave no finite number"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { number } => number.fmt(out),
            Self::Censored(Censored { words, reason: None, .. }) => words.fmt(out),
            Self::Censored(Censored { words, reason: Some(reason), .. }) => {
                write!(out, "{words}: {reason}")
            }
            Self::Undefined(undefined) => undefined.fmt(out),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number { number } } else { Self::not_finite() }
    }
}

impl<T: Into<Self>> From<Measured<T>> for Value {
    fn from(measured: Measured<T>) -> Self {
        measured.map_or_else(Self::Undefined, Into::into)
    }
}

impl Unit {
    fn suffix(self) -> &'static str {
        match self {
            Self::Bits => " bits",
            Self::BitsPerCharacter => " bits per character",
            Self::Characters => " characters",
            Self::Episodes => " episodes",
            Self::Steps => " steps",
            Self::Share | Self::Percent => " %",
            Self::NatsPerStep => " nats a step",
            Self::LyapunovTimes => " Lyapunov times",
            Self::None | Self::Ratio | Self::Count => "",
        }
    }

    fn digits(self, number: f64) -> String {
        match self {
            Self::Bits | Self::Count if number >= 1e9 => format!("{number:.4e}"),
            Self::Count if number.fract() == 0.0 => grouped(number as usize),
            Self::Ratio if number != 0.0 && number.abs() < 0.01 => format!("{number:.2e}"),
            Self::Bits | Self::BitsPerCharacter | Self::None | Self::Ratio => {
                format!("{number:.4}")
            }
            Self::NatsPerStep => format!("{number:.3}"),
            Self::Characters | Self::Count | Self::Percent | Self::LyapunovTimes => {
                format!("{number:.2}")
            }
            Self::Episodes | Self::Steps => number.to_string(),
            Self::Share => format!("{:.2}", 100.0 * number),
        }
    }
}

impl Note {
    /// The topic of the note that says where a run was computed, and why there.
    pub const BACKEND: &str = "backend";

    /// A note on a topic.
    pub fn new(topic: &str, text: impl Into<String>) -> Self {
        Self { topic: topic.into(), text: text.into() }
    }
}
