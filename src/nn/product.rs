//! The matrix product of a linear map, and of its input's gradient.
//!
//! The matrices are small and change at every step, so they are not packed. The product has a plain
//! form, which serves batches that fill no vector and is the test of the tiled one.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Buffer, Real};
use crate::math::simd::has_many_registers;

/// A matrix of this many entries drives the input out of the nearest cache, unless that lies together.
const LARGE: usize = 40_000;

/// `output[row][sample] = Σₖ matrix(row, k) · input[k][sample]`, plus what is asked for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Product<'a, T, const TRANSPOSED: bool> {
    /// `[row][k]`, or `[k][row]` if transposed.
    pub matrix: &'a [T],
    pub input: &'a [T],
    pub samples: usize,
    /// One value a row, added to each sample.
    pub bias: Option<&'a [T]>,
    /// Whether to add to the output or replace it.
    pub accumulate: bool,
}

/// The sizes of a product whose operands are corners of larger arrays.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    /// The lines of the result.
    pub rows: usize,
    /// The lines of the second operand.
    pub depth: usize,
    /// How far apart the lines lie: in the first operand, the second, and the result.
    pub strides: [usize; 3],
}

impl<T: Real, const TRANSPOSED: bool> Product<'_, T, TRANSPOSED> {
    pub(crate) fn write(&self, level: Level, output: &mut [T]) {
        let (rows, depth) = (output.len() / self.samples, self.input.len() / self.samples);
        assert_eq!((rows * self.samples, rows * depth), (output.len(), self.matrix.len()));
        let strides = [if TRANSPOSED { rows } else { depth }, self.samples, self.samples];
        self.write_part(level, Part { rows, depth, strides }, output);
    }

    #[inline(never)]
    pub(crate) fn write_part(&self, level: Level, part: Part, output: &mut [T]) {
        dispatch!(level, simd => self.write_with(simd, part, output));
    }

    #[inline(always)]
    fn write_with<S: Simd>(&self, simd: S, part: Part, output: &mut [T]) {
        let fills = |lanes| self.samples.is_multiple_of(lanes);
        // As many sums at a time as stay in registers.
        if has_many_registers::<S>() && fills(4 * T::Native::<S>::LEN) {
            self.tiled::<S, T::Native<S>, 5, 4>(simd, part, output);
        } else if fills(2 * T::Native::<S>::LEN) {
            self.tiled::<S, T::Native<S>, 5, 2>(simd, part, output);
        } else if fills(T::Narrow::<S>::LEN) {
            self.tiled::<S, T::Narrow<S>, 8, 1>(simd, part, output);
        } else {
            self.plain(part, output);
        }
    }

    #[inline(never)]
    fn plain(&self, Part { rows, depth, strides }: Part, output: &mut [T]) {
        for row in 0..rows {
            let output = &mut output[row * strides[2]..][..self.samples];
            if !self.accumulate {
                output.fill(T::ZERO);
            }
            if let Some(bias) = self.bias {
                output.iter_mut().for_each(|sum| *sum += bias[row]);
            }
            for k in 0..depth {
                let (line, place) = if TRANSPOSED { (k, row) } else { (row, k) };
                let weight = self.matrix[line * strides[0] + place];
                let input = &self.input[k * strides[1]..][..self.samples];
                output.iter_mut().zip(input).for_each(|(sum, &value)| *sum += weight * value);
            }
        }
    }

    #[inline(always)]
    fn tiled<S: Simd, V: SimdFloat<S, Element = T>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        part: Part,
        output: &mut [T],
    ) {
        let width = VECTORS * V::LEN;
        // Lines that are a power of two apart share few cache sets.
        let is_copied = self.samples > width && part.rows * part.depth >= LARGE;
        let mut copy = Buffer::zeros(if is_copied { part.depth * width } else { 0 });
        for sample in (0..self.samples).step_by(width) {
            let (mut strip, mut part) =
                (Product::<T, TRANSPOSED> { input: &self.input[sample..], ..*self }, part);
            if is_copied {
                let lines = strip.input.chunks(part.strides[1]);
                for (copy, line) in copy.chunks_exact_mut(width).zip(lines) {
                    copy.copy_from_slice(&line[..width]);
                }
                (strip.input, part.strides[1]) = (&copy, width);
            }
            let (mut row, output) = (0, &mut output[sample..]);
            while row < part.rows {
                row += match part.rows - row {
                    1 => strip.tile::<S, V, 1, VECTORS>(simd, part, row, output),
                    2 | 3 => strip.tile::<S, V, 2, VECTORS>(simd, part, row, output),
                    left if left < ROWS
                        || (left < 4 * ROWS && left % ROWS != 0 && left % 4 == 0) =>
                    {
                        strip.tile::<S, V, 4, VECTORS>(simd, part, row, output)
                    }
                    _ => strip.tile::<S, V, ROWS, VECTORS>(simd, part, row, output),
                };
            }
        }
    }

    /// Writes some rows of the first samples, and returns how many.
    #[inline(always)]
    fn tile<S: Simd, V: SimdFloat<S, Element = T>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        Part { depth, strides, .. }: Part,
        row: usize,
        output: &mut [T],
    ) -> usize {
        let mut sums = [[V::splat(simd, T::ZERO); VECTORS]; ROWS];
        let mut lines = [self.matrix; ROWS];
        for r in 0..ROWS {
            if let Some(bias) = self.bias {
                sums[r] = [V::splat(simd, bias[row + r]); VECTORS];
            }
            if !TRANSPOSED {
                lines[r] = &self.matrix[(row + r) * strides[0]..][..depth];
            }
        }
        let mut inputs = Walk::new(self.input, 0, strides[1], VECTORS * V::LEN);
        let mut columns = Walk::new(self.matrix, row, strides[0], ROWS);
        #[expect(clippy::needless_range_loop, reason = "k runs along each line, not over them")]
        for k in 0..depth {
            let input = inputs.step();
            let column = if TRANSPOSED { columns.step() } else { &[] };
            for r in 0..ROWS {
                let weight = V::splat(simd, if TRANSPOSED { column[r] } else { lines[r][k] });
                for (v, sum) in sums[r].iter_mut().enumerate() {
                    *sum =
                        V::from_slice(simd, &input[v * V::LEN..][..V::LEN]).mul_add(weight, *sum);
                }
            }
        }
        for (r, sums) in sums.iter().enumerate() {
            let output = &mut output[(row + r) * strides[2]..][..VECTORS * V::LEN];
            for (&sum, output) in sums.iter().zip(output.chunks_exact_mut(V::LEN)) {
                let sum = if self.accumulate { sum + V::from_slice(simd, output) } else { sum };
                sum.store_slice(output);
            }
        }
        ROWS
    }
}

