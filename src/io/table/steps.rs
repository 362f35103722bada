//! How a column moves from row to row, from a sample that is spread over all of it.

use super::values::Values;
use crate::math::statistics::Sorted;

const STRICT_ROWS: usize = 200;
const BLOCKS: usize = 16;
const MAX_BLOCK_ROWS: usize = 1024;

/// Steps count forward: those of a falling column have their signs turned.
pub(super) struct Steps {
    /// Each is from neighbouring rows.
    blocks: Vec<Vec<f64>>,
    /// The median of those that are not 0.
    pub usual: f64,
    pub is_falling: bool,
}

impl Steps {
    /// No step leads to a row in `breaks`. `None` if the column is never seen to move.
    /// If it `is_strict`, only the first rows are sampled, so that stored results keep their figures.
    pub(super) fn of(values: &Values, breaks: &[usize], is_strict: bool) -> Option<Self> {
        let rows = if is_strict { values.len().min(STRICT_ROWS) } else { values.len() };
        let last = rows.checked_sub(1).filter(|&last| last > 0)?;
        let stride = last.div_ceil(BLOCKS);
        let block = |first: usize| {
            let rows = first + 1..=last.min(first + stride.min(MAX_BLOCK_ROWS));
            let rows = rows.filter(|row| breaks.binary_search(row).is_err());
            let steps = rows.map(|row| values.get(row) - values.get(row - 1));
            Vec::from_iter(steps.filter(|step| !step.is_nan()))
        };
        let blocks = (0..last).step_by(stride).map(block).filter(|block| !block.is_empty());
        let mut blocks = Vec::from_iter(blocks);
        let moves = Vec::from_iter(blocks.concat().into_iter().filter(|&step| step != 0.0));
        let is_falling = 2 * moves.iter().filter(|&&step| step < 0.0).count() > moves.len();
        let sign = if is_falling { -1.0 } else { 1.0 };
        blocks.iter_mut().flatten().for_each(|step| *step *= sign);
        let forward = moves.iter().map(|step| step * sign).filter(|&step| step > 0.0);
        Some(Self { usual: Sorted::new(forward)?.median(), blocks, is_falling })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().flatten().copied()
    }

    /// The share of the steps that pass a test, which is given each in usual steps.
    pub(super) fn share(&self, test: impl Fn(f64) -> bool) -> f64 {
        self.all().filter(|step| test(step / self.usual)).count() as f64 / self.count()
    }

    /// The share of the moves that go forward.
    pub(super) fn forward(&self) -> f64 {
        self.share(|step| step > 0.0) / self.share(|step| step != 0.0)
    }

    /// The mean step over many rows. Blocks that a jump in time sets apart are not counted.
    pub(super) fn pace(&self) -> f64 {
        let median = self.median_pace();
        let near = Vec::from_iter(self.paces().filter(|&pace| self.is_near(pace, median, 1.0)));
        near.iter().sum::<f64>() / near.len().max(1) as f64
    }

    /// The share of the blocks that keep the pace, to within `tolerance` of it.
    pub(super) fn steadiness(&self, tolerance: f64) -> f64 {
        let usual = self.median_pace();
        let steady = self.paces().filter(|&pace| self.is_near(pace, usual, tolerance));
        steady.count() as f64 / self.blocks.len() as f64
    }

    /// Where a block happens to end is worth one step.
    fn is_near(&self, pace: f64, usual: f64, tolerance: f64) -> bool {
        let rows = self.count() / self.blocks.len() as f64;
        (pace - usual).abs() <= tolerance * usual + self.usual / rows
    }

    pub(super) fn count(&self) -> f64 {
        self.blocks.iter().map(Vec::len).sum::<usize>() as f64
    }

    fn median_pace(&self) -> f64 {
        Sorted::new(self.paces()).map_or(0.0, |paces| paces.median())
    }

    fn paces(&self) -> impl Iterator<Item = f64> {
        self.blocks.iter().map(|block| block.iter().sum::<f64>() / block.len() as f64)
    }
}
