//! The matrix products of a linear map and of its gradients.
//!
//! The matrices are small and change at every step, so nothing is packed. Each product has a plain
//! form, which serves batches that fill no vector and is the test of the tiled one.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Real;
use crate::math::simd::has_many_registers;

/// `output[row][sample] = Σₖ matrix(row, k) · input[k][sample]`, plus what is asked for.
#[derive(Debug, Clone, Copy)]
pub struct Product<'a, T, const TRANSPOSED: bool> {
    /// `[row][k]`, or `[k][row]` if transposed.
    pub matrix: &'a [T],
    pub input: &'a [T],
    pub samples: usize,
    /// One value a row, added to each sample.
    pub bias: Option<&'a [T]>,
    /// Whether to add to the output or replace it.
    pub accumulate: bool,
}

impl<T: Real, const TRANSPOSED: bool> Product<'_, T, TRANSPOSED> {
    pub fn write(&self, level: Level, output: &mut [T]) {
        let (rows, depth) = (output.len() / self.samples, self.input.len() / self.samples);
        assert_eq!((rows * self.samples, rows * depth), (output.len(), self.matrix.len()));
        dispatch!(level, simd => self.write_with(simd, rows, depth, output));
    }

    #[inline(always)]
    fn write_with<S: Simd>(&self, simd: S, rows: usize, depth: usize, output: &mut [T]) {
        let fills = |lanes| self.samples.is_multiple_of(lanes);
        // As many sums at a time as stay in registers.
        if has_many_registers::<S>() && fills(4 * T::Native::<S>::LEN) {
            self.tiled::<S, T::Native<S>, 4, 4>(simd, rows, depth, output);
        } else if fills(2 * T::Native::<S>::LEN) {
            self.tiled::<S, T::Native<S>, 4, 2>(simd, rows, depth, output);
        } else if fills(T::Narrow::<S>::LEN) {
            self.tiled::<S, T::Narrow<S>, 8, 1>(simd, rows, depth, output);
        } else {
            self.plain(rows, depth, output);
        }
    }

    #[inline(never)]
    fn plain(&self, rows: usize, depth: usize, output: &mut [T]) {
        for (row, output) in output.chunks_exact_mut(self.samples).enumerate() {
            if !self.accumulate {
                output.fill(T::ZERO);
            }
            if let Some(bias) = self.bias {
                output.iter_mut().for_each(|sum| *sum += bias[row]);
            }
            for (k, input) in self.input.chunks_exact(self.samples).enumerate() {
                let weight = self.matrix[if TRANSPOSED { k * rows + row } else { row * depth + k }];
                output.iter_mut().zip(input).for_each(|(sum, &value)| *sum += weight * value);
            }
        }
    }

    #[inline(always)]
    fn tiled<S: Simd, V: SimdFloat<S, Element = T>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        rows: usize,
        depth: usize,
        output: &mut [T],
    ) {
        for sample in (0..self.samples).step_by(VECTORS * V::LEN) {
            let mut row = 0;
            while row < rows {
                let (shape, corner) = ([rows, depth], [row, sample]);
                row += match rows - row {
                    1 => self.tile::<S, V, 1, VECTORS>(simd, shape, corner, output),
                    left if left < ROWS => {
                        self.tile::<S, V, 2, VECTORS>(simd, shape, corner, output)
                    }
                    _ => self.tile::<S, V, ROWS, VECTORS>(simd, shape, corner, output),
                };
            }
        }
    }

    /// Returns how many rows it wrote.
    #[inline(always)]
    fn tile<S: Simd, V: SimdFloat<S, Element = T>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        [rows, depth]: [usize; 2],
        [row, sample]: [usize; 2],
        output: &mut [T],
    ) -> usize {
        let place = |r: usize, v: usize| (row + r) * self.samples + sample + v * V::LEN;
        let mut sums = [[V::splat(simd, T::ZERO); VECTORS]; ROWS];
        let mut lines = [self.matrix; ROWS];
        for r in 0..ROWS {
            if let Some(bias) = self.bias {
                sums[r] = [V::splat(simd, bias[row + r]); VECTORS];
            }
            if !TRANSPOSED {
                lines[r] = &self.matrix[(row + r) * depth..][..depth];
            }
        }
        #[expect(clippy::needless_range_loop, reason = "k runs along each line, not over them")]
        for k in 0..depth {
            let start = k * self.samples + sample;
            let input = &self.input[start..start + VECTORS * V::LEN];
            let column =
                if TRANSPOSED { &self.matrix[k * rows + row..k * rows + row + ROWS] } else { &[] };
            for r in 0..ROWS {
                let weight = V::splat(simd, if TRANSPOSED { column[r] } else { lines[r][k] });
                for (v, sum) in sums[r].iter_mut().enumerate() {
                    *sum =
                        V::from_slice(simd, &input[v * V::LEN..][..V::LEN]).mul_add(weight, *sum);
                }
            }
        }
        for (r, sums) in sums.iter().enumerate() {
            let output = &mut output[place(r, 0)..place(r, VECTORS)];
            for (&sum, output) in sums.iter().zip(output.chunks_exact_mut(V::LEN)) {
                let sum = if self.accumulate { sum + V::from_slice(simd, output) } else { sum };
                sum.store_slice(output);
            }
        }
        ROWS
    }
}

