//! Sixteen streams side by side, and the elementary functions on them.
//!
//! Kernels are generic over [`Simd`], so one source serves AVX-512, AVX2, SSE, NEON and wasm. They
//! are `#[inline(always)]` because only code inlined into `dispatch!` gets its instruction set.

use std::f32::consts::LOG2_E;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

/// How many streams run side by side. It is the same on every machine, so results are too.
pub(crate) const LANES: usize = 16;

/// One variable's value in each stream.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub(crate) const ONE: Self = Self([1.0; LANES]);

    pub(crate) fn zeros(rows: usize) -> Vec<Self> {
        vec![Self::default(); rows]
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// Whether the instruction set has 32 vector registers, and so room for larger tiles than with 16.
pub(crate) const fn has_many_registers<S: Simd>() -> bool {
    S::f32s::LEN == 16 || cfg!(target_arch = "aarch64")
}

/// tanh(x) ≈ x·P(x²)/Q(x²), a minimax fit with a relative error of 2e-8 up to [`TANH_LIMIT`].
/// Highest power first. The shaders use the same fit, since a GPU's own tanh can be far coarser.
pub(crate) const TANH_NUMERATOR: [f32; 5] =
    [1.341_982_35e-8, 2.066_126_4e-5, 3.498_996e-3, 0.133_839_8, 1.0];
pub(crate) const TANH_DENOMINATOR: [f32; 5] =
    [7.804_73e-7, 3.291_038_4e-4, 0.025_890_207, 0.467_173, 1.0];
/// Past this, tanh is 1 in f32.
pub(crate) const TANH_LIMIT: f32 = 9.0;

#[inline(always)]
fn polynomial<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, x: V, terms: &[f32]) -> V {
    let mut sum = V::splat(simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum.mul_add(x, term);
    }
    sum
}

#[inline(always)]
pub(crate) fn tanh<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, x: V) -> V {
    let x = x.max(-TANH_LIMIT).min(TANH_LIMIT);
    let square = x * x;
    x * polynomial(simd, square, &TANH_NUMERATOR) / polynomial(simd, square, &TANH_DENOMINATOR)
}

/// eˣ for x ≤ 0, which is all that a softmax needs. It stops falling at e⁻⁶⁰, so that products
/// with it stay clear of the slow subnormal numbers.
#[inline(always)]
pub(crate) fn exp<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    // Adding this leaves round(y) + 127 in the low bits: the exponent field of 2^round(y).
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    // ln 2 in two parts, the first short enough that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, (std::f64::consts::LN_2 - 355.0 / 512.0) as f32];
    const TAYLOR: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

    let x = x.max(-60.0);
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let rest = power.mul_add(-LN_2[1], power.mul_add(-LN_2[0], x));
    polynomial(simd, rest, &TAYLOR) * f32x16::from_bits(shifted.to_bits() << 23)
}

/// Every instruction set that this machine can run, so that tests reach each tile shape.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    let best = fearless_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([best]).collect()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn tanh_and_exp_match_f64() {
        for level in levels() {
            for step in -4000..=4000 {
                let x = (step as f32 / 800.0).powi(3);
                let (fast_tanh, fast_exp) = dispatch!(level, simd => {
                    let x = f32x16::splat(simd, x);
                    (tanh(simd, x)[0], exp(simd, -x.abs())[0])
                });
                let (true_tanh, true_exp) = (f64::from(x).tanh(), (-f64::from(x.abs())).exp());
                assert!((f64::from(fast_tanh) - true_tanh).abs() <= 4e-7 * true_tanh.abs(), "{x}");
                assert!((f64::from(fast_exp) - true_exp).abs() <= 4e-7 * true_exp + 1e-26, "{x}");
            }
        }
    }
}
