//! The macro that declares a settings struct together with its table.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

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
            fn table() -> &'static [$crate::settings::Setting] {
                static ROWS: std::sync::OnceLock<Vec<$crate::settings::Setting>> = std::sync::OnceLock::new();
                ROWS.get_or_init(|| {
                    let defaults = $crate::settings::Table::values(&Self::default());
                    let own = vec![$($row.of_field(
                        stringify!($field),
                        concat!($($help),+),
                        &defaults,
                        <$type as $crate::settings::Choices>::choices,
                    )),*];
                    [&own[..], $(<$part_type as $crate::settings::Table>::table()),*].concat()
                })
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
