//! Sums the products of a series' rows with the rows a lag later, never across a break.

use std::ops::Range;

use faer::{
    Accum, Mat, Par,
    linalg::matmul::triangular::{BlockStructure, matmul},
};

use crate::{
    math::parallel::in_parallel,
    phi::{Lagged, resample::Blocks},
    table::{Run, Series},
};

/// Transitions that are multiplied at a time.
const BATCH: usize = 256;

/// A series with each condition centred, so that a difference of level is not read as memory.
pub struct Centred<'a> {
    pub series: &'a Series,
    /// By condition, then variable.
    means: Vec<Vec<f64>>,
    /// Each variable's least and greatest value.
    pub ranges: Vec<[f64; 2]>,
    /// They bring each range to 1, so that no product overflows or vanishes.
    pub scales: Vec<f64>,
}

impl<'a> Centred<'a> {
    pub fn new(series: &'a Series) -> Self {
        let (variables, conditions) = (series.names.len(), series.conditions.len().max(1));
        let (mut means, mut counts) =
            (vec![vec![0.0; variables]; conditions], vec![0.0; conditions]);
        let (mut ranges, mut values) =
            (vec![[f64::MAX, f64::MIN]; variables], vec![0.0; variables]);
        for Run { rows, condition } in &series.runs {
            counts[*condition] += rows.len() as f64;
            for row in rows.clone() {
                series.row(row, &mut values);
                for ((sum, [least, most]), &value) in
                    means[*condition].iter_mut().zip(&mut ranges).zip(&values)
                {
                    (*sum, *least, *most) = (*sum + value, least.min(value), most.max(value));
                }
            }
        }
        for (sums, count) in means.iter_mut().zip(counts) {
            sums.iter_mut().for_each(|sum| *sum /= count);
        }
        let scales = ranges.iter().map(|[least, most]| (most - least).recip()).collect();
        Self { series, means, ranges, scales }
    }

    /// The transitions that lie whole within `rows`, in one condition or in all.
    pub fn transitions(
        &self,
        lag: usize,
        rows: Range<usize>,
        condition: Option<usize>,
    ) -> Transitions<'_> {
        let runs =
            &self.series.runs[self.series.runs.partition_point(|run| run.rows.end <= rows.start)..];
        let pasts = runs.iter().take_while(|run| run.rows.start < rows.end).filter_map(|run| {
            let past =
                run.rows.start.max(rows.start)..run.rows.end.min(rows.end).saturating_sub(lag);
            let is_wanted =
                !past.is_empty() && condition.is_none_or(|wanted| wanted == run.condition);
            is_wanted.then_some(Run { rows: past, ..*run })
        });
        Transitions { centred: self, lag, pasts: pasts.collect() }
    }

    fn row(&self, row: usize, condition: usize, values: &mut [f64]) {
        self.series.row(row, values);
        for ((value, mean), scale) in
            values.iter_mut().zip(&self.means[condition]).zip(&self.scales)
        {
            *value = (*value - mean) * scale;
        }
    }
}

pub struct Transitions<'a> {
    centred: &'a Centred<'a>,
    lag: usize,
    /// The rows that they start from.
    pasts: Vec<Run>,
}

impl Transitions<'_> {
    pub fn count(&self) -> usize {
        self.pasts.iter().map(|run| run.rows.len()).sum()
    }

    /// Summed in one piece.
    pub fn lagged(&self) -> Lagged {
        Blocks(vec![self.sums(&self.pasts)]).lagged()
    }

    /// Summed in consecutive blocks of equal size, for resampling.
    pub fn blocks(&self) -> Blocks {
        let total = self.count();
        let count = Blocks::count(total, self.centred.series.names.len(), self.lag);
        let (mut blocks, mut room) = (Vec::<Vec<Run>>::new(), 0);
        for Run { mut rows, condition } in self.pasts.iter().cloned() {
            while !rows.is_empty() {
                if room == 0 {
                    room = total / count + usize::from(blocks.len() < total % count);
                    blocks.push(Vec::new());
                }
                let taken = rows.start..rows.end.min(rows.start + room);
                (rows.start, room) = (taken.end, room - taken.len());
                blocks.last_mut().expect("one has room").push(Run { rows: taken, condition });
            }
        }
        Blocks(in_parallel(&blocks, |pasts| self.sums(pasts)))
    }

    /// Of the products of [x; y; 1].
    fn sums(&self, pasts: &[Run]) -> Mat<f64> {
        let variables = self.centred.series.names.len();
        let size = 2 * variables + 1;
        let (mut sums, mut batch) = (Mat::zeros(size, size), Mat::<f64>::ones(size, BATCH));
        let mut rows = pasts
            .iter()
            .flat_map(|run| run.rows.clone().map(|row| (row, run.condition)))
            .peekable();
        while rows.peek().is_some() {
            let mut filled = 0;
            for (row, condition) in rows.by_ref().take(BATCH) {
                let (past, present) =
                    batch.col_as_slice_mut(filled)[..size - 1].split_at_mut(variables);
                self.centred.row(row, condition, past);
                self.centred.row(row + self.lag, condition, present);
                filled += 1;
            }
            let (batch, whole) = (batch.subcols(0, filled), BlockStructure::Rectangular);
            let lower = BlockStructure::TriangularLower;
            matmul(
                &mut sums,
                lower,
                Accum::Add,
                batch,
                whole,
                batch.transpose(),
                whole,
                1.0,
                Par::Seq,
            );
        }
        Mat::from_fn(size, size, |a, b| sums[(a.max(b), a.min(b))])
    }
}
