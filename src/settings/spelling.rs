//! A setting's value as text, in a flag or a link.

use serde_json::Value;

use super::{Choice, Kind, Setting};
use crate::{Error, Result, wording::quoted};

impl Setting {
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
