//! A fixed matrix applied to sixteen vectors at once.
//!
//! A recurrence applies the same matrix at every step, so the matrix is packed once. A general
//! product routine would pack it again on each call, which costs as much as so thin a product.

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use super::simd::{Lanes, has_many_registers};

/// Rows are stored in panels of this many, column by column.
pub(crate) const PANEL: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dense {
    rows: usize,
    columns: usize,
    /// `[panel][column][row in panel]`, the last panel padded with zeros.
    panels: Vec<[f32; PANEL]>,
}

impl Dense {
    /// Calls `entry(row, column)` row by row.
    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut panels = vec![[0.0; PANEL]; rows.div_ceil(PANEL) * columns];
        for row in 0..rows {
            for column in 0..columns {
                panels[row / PANEL * columns + column][row % PANEL] = entry(row, column) as f32;
            }
        }
        Self { rows, columns, panels }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f32 {
        self.panels[row / PANEL * self.columns + column][row % PANEL]
    }

    pub(crate) fn row_by_row(&self) -> Vec<f32> {
        (0..self.rows * self.columns)
            .map(|place| self.get(place / self.columns, place % self.columns))
            .collect()
    }

    /// The packed entries, which the shaders read as they are.
    pub(crate) fn packed(&self) -> &[f32] {
        self.panels.as_flattened()
    }

    /// `output = self · input`, in each lane.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(&self, simd: S, input: &[Lanes], output: &mut [Lanes]) {
        assert_eq!((output.len(), input.len()), (self.rows, self.columns));
        // As many rows at a time as keep their sums in registers.
        match (S::f32s::LEN, has_many_registers::<S>()) {
            (16, _) => self.apply_tiled::<S, 8>(simd, input, output),
            (8, _) | (_, true) => self.apply_tiled::<S, 4>(simd, input, output),
            _ => self.apply_tiled::<S, 2>(simd, input, output),
        }
    }

    #[inline(always)]
    fn apply_tiled<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        input: &[Lanes],
        output: &mut [Lanes],
    ) {
        for (panel, output) in self.panels.chunks(self.columns).zip(output.chunks_mut(PANEL)) {
            for (first, output) in (0..PANEL).step_by(ROWS).zip(output.chunks_mut(ROWS)) {
                let mut sums = [f32x16::splat(simd, 0.0); ROWS];
                for (weights, value) in panel.iter().zip(input) {
                    let value = value.load(simd);
                    for (sum, &weight) in sums.iter_mut().zip(&weights[first..first + ROWS]) {
                        *sum = value.mul_add(weight, *sum);
                    }
                }
                for (output, sum) in output.iter_mut().zip(sums) {
                    output.store(sum);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::math::{random::Stream, simd::levels};

    #[test]
    fn matches_a_plain_product_at_ragged_sizes() {
        let mut stream = Stream::new(1, "test");
        for (rows, columns) in [(1, 1), (7, 3), (8, 16), (27, 101)] {
            let matrix = Dense::from_fn(rows, columns, |_, _| stream.symmetric());
            let mut input = Lanes::zeros(columns);
            input.fill_with(|| Lanes(std::array::from_fn(|_| stream.symmetric() as f32)));
            for level in levels() {
                let mut output = Lanes::zeros(rows);
                dispatch!(level, simd => matrix.apply(simd, &input, &mut output));
                for (row, lanes) in output.iter().enumerate() {
                    for (lane, &value) in lanes.0.iter().enumerate() {
                        let terms = (0..columns).map(|k| matrix.get(row, k) * input[k].0[lane]);
                        assert!(
                            (terms.map(f64::from).sum::<f64>() - f64::from(value)).abs() < 1e-5
                        );
                    }
                }
            }
        }
    }
}
