//! What a row of a settings table holds.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Choice, text_of};

/// A struct whose fields are described by rows.
pub trait Table {
    /// A row for each field.
    fn table() -> &'static [Setting];

    /// Every setting by name, in the table's order.
    fn values(&self) -> Map<String, Value>;

    /// Sets the field with this identifier to a value that its row has parsed.
    #[doc(hidden)]
    fn assign(&mut self, field: &str, value: &Value);
}

/// One row of a settings table.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Setting {
    /// The flag's name, and the key in links and files.
    pub name: String,
    /// What its control is called.
    pub label: &'static str,
    /// What it means, in a sentence or two.
    pub help: &'static str,
    /// The default, as a flag would spell it.
    pub default: String,
    /// What it allows.
    pub kind: Kind,
    /// Where the page puts it.
    pub placement: Placement,
    /// The values a slider steps through. Without any, a number gets a plain field.
    pub stops: Vec<f64>,
    /// If it names an input to read, the setting that holds that input's hash.
    pub pinned_by: Option<&'static str>,
    /// A setting that leaves this one unused, unless it has its default.
    pub overruled_by: Option<&'static str>,
}

/// The values that a setting allows.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Kind {
    /// A whole number.
    Whole {
        /// The least allowed.
        min: u32,
        /// The greatest allowed.
        max: u32,
    },
    /// Any number.
    Real {
        /// The least allowed.
        min: f64,
        /// The greatest allowed.
        max: f64,
    },
    /// One option.
    OneOf {
        /// What there is to choose from.
        options: Vec<Choice>,
        /// Whether several may be joined by commas. The value is still one text.
        joins: bool,
    },
    /// One option or more.
    SomeOf {
        /// What there is to choose from.
        options: Vec<Choice>,
    },
    /// Any text.
    Text,
}

/// Where the page puts a setting's control.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// Always in sight.
    Main,
    /// Under "More settings".
    More,
    /// The view has a control of its own for it, or none.
    Custom,
}

impl Setting {
    fn new(label: &'static str, kind: Kind) -> Self {
        let (name, default, pinned_by, overruled_by) = Default::default();
        let (placement, stops) = (Placement::More, Vec::new());
        Self { name, label, help: "", default, kind, placement, stops, pinned_by, overruled_by }
    }

    pub(crate) fn whole(label: &'static str, range: RangeInclusive<u32>) -> Self {
        Self::new(label, Kind::Whole { min: *range.start(), max: *range.end() })
    }

    pub(crate) fn real(label: &'static str, range: RangeInclusive<f64>) -> Self {
        Self::new(label, Kind::Real { min: *range.start(), max: *range.end() })
    }

    pub(crate) fn one_of(label: &'static str) -> Self {
        Self::new(label, Kind::OneOf { options: Vec::new(), joins: false })
    }

    pub(crate) fn one_or_several(label: &'static str) -> Self {
        Self::new(label, Kind::OneOf { options: Vec::new(), joins: true })
    }

    pub(crate) fn some_of(label: &'static str) -> Self {
        Self::new(label, Kind::SomeOf { options: Vec::new() })
    }

    pub(crate) fn text(label: &'static str) -> Self {
        Self::new(label, Kind::Text).placed(Placement::Custom)
    }

    pub(crate) fn input(label: &'static str, pinned_by: &'static str) -> Self {
        Self { pinned_by: Some(pinned_by), ..Self::text(label) }
    }

    /// Adds what the row's field says: its name, its help, its default and its type's options.
    #[inline(never)]
    pub(crate) fn of_field(
        mut self,
        field: &str,
        help: &'static str,
        defaults: &Map<String, Value>,
        choices: fn() -> Vec<Choice>,
    ) -> Self {
        if let Kind::OneOf { options, .. } | Kind::SomeOf { options } = &mut self.kind {
            *options = choices();
        }
        let name = field.replace('_', "-");
        Self { default: text_of(&defaults[&name]), name, help: help.trim(), ..self }
    }

    pub(crate) fn seed() -> Self {
        Self::whole("Seed", 0..=u32::MAX)
    }

    pub(crate) fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    pub(crate) fn main(self) -> Self {
        self.placed(Placement::Main)
    }

    pub(crate) fn overruled_by(self, setting: &'static str) -> Self {
        Self { overruled_by: Some(setting), ..self }
    }

    pub(crate) fn stops<T: Into<f64>>(self, stops: impl IntoIterator<Item = T>) -> Self {
        Self { stops: stops.into_iter().map(Into::into).collect(), ..self }
    }

    /// Stops at each multiple of 0.05 in the range.
    pub(crate) fn twentieths(self, range: RangeInclusive<f64>) -> Self {
        let [first, last] = [range.start(), range.end()].map(|end| (end * 20.0).round() as i32);
        self.stops((first..=last).map(|step| f64::from(step) / 20.0))
    }
}
