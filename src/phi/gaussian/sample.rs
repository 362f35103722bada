//! The transitions of a recording, and the sums of their products.

use std::ops::Range;

use faer::{Accum, Mat, MatRef, Par, linalg::matmul::matmul};

use super::{
    lagged::Lagged,
    transitions::{TransitionSums, add_lower_products},
};
use crate::{Control, Result, math::parallel::in_stage};

/// So many rows stay in the cache while they are multiplied at every distance.
const CHUNK: usize = 2048;
/// From this many variables, half of a symmetric product takes less time than all of it.
const WORTH_A_TRIANGLE: usize = 64;

/// Transitions from `order` consecutive rows to the row `lag` after the latest of them.
#[derive(Debug, Clone)]
pub(crate) struct Sample<'a> {
    /// A row for each moment, and a column for each variable.
    pub values: MatRef<'a, f64>,
    /// The rows that are a transition's present.
    pub runs: Vec<Range<usize>>,
    pub lag: usize,
    pub order: usize,
}

impl<'a> Sample<'a> {
    /// All the transitions that lie whole within one of some unbroken stretches.
    pub(crate) fn new(
        values: MatRef<'a, f64>,
        stretches: impl IntoIterator<Item = Range<usize>>,
        lag: usize,
        order: usize,
    ) -> Self {
        let presents = |rows: Range<usize>| rows.start.saturating_add(lag + order - 1)..rows.end;
        let runs = stretches.into_iter().map(presents).filter(|run| !run.is_empty()).collect();
        Self { values, runs, lag, order }
    }

    /// The same stretches at another lag and order.
    pub(crate) fn at(&self, lag: usize, order: usize) -> Self {
        let stretches = self.runs.iter().map(|run| run.start - self.reach()..run.end);
        Self::new(self.values, stretches, lag, order)
    }

    /// Those of its transitions that lie whole within some rows.
    pub(crate) fn within(&self, rows: Range<usize>) -> Self {
        let first = rows.start + self.reach();
        let runs = self.runs[self.runs.partition_point(|run| run.end <= first)..].iter();
        let runs = runs.map(|run| run.start.max(first)..run.end.min(rows.end));
        Self { runs: runs.take_while(|run| !run.is_empty()).collect(), ..*self }
    }

    /// Its first so many transitions.
    pub(crate) fn first(&self, mut count: usize) -> Self {
        let runs = self.runs.iter().map(|run| {
            let taken = run.len().min(count);
            count -= taken;
            run.start..run.start + taken
        });
        Self { runs: runs.take_while(|run| !run.is_empty()).collect(), ..*self }
    }

    pub(crate) fn variables(&self) -> usize {
        self.values.ncols()
    }