/// Runs of values a stride apart. Written so that a step costs one comparison, where slicing takes
/// two and a tile's loop has no room for them.
struct Walk<'a, T> {
    all: &'a [T],
    start: usize,
    stride: usize,
    len: usize,
}

impl<'a, T> Walk<'a, T> {
    #[inline(always)]
    fn new(all: &'a [T], start: usize, stride: usize, len: usize) -> Self {
        Self { all, start, stride, len }
    }

    #[inline(always)]
    fn step(&mut self) -> &'a [T] {
        let run = self.all.windows(self.len).nth(self.start).expect("the part lies in its array");
        self.start += self.stride;
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::levels;
    use crate::nn::check::{assert_close, random};

    const SHAPES: [(usize, usize); 6] = [(1, 1), (3, 7), (20, 30), (27, 44), (32, 49), (803, 50)];
    const BATCHES: [usize; 6] = [3, 8, 16, 24, 32, 128];

    fn check_product<const TRANSPOSED: bool>(rows: usize, depth: usize, samples: usize) {
        let [matrix, input, bias, before] =
            [rows * depth, depth * samples, rows, rows * samples].map(random::<f32>);
        for (bias, accumulate) in [(None, false), (Some(&bias[..]), true)] {
            let (matrix, input) = (&matrix[..], &input[..]);
            let product = Product::<_, TRANSPOSED> { matrix, input, samples, bias, accumulate };
            let mut plain = before.clone();
            let strides = [if TRANSPOSED { rows } else { depth }, samples, samples];
            product.plain(Part { rows, depth, strides }, &mut plain);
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
}
