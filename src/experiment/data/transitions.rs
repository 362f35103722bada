//! Sums the products of a series' rows with the rows a lag later, never across a break.

use std::ops::Range;

use faer::{
    Accum, Mat, MatMut, Par,
    linalg::matmul::triangular::{BlockStructure, matmul},
};

use crate::{
    math::parallel::in_parallel,
    phi::{Lagged, resample::Blocks},
    table::{Series, Stretch},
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
        for Stretch { rows, condition } in &series.stretches {
            counts[*condition] += rows.len() as f64;
            for row in rows.clone() {
                series.row(row, &mut values);
                for ((sum, [min, max]), &value) in
                    means[*condition].iter_mut().zip(&mut ranges).zip(&values)
                {
                    (*sum, *min, *max) = (*sum + value, min.min(value), max.max(value));
                }
            }
        }
        for (sums, count) in means.iter_mut().zip(counts) {
            sums.iter_mut().for_each(|sum| *sum /= count);
        }
        let scales = ranges.iter().map(|[min, max]| (max - min).recip()).collect();
        Self { series, means, ranges, scales }
    }

    /// The transitions that lie whole within `rows`, in one condition or in all.
    pub fn transitions(
        &self,
        lag: usize,
        rows: Range<usize>,
        condition: Option<usize>,
    ) -> Transitions<'_> {
        let stretches = &self.series.stretches
            [self.series.stretches.partition_point(|stretch| stretch.rows.end <= rows.start)..];
        let pasts = stretches
            .iter()
            .take_while(|stretch| stretch.rows.start < rows.end)
            .filter_map(|stretch| {
                let past = stretch.rows.start.max(rows.start)
                    ..stretch.rows.end.min(rows.end).saturating_sub(lag);
                let is_wanted =
                    !past.is_empty() && condition.is_none_or(|wanted| wanted == stretch.condition);
                is_wanted.then_some(Stretch { rows: past, ..*stretch })
            });
        Transitions { centred: self, lag, pasts: pasts.collect() }
    }

    /// Writes a stretch's values into `columns`, one for each variable.
    fn copy(&self, stretch: &Stretch, mut columns: MatMut<f64>, scratch: &mut [f64]) {
        let rows = &mut scratch[..stretch.rows.len() * self.scales.len()];
        self.series.row(stretch.rows.start, rows);
        for (variable, (mean, scale)) in
            self.means[stretch.condition].iter().zip(&self.scales).enumerate()
        {
            for (row, values) in rows.chunks_exact(self.scales.len()).enumerate() {
                columns[(row, variable)] = (values[variable] - mean) * scale;
            }
        }
    }
}

pub struct Transitions<'a> {
    centred: &'a Centred<'a>,
    lag: usize,
    /// The rows that they start from.
    pasts: Vec<Stretch>,
}

impl Transitions<'_> {
    pub fn count(&self) -> usize {
        self.pasts.iter().map(|stretch| stretch.rows.len()).sum()
    }

    /// Summed in one piece.
    pub fn lagged(&self) -> Lagged {
        Blocks(vec![self.sums(&self.pasts)]).lagged()
    }

    /// Summed in consecutive blocks of equal size, for resampling.
    pub fn blocks(&self) -> Blocks {
        let total = self.count();
        let count = Blocks::count(total, self.centred.series.names.len(), self.lag);
        let size = |block| total / count + usize::from(block < total % count);
        let blocks = Vec::from_iter(regroup(&self.pasts, size));
        Blocks(in_parallel(&blocks, |pasts| self.sums(pasts)))
    }

    /// Of the products of [x; y; 1].
    fn sums(&self, pasts: &[Stretch]) -> Mat<f64> {
        let variables = self.centred.series.names.len();
        let size = 2 * variables + 1;
        let (mut sums, mut batch) = (Mat::zeros(size, size), Mat::<f64>::ones(BATCH, size));
        let mut scratch = vec![0.0; BATCH * variables];
        for stretches in regroup(pasts, |_| BATCH) {
            let mut filled = 0;
            for Stretch { rows, condition } in stretches {
                for (first, lag) in [(0, 0), (variables, self.lag)] {
                    let stretch = Stretch { rows: rows.start + lag..rows.end + lag, condition };
                    let columns = batch.submatrix_mut(filled, first, rows.len(), variables);
                    self.centred.copy(&stretch, columns, &mut scratch);
                }
                filled += rows.len();
            }
            let (batch, whole) =
                (batch.subrows(0, filled).transpose(), BlockStructure::Rectangular);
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

/// The same rows in groups, the k-th of `size(k)` rows or as many as are left.
fn regroup(
    stretches: &[Stretch],
    size: impl Fn(usize) -> usize,
) -> impl Iterator<Item = Vec<Stretch>> {
    let mut stretches = stretches.iter().cloned().peekable();
    (0..).map_while(move |place| {
        let (mut group, mut room) = (Vec::new(), size(place));
        while let Some(stretch) = stretches.peek_mut().filter(|_| room > 0) {
            let taken = stretch.rows.start..stretch.rows.end.min(stretch.rows.start + room);
            (stretch.rows.start, room) = (taken.end, room - taken.len());
            group.push(Stretch { rows: taken, condition: stretch.condition });
            stretches.next_if(|stretch| stretch.rows.is_empty());
        }
        (!group.is_empty()).then_some(group)
    })
}
