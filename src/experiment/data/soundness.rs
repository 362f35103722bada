//! Finds what would make a figure meaningless, and names the columns that cause it.

use faer::{MatRef, Side};

use super::transitions::Centred;
use crate::{
    Measured, Undefined,
    math::{cholesky::Cholesky, statistics::argsort},
    phi::{Dynamics, Lagged},
    wording::{grouped, listed},
};

/// A mix of the columns that has less than this share of their variance is no variable at all.
const DEPENDENT: f64 = 1e-7;
/// Under this share a mix is pointed out, and refused if the file's rounding would explain it.
const WEAK: f64 = 1e-3;
/// Likewise for what the past leaves unexplained. Smooth signals leave little, and are sound.
const DETERMINED: f64 = 1e-12;
/// A column is named if its weight in such a mix is this share of the largest.
const INVOLVED: f64 = 0.1;

/// There must be more transitions than the past and the present have dimensions.
pub(super) fn check_count(transitions: usize, variables: usize, lag: usize) -> Measured<()> {
    let needed = 2 * variables + 5;
    if transitions >= needed {
        return Ok(());
    }
    Err(Undefined::new(format!(
        "fewer samples than dimensions: {variables} variables need at least {needed} transitions, \
         and at a lag of {lag} there are {}",
        grouped(transitions)
    )))
}

/// The system, and a note if it is sound but only just.
pub(super) fn check(data: &Centred, lagged: &Lagged) -> Measured<(Dynamics, Option<String>)> {
    let variables = lagged.variables();
    let variance = |v: usize| lagged.past()[(v, v)].min(lagged.present()[(v, v)]);
    if let Some(constant) = (0..variables).find(|&v| variance(v).is_nan() || variance(v) < 1e-20) {
        let [min, max] = data.ranges[constant];
        let when = if min == max { format!(", {min} in every row") } else { String::new() };
        return Err(Undefined::new(format!(
            "{} is constant{when}. Leave it out of columns",
            name(data, &[constant])
        )));
    }

    let correlation = lagged.standardized();
    let weakest = Mix::weakest(correlation.past())?;
    let rounding =
        |v: usize| (weakest.weights[v] * quantum(data, v) * data.scales[v]).powi(2) / variance(v);
    let rounding: f64 = (0..variables).map(rounding).sum::<f64>() / 12.0;
    let (columns, share) = (name(data, &weakest.involved()), weakest.variance.max(0.0));
    if share < DEPENDENT.max(WEAK.min(4.0 * rounding)) {
        return Err(Undefined::new(match weakest.involved().len() {
            2 => format!(
                "{columns} are duplicates, but for scale or rounding. Leave one out of columns"
            ),
            _ => format!(
                "{columns} are nearly dependent: a mix of them has only {share:.0e} of their \
                 variance, as after an average reference or beside a total. Leave one out of columns"
            ),
        }));
    }

    let past = Cholesky::new(correlation.past()).ok_or_else(dependent)?;
    let whitened = past.whiten(correlation.across());
    let unexplained =
        Mix::weakest((correlation.present() - whitened.transpose() * &whitened).as_ref())?;
    if unexplained.variance < DETERMINED {
        return Err(Undefined::new(format!(
            "the past determines {} exactly, as it does a count of time, a pure wave or a delayed \
             copy, so Φ is undefined. Leave one such column out of columns",
            name(data, &unexplained.involved())
        )));
    }
    let note = format!(
        "A mix of {columns} has only {share:.0e} of their variance, and every measure gives it full \
         weight. If that is a reference or rounding, leave one of them out."
    );
    Ok((Dynamics::new(lagged)?, (share < WEAK / 10.0).then_some(note)))
}

/// A combination of the variables, of length 1.
struct Mix {
    variance: f64,
    weights: Vec<f64>,
}

impl Mix {
    fn weakest(covariance: MatRef<f64>) -> Measured<Self> {
        let eigen = covariance.self_adjoint_eigen(Side::Lower).map_err(|_| dependent())?;
        Ok(Self {
            variance: eigen.S()[0],
            weights: eigen.U().col(0).iter().map(|w| w.abs()).collect(),
        })
    }

    fn involved(&self) -> Vec<usize> {
        let largest = self.weights[argsort(&self.weights)[self.weights.len() - 1]];
        (0..self.weights.len()).filter(|&v| self.weights[v] >= INVOLVED * largest).collect()
    }
}

/// The last decimal place that a variable's first values use, or 0 if they use many.
fn quantum(data: &Centred, variable: usize) -> f64 {
    let mut row = vec![0.0; variable + 1];
    let value = |place| {
        data.series.row(place, &mut row);
        row[variable]
    };
    let values = Vec::from_iter((0..data.series.rows().min(200)).map(value));
    let is_whole =
        |scale: &f64| values.iter().all(|v| (v * scale - (v * scale).round()).abs() < 1e-3);
    (0..7).map(|places| 10_f64.powi(places)).find(is_whole).map_or(0.0, f64::recip)
}

fn name(data: &Centred, variables: &[usize]) -> String {
    let roles = &data.series.roles;
    let mut named =
        Vec::from_iter(variables.iter().take(4).map(|&v| roles.describe(roles.variables[v])));
    if variables.len() > named.len() {
        named.push(format!("{} more", variables.len() - named.len()));
    }
    listed(&named)
}

fn dependent() -> Undefined {
    Undefined::new("the columns are dependent")
}
