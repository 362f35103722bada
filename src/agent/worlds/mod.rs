//! The worlds that agents act in.

pub(super) mod maze;
pub(super) mod torus;

use serde::Serialize;

pub use maze::{Passage, Plan};

/// Several copies of a world, which one network acts in at once. Each copy is one *life*.
pub trait Environment {
    /// How many copies there are.
    fn lives(&self) -> usize;

    /// How many numbers an agent sees in each.
    fn observed(&self) -> usize;

    /// How many actions it chooses from.
    fn actions(&self) -> usize;

    /// What it sees now, as `[observed][life]`.
    fn observe(&self) -> Vec<f32>;

    /// Takes an action in one life, and gives its reward. A life that is over gives none.
    fn act(&mut self, life: usize, action: usize) -> Option<f64>;
}

/// A square of a grid. Right is +x and down is +y.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Place {
    /// Its column, from 0.
    pub x: u8,
    /// Its row, from 0.
    pub y: u8,
}

/// The action that a number from U(0, 1) picks among these chances.
pub(super) fn pick(chances: impl ExactSizeIterator<Item = f32>, mut draw: f64) -> usize {
    let last = chances.len() - 1;
    let is_reached = |chance: f32| {
        draw -= f64::from(chance);
        draw < 0.0
    };
    chances.into_iter().position(is_reached).unwrap_or(last)
}
