//! Settings whose value is one of a list. The list is made from the type, so the two cannot differ.

use serde::Serialize;

/// One of a setting's options.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Choice {
    /// As a flag or a link spells it.
    pub name: &'static str,
    /// As a person reads it.
    pub label: &'static str,
}

/// The type of a setting.
pub trait Choices {
    /// Its options, in the order in which they are offered. Numbers and text have none.
    fn choices() -> Vec<Choice> {
        Vec::new()
    }
}

impl Choices for u32 {}
impl Choices for f64 {}
impl Choices for String {}

impl<T: Choices> Choices for Vec<T> {
    fn choices() -> Vec<Choice> {
        T::choices()
    }
}

/// Declares enums whose variants are options, each as `Variant = "name": "Label"`.
macro_rules! choices {
    ($(
        $(#[$about:meta])*
        pub enum $name:ident { $($(#[$more:meta])* $variant:ident = $word:literal: $label:literal,)+ }
    )+) => {$(
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
        pub enum $name {
            $(#[doc = concat!($label, ".")] $(#[$more])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every option.
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$variant),+];

            /// As a flag or a link spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }

            /// As a person reads it.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }

            /// The option that is spelt so.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|option| option.name() == name)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(self.name())
            }
        }

        impl $crate::settings::Choices for $name {
            fn choices() -> Vec<$crate::settings::Choice> {
                vec![$($crate::settings::Choice { name: $word, label: $label }),+]
            }
        }
    )+};
}

choices! {
    /// Whether something is used.
    pub enum Switch {
        Off = "off": "Off",
        On = "on": "On",
    }
}
