//! Sums samples, sixteen at a time.

use fearless_simd::Level;

use super::{Moments, Precision, double, fixed};
use crate::math::simd::{LANES, Lanes};

/// Gathers samples into blocks, and folds each full block into its [`Moments`].
pub(crate) struct Accumulator {
    moments: Moments,
    block: Block,
    /// Each label's classes, step by step through the block.
    labels: Vec<Vec<[u8; LANES]>>,
}

enum Block {
    Fixed(fixed::Block),
    Double(double::Block),
}

impl Accumulator {
    /// Each sample has `labels` labels, and each of those is one of `classes`.
    pub(crate) fn new(
        features: usize,
        labels: usize,
        classes: usize,
        precision: Precision,
    ) -> Self {
        assert!(classes <= fixed::MAX_CLASSES);
        Self::at_level(Level::new(), features, labels, classes, precision)
    }

    /// For targets that are numbers. They follow the features in each sample, and are summed in f64.
    pub(crate) fn numeric(features: usize, targets: usize) -> Self {
        let block = Block::Double(double::Block::new(features + targets));
        Self {
            moments: Moments::zero(features, targets, Precision::Double),
            block,
            labels: Vec::new(),
        }
    }

    fn at_level(
        level: Level,
        features: usize,
        labels: usize,
        classes: usize,
        precision: Precision,
    ) -> Self {
        let block = match precision {
            Precision::Fixed => Block::Fixed(fixed::Block::new(level, features)),
            Precision::Double => Block::Double(double::Block::new(features)),
        };
        let moments = Moments::zero(features, labels * classes, precision);
        Self { moments, block, labels: vec![Vec::new(); labels] }
    }

    /// Adds a sample for each lane whose `mask` is 1, and none where it is 0.
    pub(crate) fn push(
        &mut self,
        features: &[Lanes],
        labels: impl IntoIterator<Item = [u8; LANES]>,
        mask: &Lanes,
    ) {
        self.labels.iter_mut().zip(labels).for_each(|(steps, classes)| steps.push(classes));
        let full = match &mut self.block {
            Block::Fixed(block) => block.push(features, mask),
            Block::Double(block) => block.push(features, mask),
        };
        if full {
            self.fold();
        }
    }

    pub(crate) fn finish(mut self) -> Moments {
        self.fold();
        self.moments
    }

    fn fold(&mut self) {
        let features = self.moments.features();
        let rows = self.moments.rows_mut();
        let (gram, targets) =
            rows.split_at_mut(if self.labels.is_empty() { rows.len() } else { features });
        let classes = targets.len().checked_div(self.labels.len()).unwrap_or(1);
        let cross = &mut Vec::from_iter(targets.chunks_mut(classes));
        match &mut self.block {
            Block::Fixed(block) => block.fold_into(gram, cross, &self.labels),
            Block::Double(block) => block.fold_into(features, gram, cross, &self.labels),
        }
        self.labels.iter_mut().for_each(Vec::clear);
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use faer::Mat;

    use super::*;
    use crate::math::{random::Stream, simd::levels};

    /// Compares both precisions with plain sums, on values that fixed point holds exactly.
    fn check(features: usize, labels: usize, steps: usize, mut value: impl FnMut() -> f32) {
        let mut samples = vec![Lanes::zeros(features); steps];
        samples.iter_mut().flatten().for_each(|lanes| lanes.0.fill_with(&mut value));
        let mask = Lanes(from_fn(|lane| f32::from(lane != 5)));
        let symbol = |label: usize, step: usize, lane: usize| (label + step * lane + lane) % 27;
        let table = |columns: usize, entry: &dyn Fn(usize, usize, usize) -> f32| {
            let counted = |row: usize, j| mask.0[row % 16] * entry(row / 16, row % 16, j);
            Mat::from_fn(steps * 16, columns, |row, j| f64::from(counted(row, j)))
        };
        let x = table(features, &|step, lane, j| samples[step][j].0[lane]);
        let y = table(labels * 27, &|step, lane, j| (symbol(j / 27, step, lane) == j % 27).into());

        for precision in [Precision::Fixed, Precision::Double] {
            for level in levels() {
                let mut sums = Accumulator::at_level(level, features, labels, 27, precision);
                for (step, sample) in samples.iter().enumerate() {
                    let symbols = (0..labels).map(|i| from_fn(|lane| symbol(i, step, lane) as u8));
                    sums.push(sample, symbols, &mask);
                }
                let moments = sums.finish();
                assert_eq!(moments.gram(), x.transpose() * &x);
                assert_eq!(moments.cross(), x.transpose() * &y);
            }
        }
    }

    #[test]
    fn sums_are_exact_at_ragged_sizes() {
        let mut stream = Stream::new(2, "test");
        for (features, labels, steps) in [(1, 0, 1), (5, 3, 7), (16, 1, 249), (139, 2, 125)] {
            check(features, labels, steps, || stream.below(4097) as f32 / 2048.0 - 1.0);
        }
    }

    #[test]
    fn saturated_values_do_not_overflow() {
        check(4, 1, 1000, || -1.0);
    }
}
