//! What a row of a settings table holds, and the macro that writes a table.

use std::ops::RangeInclusive;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::Choice;
use crate::{Error, Result, wording::quoted};

/// A struct whose fields are described by rows.
pub trait Table {
    /// A row for each field.
    fn table() -> Vec<Setting>;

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

    /// What the setting allows, as a phrase.
    pub fn allowed(&self) -> String {
        let count = |count: &u32| crate::wording::grouped(*count as usize);
        let names = |options: &[Choice]| Vec::from_iter(options.iter().map(|o| o.name)).join(", ");
        match &self.kind {
            Kind::Whole { min, max } => {
                format!("a whole number from {} to {}", count(min), count(max))
            }
            Kind::Real { min, max } => format!("a number from {min} to {max}"),
            Kind::OneOf { options, joins: false } => format!("one of {}", names(options)),
            Kind::OneOf { options, .. } | Kind::SomeOf { options } => {
                format!("one or more of {}", names(options))
            }
            Kind::Text => "text".into(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let number = |min: f64, max: f64| {
            // Adding zero turns -0 into 0.
            let value =
                with_decimal_point(&text.trim().replace('_', "")).parse::<f64>().ok()? + 0.0;
            (min..=max).contains(&value).then_some(value)
        };
        let option = |options: &[Choice], word: &str| {
            options
                .iter()
                .map(|option| option.name)
                .find(|name| name.eq_ignore_ascii_case(word.trim()))
        };
        let several = |options: &[Choice]| {
            let chosen: Vec<_> =
                text.split(',').map(|word| option(options, word)).collect::<Option<_>>()?;
            Some(Vec::from_iter(
                options.iter().map(|o| o.name).filter(|name| chosen.contains(name)),
            ))
        };
        let value = match &self.kind {
            Kind::Whole { min, max } => number(f64::from(*min), f64::from(*max))
                .filter(|value| value.fract() == 0.0)
                .map(|value| Value::from(value as u32)),
            Kind::Real { min, max } => number(*min, *max).map(Value::from),
            Kind::OneOf { options, joins: false } => option(options, text).map(Value::from),
            Kind::OneOf { options, .. } => several(options).map(|names| names.join(",").into()),
            Kind::SomeOf { options } => several(options).map(Value::from),
            Kind::Text => Some(Value::from(text)),
        };
        value.ok_or_else(|| {
            Error::Input(format!("{} must be {}, not {}", self.name, self.allowed(), quoted(text)))
        })
    }
}

/// Phones offer a decimal comma. One in `1,000` may set thousands apart, so it is left to be refused.
fn with_decimal_point(number: &str) -> String {
    match number.split_once(',') {
        Some((whole, fraction))
            if fraction.len() != 3 || whole.trim_matches(['0', '-']).is_empty() =>
        {
            format!("{whole}.{fraction}")
        }
        _ => number.into(),
    }
}

/// A value from a settings file or a result, as a flag would spell it.
pub(crate) fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let separator = if items.iter().any(Value::is_array) { ";" } else { "," };
            items.iter().map(text_of).collect::<Vec<_>>().join(separator)
        }
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).to_string(),
        other => other.to_string(),
    }
}

/// Declares a settings struct, its defaults and its table. A row is a doc comment, which is also
/// the help, then `field: type = default => Setting;`. An `include` adds another table's rows.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr => $row:expr;)*
        }
        $(include $part:ident: $part_type:ty;)*
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
        #[serde(rename_all = "kebab-case")]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
            $(
                #[doc = concat!("Those of [`", stringify!($part_type), "`].")]
                #[serde(flatten)]
                pub $part: $part_type,
            )*
        }

        $(impl AsRef<$part_type> for $name {
            fn as_ref(&self) -> &$part_type {
                &self.$part
            }
        })*

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($part: Default::default(),)* }
            }
        }

        impl $crate::settings::Table for $name {
            fn table() -> Vec<$crate::settings::Setting> {
                // It is asked for with each setting that is set, which a short run would notice.
                static ROWS: std::sync::OnceLock<Vec<$crate::settings::Setting>> = std::sync::OnceLock::new();
                let rows = ROWS.get_or_init(|| {
                    let defaults = $crate::settings::Table::values(&Self::default());
                    let own = vec![$($row.of_field(
                        stringify!($field),
                        concat!($($help),+),
                        &defaults,
                        <$type as $crate::settings::Choices>::choices,
                    )),*];
                    [own, $(<$part_type as $crate::settings::Table>::table()),*].concat()
                });
                rows.clone()
            }

            // Field by field, here and below: serde's code for whole structs is several times larger.
            fn values(&self) -> serde_json::Map<String, serde_json::Value> {
                let mut values = serde_json::Map::new();
                $($crate::settings::insert(&mut values, stringify!($field), &self.$field);)*
                $(values.append(&mut $crate::settings::Table::values(&self.$part));)*
                values
            }

            fn assign(&mut self, field: &str, value: &serde_json::Value) {
                $($crate::settings::assign(field == stringify!($field), &mut self.$field, value);)*
                $($crate::settings::Table::assign(&mut self.$part, field, value);)*
            }
        }
    };
}

#[inline(never)]
pub(crate) fn insert(values: &mut Map<String, Value>, field: &str, value: &impl Serialize) {
    values.insert(field.replace('_', "-"), serde_json::json!(value));
}

#[inline(never)]
pub(crate) fn assign<T: DeserializeOwned>(is_meant: bool, field: &mut T, value: &Value) {
    if is_meant {
        *field = T::deserialize(value).expect("the table's kinds fit its types");
    }
}
