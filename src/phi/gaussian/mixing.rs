//! The test of "independent sources, mixed by the sensors".
//!
//! However such sources are mixed, a's past goes with b's present just as b's past goes with a's.
//! That stays so if all variables pass through one filter, or are mixed again. Both are used here to
//! whiten them, so that no strong or slow source drowns the others.

use faer::{Col, Mat, MatRef};

use super::{
    blocks::Blocks,
    fit::{Fit, factor},
    lagged::{Lagged, pick, select},
    transitions::TransitionSums,
};
use crate::{
    Measured,
    math::{parallel::in_parallel, random::Stream},
    phi::Partition,
};

/// Few enough to be long, and so nearly independent.
const MAX_BLOCKS: usize = 30;
const DRAWS: usize = 999;

/// The chance that mixed independent sources would show so much asymmetry across the cut.
pub(crate) fn p_value(blocks: &Blocks, cut: &Partition, stream: &mut Stream) -> Measured<f64> {
    let mut entries = Asymmetry::new(blocks, cut)?.in_groups(blocks);
    for mut entry in entries.col_iter_mut() {
        let length = entry.as_ref().norm_l2().max(f64::MIN_POSITIVE);
        entry /= length;
    }
    let (products, count) = (&entries * entries.transpose(), entries.nrows());
    let squared_total = |signs: Col<f64>| signs.transpose() * &products * &signs;
    let observed = squared_total(Col::ones(count));
    let flipped = (0..DRAWS).map(|_| squared_total(Col::from_fn(count, |_| stream.sign())));
    Ok((flipped.filter(|&total| total >= observed).count() + 1) as f64 / (DRAWS + 1) as f64)
}

/// How much asymmetry there is across the cut, as a sum of squared correlations. Only products of
/// different stretches of time are counted, so for mixed independent sources it is 0 on average,
/// whatever their power and the recording's length.
pub(crate) fn asymmetry(blocks: &Blocks, cut: &Partition) -> Measured<f64> {
    blocks.check_count()?;
    let asymmetry = Asymmetry::new(blocks, cut)?;
    let entries = asymmetry.in_groups(blocks);
    let total = entries.transpose() * Col::<f64>::ones(entries.nrows());
    let transitions: f64 = blocks.sums.iter().map(TransitionSums::count).sum();
    let products = transitions.powi(2) * (1.0 - 1.0 / entries.nrows() as f64);
    Ok((total.squared_norm_l2() - entries.squared_norm_l2()) / products / asymmetry.variance)
}

struct Asymmetry<'a> {
    means: &'a [f64],
    /// The variables in the order of their parts, and each one's part.
    order: Vec<usize>,
    parts: Vec<usize>,
    /// It whitens the variables in that order.
    spatial: Mat<f64>,
    /// One regression on the past for all variables, and what whitens that past's moments.
    filter: Mat<f64>,
    temporal: Mat<f64>,
    /// That of a whitened past times that of a filtered present.
    variance: f64,
}

impl<'a> Asymmetry<'a> {
    fn new(blocks: &'a Blocks, cut: &Partition) -> Measured<Self> {
        let (lagged, order, labels) = (&blocks.lagged, cut.parts().concat(), cut.labels());
        let (n, moments) = (lagged.variables(), lagged.order());
        let spatial = factor(select(lagged.present(), &order).as_ref())?.whitener();
        let precision = factor(lagged.present())?.inverse();
        let pooled = Mat::from_fn(moments + 1, moments + 1, |a, b| {
            let block = lagged.joint().submatrix(a * n, b * n, n, n);
            (0..n).map(|v| precision.col(v).transpose() * block.col(v)).sum::<f64>()
        });
        let (past, present) = (..moments, moments..);
        let fit = Fit::new(&Lagged::new(
            pooled.get(past, past),
            pooled.get(past, present.clone()),
            pooled.get(present.clone(), present),
        ))?;
        let parts = order.iter().map(|&variable| labels[variable]).collect();
        let variance = fit.noise.lower()[(0, 0)].powi(2) / (n * n) as f64;
        let (filter, temporal) = (fit.weights, fit.past.whitener());
        Ok(Self { means: &blocks.means, order, parts, spatial, filter, temporal, variance })
    }

    /// A row of entries for each of some long stretches of time.
    fn in_groups(&self, blocks: &Blocks) -> Mat<f64> {
        let groups = blocks.sums.chunks(blocks.sums.len().div_ceil(MAX_BLOCKS));
        let groups = in_parallel(groups, |group| self.of(&TransitionSums::total(group)));
        Mat::from_fn(groups.len(), groups[0].len(), |group, at| groups[group][at])
    }

    /// For each moment of the past and each pair across the cut, how much more the one's past goes
    /// with the other's filtered present than the reverse.
    fn of(&self, sums: &TransitionSums) -> Vec<f64> {
        let (n, moments, one) = (self.order.len(), self.filter.ncols(), sums.one());
        let centred = Mat::from_fn(moments * n, one, |a, b| {
            sums.get(a, b) - self.means[a] * sums.get(b, one)
                + self.means[b] * (self.means[a] * sums.count() - sums.get(a, one))
        });
        let mut filtered = centred.subcols(moments * n, n).to_owned();
        for moment in 0..moments {
            filtered -= centred.subcols(moment * n, n) * self.filter[(0, moment)];
        }
        let whitened = Vec::from_iter((0..moments).map(|moment| {
            let block: MatRef<f64> = filtered.subrows(moment * n, n);
            &self.spatial * pick(block, &self.order, &self.order) * self.spatial.transpose()
        }));
        let pairs = (0..n).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut entries = Vec::new();
        for (a, b) in pairs.filter(|&(a, b)| self.parts[a] != self.parts[b]) {
            let own = Col::from_fn(moments, |at| whitened[at][(a, b)] - whitened[at][(b, a)]);
            entries.extend((&self.temporal * own).iter());
        }
        entries
    }
}
