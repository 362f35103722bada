//! Storage for activations and gradients.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::Real;
use crate::math::simd::Lanes;

/// A slice that starts on a cache line. In a `Vec`, every 512-bit load might straddle two.
#[derive(Debug, Clone, Default)]
pub struct Buffer<T> {
    lines: Vec<Lanes>,
    len: usize,
    number: PhantomData<T>,
}

impl<T: Real> Buffer<T> {
    /// This many zeros.
    pub fn zeros(len: usize) -> Self {
        let lines = Lanes::zeros(len.div_ceil(size_of::<Lanes>() / size_of::<T>()));
        Self { lines, len, number: PhantomData }
    }
}

impl<T: Real> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl<T: Real> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}

/// `sums += terms`.
#[inline]
pub(crate) fn add_to<T: Real>(sums: &mut [T], terms: &[T]) {
    assert_eq!(sums.len(), terms.len());
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}
