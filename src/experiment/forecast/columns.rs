//! Which columns are read and forecast, and the scale that each is brought to.

use std::ops::Range;

use crate::{
    Error, Result,
    table::{Series, choose, place_of},
    wording::{listed, quoted},
};

/// A spread this small beside the mean is the rounding of a constant.
const MIN_SPREAD: f64 = 1e-12;
/// Standardized values are kept within this, so that they and their products stay finite.
const MAX_MAGNITUDE: f64 = 1e15;

/// The inputs come first, and then any target that is not among them.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Columns {
    pub names: Vec<String>,
    pub inputs: usize,
    /// The targets' places.
    pub targets: Vec<usize>,
    /// Of the training part.
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
}

impl Columns {
    /// `lists` names the inputs and the targets. It gives each column's place in the series too.
    pub(super) fn new(
        series: &Series,
        lists: [&str; 2],
        training: Range<usize>,
    ) -> Result<(Self, Vec<usize>)> {
        let pick = |setting, list| match choose(setting, list, &series.names) {
            Ok(places) if places.is_empty() => Ok(Vec::from_iter(0..series.names.len())),
            // The reader may have left the column out, and then says why.
            Err(error) if !series.notes.is_empty() => {
                Err(Error::Input(format!("{error}. {}", series.notes.join(" "))))
            }
            chosen => chosen,
        };
        let (mut places, targets) = (pick("inputs", lists[0])?, pick("target", lists[1])?);
        let inputs = places.len();
        let mut own_place = |target: usize| {
            places.iter().position(|&place| place == target).unwrap_or_else(|| {
                places.push(target);
                places.len() - 1
            })
        };
        let targets = Vec::from_iter(targets.into_iter().map(&mut own_place));

        let (means, deviations) = spreads(series, &places, training);
        let names = Vec::from_iter(places.iter().map(|&place| series.names[place].clone()));
        if let Some(column) =
            (0..names.len()).find(|&column| deviations[column] <= MIN_SPREAD * means[column].abs())
        {
            let (role, so) = match targets.contains(&column) {
                true => (
                    "target",
                    "there is nothing to learn of it. Name others with target and inputs",
                ),
                false => ("input", "it tells the reservoir nothing. Name others with inputs"),
            };
            return Err(Error::Input(format!(
                "the {role} {} is constant in the training part, so {so}",
                quoted(&names[column])
            )));
        }
        Ok((Self { names, inputs, targets, means, deviations }, places))
    }

    /// Each column's place in another series. It may lack the targets that are not inputs, and then
    /// only the inputs' places are given.
    pub(super) fn places_in(&self, series: &Series) -> Result<Vec<usize>> {
        let place = |name: &String| place_of(series.names.iter(), name);
        let by_name =
            |count: usize| self.names[..count].iter().map(place).collect::<Option<Vec<_>>>();
        let has_no_names =
            |names: &[String]| names.iter().all(|name| name.parse::<usize>().is_ok());
        let in_order = (has_no_names(&series.names) || has_no_names(&self.names))
            && series.names.len() == self.inputs;
        let found = by_name(self.names.len())
            .or(by_name(self.inputs))
            .or(in_order.then(|| Vec::from_iter(0..self.inputs)));
        found.ok_or_else(|| {
            let [needed, found] = [&self.names[..self.inputs], &series.names].map(|names| {
                listed(&Vec::from_iter(names.iter().take(12).map(|name| quoted(name))))
            });
            Error::Input(format!("the model reads the columns {needed}, and it has {found}"))
        })
    }

    /// Every row, standardized. A column with no place is left at 0.
    pub(super) fn standardized(&self, series: &Series, places: &[usize]) -> Vec<f32> {
        let mut values = vec![0.0; series.rows() * self.names.len()];
        for (row, own) in values.chunks_mut(self.names.len()).enumerate() {
            for (column, (value, &place)) in own.iter_mut().zip(places).enumerate() {
                *value = self.standard(column, series.value(row, place));
            }
        }
        values
    }

    /// A value of a column, standardized.
    pub(super) fn standard(&self, column: usize, value: f64) -> f32 {
        let deviations = (value - self.means[column]) / self.deviations[column];
        deviations.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) as f32
    }

    /// A standardized value of a column, in its own unit.
    pub(super) fn restored(&self, column: usize, value: f64) -> f64 {
        self.means[column] + self.deviations[column] * value
    }

    /// For each input, its place among the targets, if they are all forecast.
    pub(super) fn feedback(&self) -> Option<Vec<usize>> {
        (0..self.inputs)
            .map(|input| self.targets.iter().position(|&target| target == input))
            .collect()
    }
}

/// Some columns' means and standard deviations, by Welford's method.
fn spreads(series: &Series, places: &[usize], rows: Range<usize>) -> (Vec<f64>, Vec<f64>) {
    let (mut means, mut squares) = (vec![0.0; places.len()], vec![0.0; places.len()]);
    for (count, row) in (1_u32..).zip(rows.clone()) {
        for ((mean, square), &place) in means.iter_mut().zip(&mut squares).zip(places) {
            let value = series.value(row, place);
            let before: f64 = value - *mean;
            *mean += before / f64::from(count);
            *square += before * (value - *mean);
        }
    }
    (means, squares.into_iter().map(|square: f64| (square / rows.len() as f64).sqrt()).collect())
}
