//! The product that gives a linear map's gradient: outer products, summed over the samples.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    Buffer, Real, add_to,
    product::{Part, Product},
};
use crate::math::simd::has_many_registers;

const COLUMNS: usize = 4;
/// From this many rows and samples, it is quicker to turn `right` over than to add up each sum's lanes.
const WORTH_TURNING: usize = 64;

/// `sums[i][j] += Σₛ left[i][s] · right[j][s]`, over the samples s.
pub(super) fn add_outer<T: Real>(
    level: Level,
    left: &[T],
    right: &[T],
    samples: usize,
    sums: &mut [T],
) {
    let (rows, depth) = (left.len() / samples, right.len() / samples);
    assert_eq!(rows * depth, sums.len());
    let is_turned = rows.min(samples) >= WORTH_TURNING && samples.is_multiple_of(COLUMNS);
    let turned = if is_turned { depth / T::WIDE * T::WIDE } else { 0 };
    if turned > 0 {
        let mut strip = Buffer::zeros(samples * T::WIDE);
        let part = Part { rows, depth: samples, strides: [samples, T::WIDE, depth] };
        for first in (0..turned).step_by(T::WIDE) {
            dispatch!(level, simd => turn(simd, &right[first * samples..], &mut strip));
            let (matrix, input, samples) = (left, &strip[..], T::WIDE);
            Product::<T, false> { matrix, input, samples, bias: None, accumulate: true }
                .write_part(level, part, &mut sums[first..]);
        }
    }
    let part = Part { rows, depth: depth - turned, strides: [samples, samples, depth] };
    Outer { left, right: &right[turned * samples..], samples, part }
        .add(level, &mut sums[turned..]);
}

/// `strip[sample][line] = lines[line][sample]`, for a wide vector of lines, in squares of 128 bits a side.
#[inline(always)]
fn turn<S: Simd, T: Real>(simd: S, lines: &[T], strip: &mut [T]) {
    type Side<S, T> = <<T as Real>::Narrow<S> as SimdBase<S>>::Block;
    let (side, samples) = (Side::<S, T>::LEN, strip.len() / T::WIDE);
    for line in (0..T::WIDE).step_by(side) {
        for (sample, strip) in (0..).step_by(side).zip(strip.chunks_exact_mut(side * T::WIDE)) {
            let mut square = [Side::<S, T>::splat(simd, T::ZERO); COLUMNS];
            for (offset, vector) in square[..side].iter_mut().enumerate() {
                *vector = Side::<S, T>::from_slice(
                    simd,
                    &lines[(line + offset) * samples + sample..][..side],
                );
            }
            for _ in 0..side.ilog2() {
                let before = square;
                for half in 0..side / 2 {
                    (square[2 * half], square[2 * half + 1]) =
                        before[half].interleave(before[half + side / 2]);
                }
            }
            for (vector, row) in square.into_iter().zip(strip.chunks_exact_mut(T::WIDE)) {
                vector.store_slice(&mut row[line..][..side]);
            }
        }
    }
}

/// [`add_outer`] on corners of larger arrays.
#[derive(Debug, Clone, Copy)]
pub(super) struct Outer<'a, T> {
    pub left: &'a [T],
    pub right: &'a [T],
    pub samples: usize,
    pub part: Part,
}

