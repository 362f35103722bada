//! What an agent's actuators do, and the mishaps that change it.

use std::{fmt, str::FromStr};

use serde::Serialize;

use super::Actuator::{self, Down, Left, Right, Up};
use crate::wording::quoted;

/// The direction in which each of [`Actuator::ALL`] moves the agent. A dead one has none.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Body(
    #[cfg_attr(target_family = "wasm", tsify(type = "(Actuator | null)[]"))]
    pub  [Option<Actuator>; 4],
);

impl Body {
    /// With no fault.
    pub const WHOLE: Self = Self([Some(Up), Some(Down), Some(Left), Some(Right)]);

    /// Where an actuator moves it.
    pub fn effect(self, actuator: Actuator) -> Option<Actuator> {
        self.0[actuator as usize]
    }

    /// The same with this actuator dead.
    pub fn without(mut self, actuator: Actuator) -> Self {
        self.0[actuator as usize] = None;
        self
    }

    /// The same with each of two actuators doing what the other did.
    pub fn swapped(mut self, a: Actuator, b: Actuator) -> Self {
        self.0.swap(a as usize, b as usize);
        self
    }

    /// Whether any actuator moves it that way.
    pub fn can_go(self, direction: Actuator) -> bool {
        self.0.contains(&Some(direction))
    }

    /// Two opposite directions that it has both lost, so that some goals are out of its reach.
    pub(crate) fn lost_axis(self) -> Option<[Actuator; 2]> {
        [[Up, Down], [Left, Right]]
            .into_iter()
            .find(|axis| !axis.iter().any(|&way| self.can_go(way)))
    }
}

/// Something that is done to an agent while it is watched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mishap {
    /// This actuator dies.
    Dead(Actuator),
    /// These two change places.
    Swap(Actuator, Actuator),
    /// The agent starts afresh, with a whole body and no memory.
    Renew,
}

impl Mishap {
    /// The body that it leaves.
    pub fn applied_to(self, body: Body) -> Body {
        match self {
            Self::Dead(actuator) => body.without(actuator),
            Self::Swap(a, b) => body.swapped(a, b),
            Self::Renew => Body::WHOLE,
        }
    }
}

/// A mishap, and how many steps come before it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimedMishap(pub Mishap, pub u32);

impl fmt::Display for TimedMishap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(Mishap::Dead(actuator), step) => write!(out, "dead-{actuator}-{step}"),
            Self(Mishap::Swap(a, b), step) => write!(out, "swap-{a}-{b}-{step}"),
            Self(Mishap::Renew, step) => write!(out, "renew-{step}"),
        }
    }
}

impl FromStr for TimedMishap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (what, step) = text.trim().rsplit_once('-')?;
            let mishap = match Vec::from_iter(what.split('-'))[..] {
                ["dead", one] => Mishap::Dead(Actuator::named(one)?),
                ["swap", a, b] if a != b => Mishap::Swap(Actuator::named(a)?, Actuator::named(b)?),
                ["renew"] => Mishap::Renew,
                _ => return None,
            };
            Some(Self(mishap, step.parse().ok()?))
        };
        parse().ok_or_else(|| {
            format!(
                "events must each be like dead-right-20, swap-up-left-40 or renew-60, not {}",
                quoted(text)
            )
        })
    }
}
