//! Products of 16-bit integers, two to a lane. One instruction multiplies both and adds them up,
//! which is twice the work of an f32 one.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::simd::LANES;

/// Sixteen pairs, each the halves of an i32.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Pairs(pub [i32; LANES]);

impl Pairs {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn halves<S: Simd>(&self, simd: S) -> i16x32<S> {
        self.load(simd).bitcast()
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

/// One side of a product.
#[derive(Clone, Copy)]
pub(crate) struct Factor<'a> {
    pairs: &'a [Pairs],
    /// The terms of [`winograd`]'s form that depend on this side alone, where that form is used.
    own_terms: Option<Pairs>,
}

impl<'a> Factor<'a> {
    #[inline(always)]
    pub(crate) fn new(pairs: &'a [Pairs]) -> Self {
        Self { pairs, own_terms: None }
    }

    /// For integers of at most 15 bits, of which any two add up within 16. That allows a product
    /// which is faster on AVX2. Narrower vectors run out of registers for it, and AVX-512 multiplies
    /// and adds in one instruction anyway.
    #[inline(always)]
    pub(crate) fn of_small<S: Simd>(simd: S, pairs: &'a [Pairs]) -> Self {
        if S::f32s::LEN != 8 {
            return Self::new(pairs);
        }
        let mut terms = i32x16::splat(simd, 0);
        for [first, second] in pairs.as_chunks().0 {
            terms += first.halves(simd).pairwise_dot_product(second.halves(simd));
        }
        Self { pairs, own_terms: Some(Pairs(terms.into())) }
    }
}

/// `Σₖ left[k][i] · right[k][j]`. For each i, `finish` gets `rows[i]` and the sums for all j.
#[inline(always)]
pub(crate) fn multiply<S: Simd, Row>(
    simd: S,
    left: &Factor,
    right: &Factor,
    rows: &mut [Row],
    finish: impl Fn(&mut Row, i32x16<S>),
) {
    // As many rows at a time as keep their sums in registers.
    match S::f32s::LEN {
        16 => multiply_tiled::<S, Row, 8>(simd, left, right, rows, finish),
        8 => multiply_tiled::<S, Row, 4>(simd, left, right, rows, finish),
        _ => multiply_tiled::<S, Row, 2>(simd, left, right, rows, finish),
    }
}

#[inline(always)]
fn multiply_tiled<S: Simd, Row, const ROWS: usize>(
    simd: S,
    left: &Factor,
    right: &Factor,
    rows: &mut [Row],
    finish: impl Fn(&mut Row, i32x16<S>),
) {
    for (first, rows) in (0..LANES).step_by(ROWS).zip(rows.chunks_mut(ROWS)) {
        let sums: [_; ROWS] = match (&left.own_terms, &right.own_terms) {
            (Some(a), Some(b)) if S::f32s::LEN == 8 => {
                winograd(simd, [left.pairs, right.pairs], [a, b], first)
            }
            _ if cfg!(target_arch = "aarch64") => widening(simd, left.pairs, right.pairs, first),
            _ => direct(simd, left.pairs, right.pairs, first),
        };
        for (row, sum) in rows.iter_mut().zip(sums) {
            finish(row, sum);
        }
    }
}

/// Each of these gives the sums of the rows from `first` on.
#[inline(always)]
fn direct<S: Simd, const ROWS: usize>(
    simd: S,
    left: &[Pairs],
    right: &[Pairs],
    first: usize,
) -> [i32x16<S>; ROWS] {
    let mut sums = [i32x16::splat(simd, 0); ROWS];
    for (left, right) in left.iter().zip(right) {
        for (sum, &left) in sums.iter_mut().zip(&left.0[first..first + ROWS]) {
            *sum += right.halves(simd).pairwise_dot_product(repeated(simd, left));
        }
    }
    sums
}

/// Winograd's inner product, `a₁b₁ + a₂b₂ = (a₁ + b₂)(a₂ + b₁) − a₁a₂ − b₁b₂`. It trades half the
/// multiplications for additions, for which a core has more units. The sums may wrap around on the
/// way, and still end right.
#[inline(always)]
fn winograd<S: Simd, const ROWS: usize>(
    simd: S,
    [left, right]: [&[Pairs]; 2],
    [left_terms, right_terms]: [&Pairs; 2],
    first: usize,
) -> [i32x16<S>; ROWS] {
    let ((lefts, odd_left), (rights, odd_right)) = (left.as_chunks(), right.as_chunks());
    let mut sums: [_; ROWS] = direct(simd, odd_left, odd_right, first);
    for (sum, &terms) in sums.iter_mut().zip(&left_terms.0[first..first + ROWS]) {
        *sum -= right_terms.load(simd) + terms;
    }
    for ([a1, a2], [b1, b2]) in lefts.iter().zip(rights) {
        let lefts = a1.0[first..first + ROWS].iter().zip(&a2.0[first..first + ROWS]);
        for (sum, (&a1, &a2)) in sums.iter_mut().zip(lefts) {
            *sum += (repeated(simd, a1) + b2.halves(simd))
                .pairwise_dot_product(repeated(simd, a2) + b1.halves(simd));
        }
    }
    sums
}

/// NEON has no product of pairs, but one instruction multiplies and adds into twice as many sums.
#[inline(always)]
fn widening<S: Simd, const ROWS: usize>(
    simd: S,
    left: &[Pairs],
    right: &[Pairs],
    first: usize,
) -> [i32x16<S>; ROWS] {
    let zero = i32x16::splat(simd, 0);
    let mut apart = [(zero, zero); ROWS];
    for (left, right) in left.iter().zip(right) {
        for (sums, &left) in apart.iter_mut().zip(&left.0[first..first + ROWS]) {
            let (low, high) = right.halves(simd).widening_mul(repeated(simd, left));
            *sums = (sums.0 + low, sums.1 + high);
        }
    }
    let mut sums = [zero; ROWS];
    for (sum, (low, high)) in sums.iter_mut().zip(apart) {
        let (firsts, seconds) = low.deinterleave(high);
        *sum = firsts + seconds;
    }
    sums
}

#[inline(always)]
fn repeated<S: Simd>(simd: S, pair: i32) -> i16x32<S> {
    i32x16::splat(simd, pair).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::math::{random::Stream, simd::levels};

    #[test]
    fn every_method_gives_the_plain_sums_of_the_largest_integers() {
        let mut stream = Stream::new(0, "test");
        for length in [0, 1, 2, 7, 16] {
            let mut side = |largest: i16| {
                let mut integer =
                    || (f64::from(largest) * stream.sign()) as i16 / (1 + stream.below(2) as i16);
                let mut pairs = vec![Pairs::default(); length];
                for pairs in &mut pairs {
                    bytemuck::cast_slice_mut(&mut pairs.0).fill_with(&mut integer);
                }
                pairs
            };
            let (left, right) = (side(2048), side(i16::MAX / 2));
            let product =
                |a: i32, b: i32| (a >> 16) * (b >> 16) + i32::from(a as i16) * i32::from(b as i16);
            let sum = |i: usize, j: usize| {
                left.iter().zip(&right).map(|(a, b)| product(a.0[i], b.0[j])).sum()
            };
            let plain: [[i32; LANES]; LANES] =
                std::array::from_fn(|i| std::array::from_fn(|j| sum(i, j)));
            for level in levels() {
                let mut found = [[0; LANES]; LANES];
                let others: [[i32; LANES]; 2] = dispatch!(level, simd => {
                    let [a, b] = [Factor::of_small(simd, &left), Factor::of_small(simd, &right)];
                    multiply(simd, &a, &b, &mut found, |row, sums| *row = sums.into());
                    [direct(simd, &left, &right, 3), widening(simd, &left, &right, 3)].map(|[sums]| sums.into())
                });
                assert_eq!((found, others), (plain, [plain[3]; 2]));
            }
        }
    }
}