/// `sums[i][j] += Σₛ left[i][s] · right[j][s]`, over the samples s.
pub fn add_outer<T: Real>(level: Level, left: &[T], right: &[T], samples: usize, sums: &mut [T]) {
    assert_eq!((left.len() / samples) * (right.len() / samples), sums.len());
    dispatch!(level, simd => add_outer_with(simd, left, right, samples, sums));
}

#[inline(always)]
fn add_outer_with<S: Simd, T: Real>(simd: S, left: &[T], right: &[T], n: usize, sums: &mut [T]) {
    let fills_native = n.is_multiple_of(T::Native::<S>::LEN);
    if fills_native && has_many_registers::<S>() {
        add_outer_tiled::<S, T, T::Native<S>, 4>(simd, left, right, n, sums);
    } else if fills_native {
        add_outer_tiled::<S, T, T::Native<S>, 2>(simd, left, right, n, sums);
    } else if n.is_multiple_of(T::Narrow::<S>::LEN) {
        add_outer_tiled::<S, T, T::Narrow<S>, 2>(simd, left, right, n, sums);
    } else {
        add_outer_plain(left, right, n, sums);
    }
}

#[inline(never)]
fn add_outer_plain<T: Real>(left: &[T], right: &[T], samples: usize, sums: &mut [T]) {
    let pairs = left.chunks(samples).flat_map(|a| right.chunks(samples).map(move |b| (a, b)));
    for (sum, (left, right)) in sums.iter_mut().zip(pairs) {
        *sum += left.iter().zip(right).map(|(&a, &b)| a * b).sum::<T>();
    }
}

const COLUMNS: usize = 4;

#[inline(always)]
fn add_outer_tiled<S: Simd, T: Real, V: SimdFloat<S, Element = T>, const ROWS: usize>(
    simd: S,
    left: &[T],
    right: &[T],
    samples: usize,
    sums: &mut [T],
) {
    let (rows, columns) = (left.len() / samples, right.len() / samples);
    for row in (0..rows).step_by(ROWS) {
        let left = lines::<T, ROWS>(left, row, rows, samples);
        for column in (0..columns).step_by(COLUMNS) {
            let right = lines::<T, COLUMNS>(right, column, columns, samples);
            let mut tile = [[V::splat(simd, T::ZERO); COLUMNS]; ROWS];
            let mut end = V::LEN;
            while end <= samples {
                for (tile, left) in tile.iter_mut().zip(left) {
                    let left = V::from_slice(simd, &left[end - V::LEN..end]);
                    for (sum, right) in tile.iter_mut().zip(right) {
                        *sum = V::from_slice(simd, &right[end - V::LEN..end]).mul_add(left, *sum);
                    }
                }
                end += V::LEN;
            }
            let totals = lane_totals(tile);
            for (r, totals) in totals.iter().enumerate().take(rows - row) {
                let sums = &mut sums[(row + r) * columns..][column..columns];
                match sums.first_chunk_mut::<COLUMNS>() {
                    Some(sums) => (0..COLUMNS).for_each(|c| sums[c] += totals[c]),
                    None => sums.iter_mut().zip(totals).for_each(|(sum, &total)| *sum += total),
                }
            }
        }
    }
}