impl<T: Real> Outer<'_, T> {
    #[inline(never)]
    pub(super) fn add(self, level: Level, sums: &mut [T]) {
        dispatch!(level, simd => self.add_with(simd, sums));
    }

    #[inline(always)]
    fn add_with<S: Simd>(self, simd: S, sums: &mut [T]) {
        let fills_native = self.samples.is_multiple_of(T::Native::<S>::LEN);
        // As many sums at a time as stay in registers. Without a fused multiply-add, a product
        // needs one too.
        if fills_native && has_many_registers::<S>() {
            self.tiled::<S, T::Native<S>, 5>(simd, sums);
        } else if fills_native && S::f32s::LEN == 4 {
            self.tiled::<S, T::Native<S>, 2>(simd, sums);
        } else if self.samples.is_multiple_of(T::Narrow::<S>::LEN) {
            self.tiled::<S, T::Narrow<S>, 3>(simd, sums);
        } else {
            self.plain(sums);
        }
    }

    #[inline(never)]
    fn plain(self, sums: &mut [T]) {
        let Part { rows, depth: columns, strides } = self.part;
        for row in 0..rows {
            let left = &self.left[row * strides[0]..][..self.samples];
            for (column, sum) in sums[row * strides[2]..][..columns].iter_mut().enumerate() {
                let right = &self.right[column * strides[1]..];
                *sum += left.iter().zip(right).map(|(&a, &b)| a * b).sum::<T>();
            }
        }
    }

    #[inline(always)]
    fn tiled<S: Simd, V: SimdFloat<S, Element = T>, const ROWS: usize>(
        self,
        simd: S,
        sums: &mut [T],
    ) {
        let Part { rows, depth: columns, strides } = self.part;
        let samples = self.samples;
        for row in (0..rows).step_by(ROWS) {
            let left = lines::<T, ROWS>(self.left, row..rows, strides[0], samples);
            let whole = columns / COLUMNS * COLUMNS;
            for column in (0..whole).step_by(COLUMNS) {
                let right = lines(self.right, column..column + COLUMNS, strides[1], samples);
                let totals = tile::<S, T, V, ROWS>(simd, left, right);
                for (r, totals) in totals.iter().enumerate() {
                    if row + r < rows {
                        let at = (row + r) * strides[2] + column;
                        add_to(&mut sums[at..at + COLUMNS], totals);
                    }
                }
            }
            if whole < columns {
                let right = lines(self.right, whole..columns, strides[1], samples);
                let totals = tile::<S, T, V, ROWS>(simd, left, right);
                for (row, totals) in (row..rows).zip(totals) {
                    add_to(
                        &mut sums[row * strides[2]..][whole..columns],
                        &totals[..columns - whole],
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn tile<S: Simd, T: Real, V: SimdFloat<S, Element = T>, const ROWS: usize>(
    simd: S,
    left: [&[T]; ROWS],
    right: [&[T]; COLUMNS],
) -> [[T; COLUMNS]; ROWS] {
    let zero = V::splat(simd, T::ZERO);
    let (mut sums, mut at) = ([[zero; COLUMNS]; ROWS], 0);
    while left[0].len() - at >= V::LEN {
        let mut lefts = [zero; ROWS];
        for (vector, left) in lefts.iter_mut().zip(left) {
            *vector = V::from_slice(simd, &left[at..][..V::LEN]);
        }
        for (column, right) in right.iter().enumerate() {
            let right = V::from_slice(simd, &right[at..][..V::LEN]);
            for (sums, &left) in sums.iter_mut().zip(&lefts) {
                sums[column] = right.mul_add(left, sums[column]);
            }
        }
        at += V::LEN;
    }
    let mut totals = [[T::ZERO; COLUMNS]; ROWS];
    for (totals, sums) in totals.iter_mut().zip(sums) {
        *totals = lane_totals(simd, sums);
    }
    totals
}

/// The first `N` of `rows`. Past the edge the last row repeats, so every tile has one shape.
#[inline(always)]
fn lines<T, const N: usize>(
    all: &[T],
    rows: std::ops::Range<usize>,
    stride: usize,
    len: usize,
) -> [&[T]; N] {
    let mut lines = [all; N];
    for (offset, line) in lines.iter_mut().enumerate() {
        *line = &all[(rows.start + offset).min(rows.end - 1) * stride..][..len];
    }
    lines
}

/// The sum of each vector's lanes. The vectors are first folded to 128 bits, because shuffles across
/// those are slow, and then in pairs, which takes fewer operations than summing each alone.
#[inline(always)]
fn lane_totals<S: Simd, T: Real, V: SimdFloat<S, Element = T>>(
    simd: S,
    vectors: [V; COLUMNS],
) -> [T; COLUMNS] {
    let lanes = V::Block::LEN;
    let mut blocks = [V::Block::splat(simd, T::ZERO); COLUMNS];
    for (block, vector) in blocks.iter_mut().zip(&vectors) {
        *block = V::Block::from_slice(simd, &vector.as_slice()[..lanes]);
        for part in vector.as_slice()[lanes..].chunks_exact(lanes) {
            *block += V::Block::from_slice(simd, part);
        }
    }
    let [a, b, c, d] = blocks;
    let (first, second) = (fold(a, b), fold(c, d));
    let mut totals = [T::ZERO; COLUMNS];
    if lanes == COLUMNS {
        fold(first, second).store_slice(&mut totals);
    } else {
        first.store_slice(&mut totals[..lanes]);
        second.store_slice(&mut totals[lanes..]);
    }
    totals
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn fold<S: Simd, V: SimdBase<S>>(a: V, b: V) -> V {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::levels;
    use crate::nn::check::{assert_close, random};

    #[test]
    fn tiled_outer_products_match_plain_ones() {
        for (rows, columns) in [(1, 1), (3, 7), (20, 30), (27, 44), (32, 49), (65, 32), (70, 37)] {
            for samples in [3, 8, 16, 24, 32, 128] {
                let [left, right, before] =
                    [rows * samples, columns * samples, rows * columns].map(random::<f32>);
                let mut plain = before.clone();
                let part = Part { rows, depth: columns, strides: [samples, samples, columns] };
                Outer { left: &left, right: &right, samples, part }.plain(&mut plain);
                for level in levels() {
                    let mut tiled = before.clone();
                    add_outer(level, &left, &right, samples, &mut tiled);
                    assert_close(&tiled, &plain, 5e-5);
                }
            }
        }
    }
}