    pub(crate) fn count(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    /// How many rows before its present a transition begins.
    pub(crate) fn reach(&self) -> usize {
        self.lag + self.order - 1
    }

    pub(crate) fn lagged(&self) -> Lagged {
        self.sums().lagged()
    }

    /// The same in a few pieces side by side, as a stage of a run.
    pub(crate) async fn lagged_in_stage(
        &self,
        stage: &str,
        control: &dyn Control,
    ) -> Result<Lagged> {
        let pieces = self.split((self.count() / 5000).clamp(1, 12));
        Ok(TransitionSums::total(&in_stage(control, stage, &pieces, Self::sums).await?).lagged())
    }

    /// Sums from which its covariance at every lag up to `last` can be had without reading it again.
    pub(crate) fn up_to_lag(&self, last: usize) -> Deep {
        Deep { sums: self.at(1, last + self.order - 1).sums(), last }
    }

    /// The same transitions in so many consecutive blocks of equal size.
    pub(super) fn split(&self, blocks: usize) -> Vec<Self> {
        let (total, mut runs) = (self.count(), self.runs.iter().cloned().peekable());
        let block = |block: usize| {
            let (mut own, mut room) =
                (Vec::new(), total / blocks + usize::from(block < total % blocks));
            while let Some(run) = runs.peek_mut().filter(|_| room > 0) {
                let taken = run.start..run.end.min(run.start + room);
                (run.start, room) = (taken.end, room - taken.len());
                own.push(taken);
                runs.next_if(|run| run.start == run.end);
            }
            Self { runs: own, ..*self }
        };
        (0..blocks).map(block).collect()
    }

    /// Two moments' products are those of the two moments after them, but for a transition at each
    /// end of a run. So the work grows with the order, and not with its square.
    pub(super) fn sums(&self) -> TransitionSums {
        let (n, order) = (self.variables(), self.order);
        // Here the present is moment 0, and comes first.
        let delay = |moment: usize| if moment == 0 { 0 } else { self.lag + moment - 1 };
        let follows = |moment: usize| moment > 0 && delay(moment) == delay(moment - 1) + 1;
        let size = (order + 1) * n;
        let (mut sums, mut totals) = (Mat::<f64>::zeros(size, size), vec![0.0; size]);
        for rows in self.runs.iter().flat_map(chunks) {
            let at = |moment: usize| self.values.subrows(rows.start - delay(moment), rows.len());
            for b in (0..=order).filter(|&b| !follows(b)) {
                for a in b..=order {
                    let block = sums.submatrix_mut(a * n, b * n, n, n);
                    if a == b && n >= WORTH_A_TRIANGLE {
                        add_lower_products(block, at(a));
                    } else {
                        matmul(block, Accum::Add, at(a).transpose(), at(b), 1.0, Par::Seq);
                    }
                }
                (0..n).for_each(|v| totals[b * n + v] += at(b).col(v).sum());
            }
        }

        let ends = |row: fn(&Range<usize>) -> usize| {
            Mat::from_fn(self.runs.len(), size, |run, a| {
                self.values[(row(&self.runs[run]) - delay(a / n), a % n)]
            })
        };
        let (firsts, lasts) = (ends(|run| run.start), ends(|run| run.end - 1));
        for b in (0..=order).filter(|&b| follows(b)).map(|moment| moment * n) {
            let (earlier, mut own) = sums.get_mut(.., b - n..b + n).split_at_col_mut(n);
            own.as_mut().get_mut(b.., ..).copy_from(earlier.as_ref().get(b - n..size - n, ..));
            for (ends, from, sign) in [(&firsts, b, 1.0), (&lasts, b - n, -1.0)] {
                let (rows, columns) = (ends.subcols(from, size - b), ends.subcols(from, n));
                let block = own.as_mut().get_mut(b.., ..);
                matmul(block, Accum::Add, rows.transpose(), columns, sign, Par::Seq);
            }
            for a in b..b + n {
                totals[a] = totals[a - n] + firsts.col(a).sum() - lasts.col(a - n).sum();
            }
        }

        let count = self.count() as f64;
        let place = |a: usize| if a + n < size { a + n } else { a + n - size };
        TransitionSums::from_fn(n, order, |a, b| match (a == size, b == size) {
            (true, true) => count,
            (true, false) => totals[place(b)],
            _ => sums[(place(a).max(place(b)), place(a).min(place(b)))],
        })
    }

    /// What some weights on the past leave of each present, a row for each transition.
    pub(super) fn residuals(&self, weights: MatRef<f64>) -> Mat<f64> {
        let (n, mut done) = (self.variables(), 0);
        let mut residuals = Mat::zeros(self.count(), n);
        for rows in self.runs.iter().flat_map(chunks) {
            let mut own = residuals.subrows_mut(done, rows.len());
            own.copy_from(self.values.subrows(rows.start, rows.len()));
            for moment in 0..self.order {
                let past = self.values.subrows(rows.start - self.lag - moment, rows.len());
                let weights = weights.subcols(moment * n, n).transpose();
                matmul(own.as_mut(), Accum::Add, past, weights, -1.0, Par::Seq);
            }
            done += rows.len();
        }
        for column in residuals.col_iter_mut() {
            let mean = column.as_ref().sum() / done as f64;
            column.iter_mut().for_each(|value| *value -= mean);
        }
        residuals
    }
}

/// The sums of transitions whose past is long enough to hold that of each of several lags.
pub(crate) struct Deep {
    sums: TransitionSums,
    last: usize,
}

impl Deep {
    /// The covariance of a sample of the same stretches, at one of those lags.
    pub(crate) fn lagged(&self, sample: &Sample) -> Lagged {
        // Each run begins with some transitions that the longer past could not have.
        let early = |run: &Range<usize>| run.start..run.end.min(run.start + self.last - sample.lag);
        let runs = sample.runs.iter().map(early).filter(|run| !run.is_empty()).collect();
        let (early, n) = (Sample { runs, ..*sample }.sums(), sample.variables());
        let past = sample.order * n;
        let place = |a: usize| a + n * if a < past { sample.lag - 1 } else { self.last - 1 };
        Lagged::of_sums(n, sample.order, |a, b| early.get(a, b) + self.sums.get(place(a), place(b)))
    }
}

fn chunks(run: &Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
    run.clone().step_by(CHUNK).map(|start| start..run.end.min(start + CHUNK))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{math::random::Stream, testing::seeded};

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn sums_match_a_plain_loop(
            n in 1..4_usize, lag in 1..4_usize, order in 1..5_usize, gap in 1..60_usize, blocks in 1..5_usize,
        ) {
            let mut stream = Stream::new(gap as u32, "test");
            let values = Mat::from_fn(CHUNK + 90, n, |_, _| 1.0 + stream.normal());
            let sample = Sample::new(values.as_ref(), [0..gap, gap + 1..values.nrows()], lag, order);
            let vectors = Vec::from_iter(sample.runs.iter().cloned().flatten().map(|row| {
                let rows = (0..order).map(|moment| row - lag - moment).chain([row]);
                Vec::from_iter(rows.flat_map(|row| values.row(row).iter().copied()).chain([1.0]))
            }));
            let parts = Vec::from_iter(sample.split(blocks).iter().map(Sample::sums));
            let sums = TransitionSums::total(&parts);
            for (a, b) in (0..=sums.one()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                let plain: f64 = vectors.iter().map(|vector| vector[a] * vector[b]).sum();
                prop_assert!((sums.get(a, b) - plain).abs() < 1e-8, "at {a}, {b}");
            }
            let from_deep = sample.up_to_lag(3).lagged(&sample);
            prop_assert!((from_deep.joint() - sums.lagged().joint()).norm_max() < 1e-10);
        }
    }
}
