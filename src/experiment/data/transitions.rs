//! Sums the products of a series' rows with the rows a lag later, never across a break.

use std::ops::Range;

use faer::MatMut;

use crate::{
    Control, Result,
    math::parallel::in_stage,
    phi::{
        Lagged,
        gaussian::{
            resample::Blocks,
            transitions::{TransitionSums, Transitions},
        },
    },
    table::{Series, Stretch},
};

/// A series with each condition centred, so that a difference of level is not read as memory.
pub(super) struct Centred<'a> {
    pub series: &'a Series,
    /// By condition, then variable.
    means: Vec<Vec<f64>>,
    /// Each variable's least and greatest value.
    pub ranges: Vec<[f64; 2]>,
    /// They bring each range to 1, so that no product overflows or vanishes.
    pub scales: Vec<f64>,
}

impl<'a> Centred<'a> {
    pub(super) fn new(series: &'a Series) -> Self {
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
    pub(super) fn transitions(
        &self,
        lag: usize,
        rows: Range<usize>,
        condition: Option<usize>,
    ) -> Selection<'_> {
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
        Selection { centred: self, lag, pasts: pasts.collect() }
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

/// Some of a series' transitions.
pub(super) struct Selection<'a> {
    centred: &'a Centred<'a>,
    lag: usize,
    /// The rows that they start from.
    pasts: Vec<Stretch>,
}

impl Selection<'_> {
    pub(super) fn count(&self) -> usize {
        self.pasts.iter().map(|stretch| stretch.rows.len()).sum()
    }

    /// Summed in one piece.
    pub(super) fn lagged(&self) -> Lagged {
        self.sums(&self.pasts).lagged()
    }

    /// Summed in consecutive blocks of equal size, for resampling.
    pub(super) async fn blocks(&self, control: &dyn Control) -> Result<Blocks> {
        let total = self.count();
        let count = Blocks::count(total, self.centred.series.names.len(), self.lag);
        let size = |block| total / count + usize::from(block < total % count);
        let blocks = Vec::from_iter(regroup(&self.pasts, size));
        in_stage(control, "summing the transitions", &blocks, |pasts| self.sums(pasts))
            .await
            .map(Blocks)
    }

    fn sums(&self, pasts: &[Stretch]) -> TransitionSums {
        let variables = self.centred.series.names.len();
        let (mut sums, mut scratch) =
            (Transitions::new(variables), vec![0.0; Transitions::BATCH * variables]);
        for Stretch { rows, condition } in regroup(pasts, |_| Transitions::BATCH).flatten() {
            for (columns, lag) in sums.add(rows.len()).into_iter().zip([0, self.lag]) {
                let stretch = Stretch { rows: rows.start + lag..rows.end + lag, condition };
                self.centred.copy(&stretch, columns, &mut scratch);
            }
        }
        sums.finish()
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