/// `N` rows from `first` on. Past the edge the last row repeats, so every tile has one shape.
#[inline(always)]
fn lines<T, const N: usize>(all: &[T], first: usize, rows: usize, len: usize) -> [&[T]; N] {
    let mut lines = [all; N];
    for (offset, line) in lines.iter_mut().enumerate() {
        *line = &all[(first + offset).min(rows - 1) * len..][..len];
    }
    lines
}

/// The sum of each vector's lanes. Folding the vectors in pairs takes three operations for each,
/// where summing one alone takes eight.
#[inline(always)]
fn lane_totals<S: Simd, T: Real, V: SimdFloat<S, Element = T>, const ROWS: usize>(
    mut tile: [[V; COLUMNS]; ROWS],
) -> [[T; COLUMNS]; ROWS] {
    let vectors = tile.as_flattened_mut();
    // Written out because the compiler keeps the vectors in registers only if each loop's length is
    // a constant.
    fold_pairs::<S, V, 2>(vectors);
    fold_pairs::<S, V, 4>(vectors);
    fold_pairs::<S, V, 8>(vectors);
    fold_pairs::<S, V, 16>(vectors);
    let mut totals = [[T::ZERO; COLUMNS]; ROWS];
    for (totals, vector) in totals.as_flattened_mut().chunks_mut(V::LEN).zip(vectors) {
        totals.copy_from_slice(&vector.as_slice()[..totals.len()]);
    }
    totals
}

/// The fold after which each lane holds the sum of `SUMMED` of the first lanes.
#[inline(always)]
fn fold_pairs<S: Simd, V: SimdFloat<S>, const SUMMED: usize>(vectors: &mut [V]) {
    if SUMMED <= V::LEN {
        for pair in 0..vectors.len().div_ceil(SUMMED) {
            let (even, odd) = vectors[2 * pair].deinterleave(vectors[2 * pair + 1]);
            vectors[pair] = even + odd;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::levels;
    use crate::nn::check::{assert_close, random};

    const SHAPES: [(usize, usize); 5] = [(1, 1), (3, 7), (20, 30), (27, 44), (32, 49)];
    const BATCHES: [usize; 6] = [3, 8, 16, 24, 32, 128];

    fn check_product<const TRANSPOSED: bool>(rows: usize, depth: usize, samples: usize) {
        let [matrix, input, bias, before] =
            [rows * depth, depth * samples, rows, rows * samples].map(random::<f32>);
        for (bias, accumulate) in [(None, false), (Some(&bias[..]), true)] {
            let (matrix, input) = (&matrix[..], &input[..]);
            let product = Product::<_, TRANSPOSED> { matrix, input, samples, bias, accumulate };
            let mut plain = before.clone();
            product.plain(rows, depth, &mut plain);
            for level in levels() {
                let mut tiled = before.clone();
                product.write(level, &mut tiled);
                assert_close(&tiled, &plain, 2e-5);
            }
        }
    }

    #[test]
    fn tiled_products_match_plain_ones() {
        for (rows, depth) in SHAPES {
            for samples in BATCHES {
                check_product::<false>(rows, depth, samples);
                check_product::<true>(rows, depth, samples);
            }
        }
    }

    #[test]
    fn tiled_outer_products_match_plain_ones() {
        for (rows, columns) in SHAPES {
            for samples in BATCHES {
                let [left, right, before] =
                    [rows * samples, columns * samples, rows * columns].map(random::<f32>);
                let mut plain = before.clone();
                add_outer_plain(&left, &right, samples, &mut plain);
                for level in levels() {
                    let mut tiled = before.clone();
                    add_outer(level, &left, &right, samples, &mut tiled);
                    assert_close(&tiled, &plain, 5e-5);
                }
            }
        }
    }
}
