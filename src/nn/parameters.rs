//! All of a model's weights in one flat list.

use std::ops::{Deref, DerefMut};

use super::{Buffer, Real};
use crate::math::random::Stream;

/// How weights start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Init {
    /// All at this value.
    Constant(f64),
    /// N(0, σ²), given σ.
    Normal(f64),
    /// U(−a, a), given a.
    Uniform(f64),
}

impl Init {
    /// All at zero.
    pub const ZERO: Self = Self::Constant(0.0);

    /// U(±1/√fan-in).
    pub fn uniform(fan_in: usize) -> Self {
        Self::Uniform(1.0 / (fan_in as f64).sqrt())
    }

    /// N(0, 2/fan-in), which keeps a signal's size through a rectifier.
    pub fn he(fan_in: usize) -> Self {
        Self::Normal((2.0 / fan_in as f64).sqrt())
    }
}

/// Where one tensor lies among the parameters, and among their gradients.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    start: usize,
    len: usize,
}

impl Slot {
    /// Its part of the list.
    #[inline]
    pub fn of<T>(self, all: &[T]) -> &[T] {
        &all[self.start..][..self.len]
    }

    /// Its part of the list, to be changed.
    #[inline]
    pub fn of_mut<T>(self, all: &mut [T]) -> &mut [T] {
        &mut all[self.start..][..self.len]
    }
}

/// The list that layers add their weights to as they are built. It is then used as a slice.
#[derive(Debug, Clone)]
pub struct Parameters<T> {
    values: Vec<T>,
    stream: Stream,
}

impl<T: Real> Parameters<T> {
    /// An empty list whose weights will be drawn from `stream`.
    pub fn new(stream: Stream) -> Self {
        Self { values: vec![], stream }
    }

    /// Draws this many more weights, and says where they lie.
    pub fn add(&mut self, len: usize, init: Init) -> Slot {
        let start = self.values.len();
        self.values.extend((0..len).map(|_| {
            T::of(match init {
                Init::Constant(value) => value,
                Init::Normal(deviation) => deviation * self.stream.normal(),
                Init::Uniform(bound) => bound * self.stream.symmetric(),
            })
        }));
        Slot { start, len }
    }

    /// A gradient of zero for each parameter.
    pub fn zeros(&self) -> Buffer<T> {
        Buffer::zeros(self.values.len())
    }
}

impl<T> Deref for Parameters<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for Parameters<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}
