//! Products of 16-bit integers, two to a lane. One instruction multiplies both and adds them up,
//! which is twice the work of an f32 one.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::simd::{LANES, has_many_registers};

/// Sixteen pairs, each the halves of an i32.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Pairs(pub [i32; LANES]);

impl Pairs {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.0)
    }
}

/// The integer nearest to each value, in the low half of its lane.
#[inline(always)]
pub(crate) fn round<S: Simd>(values: f32x16<S>) -> i32x16<S> {
    // Beside this, an f32 has no bits left for a fraction.
    const ROUNDER: f32 = (3 << 22) as f32;
    (values + ROUNDER).bitcast()
}

/// Pairs up the low halves of two vectors' lanes.
#[inline(always)]
pub(crate) fn join<S: Simd, V: SimdInt<S, Element = i32>>(low: V, high: V) -> V {
    (low & 0xffff) | (high << 16)
}

/// `Σₖ left[k][i] · right[k][j]`. For each i, `finish` gets `rows[i]` and the sums for all j.
#[inline(always)]
pub(crate) fn multiply<S: Simd, Row>(
    simd: S,
    left: &[Pairs],
    right: &[Pairs],
    rows: &mut [Row],
    finish: impl Fn(&mut Row, i32x16<S>),
) {
    // As many rows at a time as keep their sums in registers.
    match (S::f32s::LEN, has_many_registers::<S>()) {
        (16, _) => multiply_tiled::<S, Row, 8>(simd, left, right, rows, finish),
        (8, _) | (_, true) => multiply_tiled::<S, Row, 4>(simd, left, right, rows, finish),
        _ => multiply_tiled::<S, Row, 2>(simd, left, right, rows, finish),
    }
}

#[inline(always)]
fn multiply_tiled<S: Simd, Row, const ROWS: usize>(
    simd: S,
    left: &[Pairs],
    right: &[Pairs],
    rows: &mut [Row],
    finish: impl Fn(&mut Row, i32x16<S>),
) {
    for (first, rows) in (0..LANES).step_by(ROWS).zip(rows.chunks_mut(ROWS)) {
        let mut sums = [i32x16::splat(simd, 0); ROWS];
        for (left, right) in left.iter().zip(right) {
            let right: i16x32<S> = right.load(simd).bitcast();
            for (sum, &left) in sums.iter_mut().zip(&left.0[first..first + ROWS]) {
                *sum +=
                    right.pairwise_dot_product(i32x16::splat(simd, left).bitcast::<i16x32<S>>());
            }
        }
        for (row, sum) in rows.iter_mut().zip(sums) {
            finish(row, sum);
        }
    }
}
