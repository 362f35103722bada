//! The two number types that layers run in.

use bytemuck::Pod;
use fearless_simd::{SimdFloatElement, f32x8, f32x16, f64x4, f64x8, prelude::*};

use crate::math::simd;

/// `f32`, whose functions are fast, or `f64`, whose functions are exact enough for finite
/// differences. Neither calls the platform's mathematics, which differs between platforms.
pub trait Real: SimdFloatElement + Pod + Send + Sync {
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// How many values a [`Self::Wide`] holds.
    const WIDE: usize = 64 / size_of::<Self>();
    /// 512 bits, for work on each value alone.
    type Wide<S: Simd>: SimdFloat<S, Element = Self>;
    /// 256 bits, for batches that do not fill a wider register.
    type Narrow<S: Simd>: SimdFloat<S, Element = Self>;

    /// The nearest number of this type.
    fn of(value: f64) -> Self;
    /// The same number, exactly.
    fn to_f64(self) -> f64;
    /// Its square root.
    fn sqrt(self) -> Self;
    /// eˣ for x ≤ 0.
    fn exp<S: Simd>(simd: S, x: Self::Wide<S>) -> Self::Wide<S>;
    /// The hyperbolic tangent of each lane.
    fn tanh<S: Simd>(simd: S, x: Self::Wide<S>) -> Self::Wide<S>;
    /// The standard normal distribution function and density.
    fn normal<S: Simd>(simd: S, x: Self::Wide<S>) -> (Self::Wide<S>, Self::Wide<S>);

    /// A vector with this value in every lane.
    #[inline(always)]
    fn splat<S: Simd>(simd: S, value: f64) -> Self::Wide<S> {
        Self::Wide::<S>::splat(simd, Self::of(value))
    }

    /// The vector that starts at `values[at]`.
    #[inline(always)]
    fn load<S: Simd>(simd: S, values: &[Self], at: usize) -> Self::Wide<S> {
        Self::Wide::<S>::from_slice(simd, &values[at..at + Self::WIDE])
    }

    /// Writes a vector from `values[at]` on.
    #[inline(always)]
    fn store<S: Simd>(vector: impl SimdFloat<S, Element = Self>, values: &mut [Self], at: usize) {
        vector.store_slice(&mut values[at..at + Self::WIDE]);
    }
}

/// 1/√(2π).
const PEAK_DENSITY: f64 = std::f64::consts::FRAC_2_SQRT_PI / std::f64::consts::SQRT_2 / 2.0;

impl Real for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    type Wide<S: Simd> = f32x16<S>;
    type Narrow<S: Simd> = f32x8<S>;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn exp<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
        simd::exp(simd, x)
    }

    #[inline(always)]
    fn tanh<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
        simd::tanh(simd, x)
    }

    /// Abramowitz and Stegun's 26.2.17, good to 8e-8: one exponential serves both results.
    #[inline(always)]
    fn normal<S: Simd>(simd: S, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let density = simd::exp(simd, x * x * -0.5) * PEAK_DENSITY as f32;
        let t = f32x16::splat(simd, 1.0) / x.abs().mul_add(0.231_641_9, 1.0);
        let series = t.mul_add(1.330_274_5, -1.821_255_9).mul_add(t, 1.781_477_9);
        let tail = series.mul_add(t, -0.356_563_78).mul_add(t, 0.319_381_53) * t * density;
        (x.simd_lt(0.0).select(tail, -tail + 1.0), density)
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    type Wide<S: Simd> = f64x8<S>;
    type Narrow<S: Simd> = f64x4<S>;

    fn of(value: f64) -> Self {
        value
    }

    fn to_f64(self) -> f64 {
        self
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn exp<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
        f64x8::load_array(simd, x.map(libm::exp))
    }

    fn tanh<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
        f64x8::load_array(simd, x.map(libm::tanh))
    }

    fn normal<S: Simd>(simd: S, x: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        let below = x.map(|x| libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0);
        (f64x8::load_array(simd, below), <Self as Real>::exp(simd, x * x * -0.5) * PEAK_DENSITY)
    }
}

/// The first values of a slice as a vector, with zeros after them if there are too few.
#[inline(always)]
pub(crate) fn load_padded<S: Simd, V: SimdFloat<S>>(simd: S, values: &[V::Element]) -> V {
    if let Some(values) = values.get(..V::LEN) {
        return V::from_slice(simd, values);
    }
    let mut vector = V::splat(simd, Default::default());
    vector.as_mut_slice()[..values.len()].copy_from_slice(values);
    vector
}

/// Stores as much of a vector as the slice has room for.
#[inline(always)]
pub(crate) fn store_clipped<S: Simd, V: SimdFloat<S>>(vector: V, values: &mut [V::Element]) {
    match values.get_mut(..V::LEN) {
        Some(values) => vector.store_slice(values),
        None => values.copy_from_slice(&vector.as_slice()[..values.len()]),
    }
}
