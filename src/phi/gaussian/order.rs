//! How many past rows a recording needs, and whether they were enough.

use faer::{Mat, MatRef};

use super::{
    fit::{Fit, factor},
    lagged::{Lagged, pick, select},
    sample::Sample,
};
use crate::{
    Control, Measured, Result,
    math::{
        statistics::argsort,
        tails::{chi_square_score, normal_tail},
    },
    settings::PhiSettings,
};

/// A chosen order leaves this many transitions for each value that the past holds.
const TRANSITIONS_FOR_A_WEIGHT: usize = 5;
/// A value that the later rows explain to within this share of its variance is near rounding noise.
const EXHAUSTED: f64 = 1e-9;
/// The residuals are checked at this many distances beyond the order, on about so many transitions.
const FURTHER_LAGS: usize = 10;
const CHECKED_TRANSITIONS: usize = 20_000;

/// The higher of two choices by the Bayesian information criterion. One is the whole model's. The
/// other gives each variable every latest row and only its own earlier ones, since a short, wide
/// table cannot pay for whole rows of weights to show that each column has a rhythm.
pub(crate) async fn choose(sample: &Sample<'_>, control: &dyn Control) -> Result<usize> {
    let is_affordable = |&order: &usize| {
        let (count, past) = (sample.at(sample.lag, order).count(), order * sample.variables());
        past <= PhiSettings::MAX_PAST
            && count >= (TRANSITIONS_FOR_A_WEIGHT * past).max(sample.count() / 2)
    };
    let Some(max) = (2..=PhiSettings::MAX_ORDER).take_while(is_affordable).last() else {
        return Ok(1);
    };
    let deepest = sample.at(1, max);
    let lagged = deepest.lagged_in_stage("choosing the order", control).await?.standardized();
    // A covariance that is singular is refused, by its cause, when it is measured.
    Ok(least_criterion(&lagged, deepest.count() as f64).unwrap_or(1))
}

fn least_criterion(lagged: &Lagged, transitions: f64) -> Measured<usize> {
    let (n, size) = (lagged.variables(), lagged.joint().nrows());
    let joint = lagged.joint() + Mat::<f64>::identity(size, size) * (EXHAUSTED / 100.0);
    let past = factor(joint.get(..size - n, ..size - n))?;
    // The present at one order is the earliest row of the next, so that row must be sound too.
    let sound = past.pivots().take_while(|&left| left > EXHAUSTED).count() / n;
    let max = if sound == lagged.order() { sound } else { sound.saturating_sub(1).max(1) };

    let explained = past.whiten(lagged.across());
    let mut noise = joint.get(size - n.., size - n..).to_owned();
    let mut whole = Vec::new();
    for rows in (0..max).map(|moment| explained.subrows(moment * n, n)) {
        noise -= rows.transpose() * rows;
        whole.push(factor(noise.as_ref())?.log_determinant());
    }

    let (latest, mut own) = (Vec::from_iter(0..n), vec![0.0; max]);
    let of_latest = factor(joint.get(..n, ..n))?;
    for variable in 0..n {
        let moments = (1..max).chain([lagged.order()]);
        let rows = Vec::from_iter(moments.map(|moment| moment * n + variable));
        let known = of_latest.whiten(pick(joint.as_ref(), &latest, &rows).as_ref());
        let given = factor((select(joint.as_ref(), &rows) - known.transpose() * &known).as_ref())?;
        let mut left = 0.0;
        for moment in (0..max).rev() {
            left += given.lower()[(max - 1, moment)].powi(2);
            own[moment] += libm::log(left);
        }
    }

    let best = |fits: &[f64], weights: usize| {
        let price = weights as f64 * libm::log(transitions) / transitions;
        let criterion = |(moment, fit): (usize, &f64)| fit + price * moment as f64;
        1 + argsort(&Vec::from_iter(fits.iter().enumerate().map(criterion)))[0]
    };
    Ok(best(&whole, n * n).max(best(&own, n)))
}

/// Whether what the model leaves of each next row is free of memory.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Whiteness {
    /// Of Ljung and Box's test on the worst variable, times the number of variables.
    pub p_value: f64,
    pub worst: usize,
    /// The largest autocorrelation of that variable's residuals.
    pub correlation: f64,
}

/// `lagged` is the covariance of the sample at a lag of 1.
pub(crate) fn whiteness(sample: &Sample, lagged: &Lagged) -> Measured<Whiteness> {
    let first = &sample.split((sample.count() / CHECKED_TRANSITIONS).max(1))[0];
    let residuals = first.residuals(Fit::new(lagged)?.weights.as_ref());
    let test = |variable| ljung_box(first, residuals.subcols(variable, 1));
    let tests = Vec::from_iter((0..sample.variables()).map(test));
    let worst = argsort(&Vec::from_iter(tests.iter().map(|(score, _)| -score)))[0];
    let (score, correlation) = tests[worst];
    let p_value = (normal_tail(score) * tests.len() as f64).min(1.0);
    Ok(Whiteness { p_value, worst, correlation })
}

/// The statistic as a normal score, and the largest autocorrelation in it.
fn ljung_box(sample: &Sample, residuals: MatRef<f64>) -> (f64, f64) {
    let variance = residuals.squared_norm_l2() / residuals.nrows() as f64;
    let (mut statistic, mut largest) = (0.0, 0.0_f64);
    for distance in 1..=sample.order + FURTHER_LAGS {
        let (mut sum, mut pairs, mut start) = (0.0, 0, 0);
        for run in &sample.runs {
            if let Some(count) = run.len().checked_sub(distance) {
                let from = |row| residuals.col(0).subrows(row, count);
                sum += from(start).transpose() * from(start + distance);
                pairs += count;
            }
            start += run.len();
        }
        let correlation = sum / (pairs.max(1) as f64 * variance);
        statistic += pairs as f64 * correlation * correlation;
        largest = largest.max(correlation.abs());
    }
    (chi_square_score(statistic, FURTHER_LAGS as f64), largest)
}
