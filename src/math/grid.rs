//! A fixed matrix whose entries lie on a grid, so that it can be applied in integers.

use fearless_simd::{f32x16, i32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    dense::Dense,
    moments::Precision,
    pairs::{self, Factor, Pairs},
    random::Stream,
    simd::{LANES, Lanes},
};

/// Steps of the grid in one standard deviation of the entries.
const STEPS: f64 = 256.0;
/// Pairs of columns summed in an i32. There is room unless their entries' mean size is two
/// standard deviations, which is 22 standard errors more than it should be.
const RUN: usize = 64;
/// The integer that stands for a lane's largest input. A chaotic reservoir's stored figures depend on
/// this very rounding.
const MAX_MAGNITUDE: f32 = i16::MAX as f32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GridMatrix {
    rows: usize,
    columns: usize,
    step: f32,
    /// `[panel of 16 rows][pair of columns]`, padded with zeros.
    panels: Vec<Pairs>,
}

impl GridMatrix {
    /// Normal entries, drawn row by row.
    pub(crate) fn gaussian(
        stream: &mut Stream,
        rows: usize,
        columns: usize,
        deviation: f64,
    ) -> Self {
        let width = columns.div_ceil(2);
        let mut panels = vec![Pairs::default(); rows.div_ceil(LANES) * width];
        for row in 0..rows {
            for column in 0..columns {
                let entry = (STEPS * stream.normal()).round_ties_even() as i16;
                panels[row / LANES * width + column / 2].0[row % LANES] |=
                    i32::from(entry.cast_unsigned()) << (column % 2 * 16);
            }
        }
        Self { rows, columns, step: (deviation / STEPS) as f32, panels }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn to_dense(&self) -> Dense {
        Dense::from_fn(self.rows, self.columns, |row, column| {
            let pairs = &self.panels[row / LANES * self.columns.div_ceil(2) + column / 2];
            f64::from((pairs.0[row % LANES] >> (column % 2 * 16)) as i16) * f64::from(self.step)
        })
    }

    /// `output = self · input`, in each lane. In fixed precision the input is rounded to 16 bits.
    /// Otherwise a second product takes what that left over, and the result is as good as in f32.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(
        &self,
        simd: S,
        input: &[Lanes],
        output: &mut [Lanes],
        precision: Precision,
        scratch: &mut Vec<Pairs>,
    ) {
        assert_eq!((output.len(), input.len()), (self.rows, self.columns));
        let mut largest = f32x16::splat(simd, 1e-20);
        for value in input {
            largest = largest.max(value.load(simd).abs());
        }
        let scale = f32x16::splat(simd, MAX_MAGNITUDE) / largest;
        let mut unit = f32x16::splat(simd, self.step) / scale;

        output.fill(Lanes::default());
        for pass in 0..if precision == Precision::Fixed { 1 } else { 2 } {
            scratch.clear();
            for pair in input.chunks(2) {
                let mut halves = [i32x16::splat(simd, 0); 2];
                for (half, value) in halves.iter_mut().zip(pair) {
                    let mut scaled = value.load(simd) * scale;
                    if pass == 1 {
                        scaled = (scaled - scaled.round_ties_even()) * MAX_MAGNITUDE;
                    }
                    *half = pairs::round(scaled);
                }
                scratch.push(Pairs(pairs::join::<S, _>(halves[0], halves[1]).into()));
            }
            self.add_product(simd, scratch, unit, output);
            unit /= MAX_MAGNITUDE;
        }
    }

    #[inline(always)]
    fn add_product<S: Simd>(&self, simd: S, input: &[Pairs], unit: f32x16<S>, sums: &mut [Lanes]) {
        for (panel, rows) in self.panels.chunks(input.len()).zip(sums.chunks_mut(LANES)) {
            for (panel, input) in panel.chunks(RUN).zip(input.chunks(RUN)) {
                pairs::multiply(
                    simd,
                    &Factor::new(panel),
                    &Factor::new(input),
                    rows,
                    #[inline(always)]
                    |row, sum| row.store(sum.to_float::<f32x16<S>>().mul_add(unit, row.load(simd))),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::math::simd::levels;

    #[test]
    fn matches_a_plain_product_at_any_scale() {
        let mut stream = Stream::new(1, "test");
        for (rows, columns) in [(1, 1), (7, 3), (16, 128), (27, 1001)] {
            let matrix = GridMatrix::gaussian(&mut stream, rows, columns, 2.0);
            let dense = matrix.to_dense();
            let size = |lane: usize| 10_f32.powi(lane as i32 - 12);
            let mut input = Lanes::zeros(columns);
            for (column, values) in input.iter_mut().enumerate() {
                values.0 = std::array::from_fn(|lane| size(lane) * stream.symmetric() as f32);
                // Nothing, and the input that brings the first row nearest to overflowing.
                (values.0[0], values.0[12]) = (0.0, dense.get(0, column).signum());
            }
            for level in levels() {
                for (precision, error) in [(Precision::Fixed, 1e-4), (Precision::Double, 1e-6)] {
                    let mut output = vec![Lanes::ONE; rows];
                    dispatch!(level, simd =>
                        matrix.apply(simd, &input, &mut output, precision, &mut Vec::new()));
                    for (row, lane) in (0..rows * LANES).map(|i| (i / LANES, i % LANES)) {
                        let term = |k| f64::from(dense.get(row, k)) * f64::from(input[k].0[lane]);
                        let plain: f64 = (0..columns).map(term).sum();
                        let allowed = error * f64::from(size(lane)) * (columns as f64).sqrt();
                        let off = (f64::from(output[row].0[lane]) - plain).abs();
                        assert!(off < allowed + 3e-7 * plain.abs(), "{rows}, {row}, {lane}: {off}");
                    }
                }
            }
        }
    }
}
