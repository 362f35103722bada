//! Binary units, each with its own chance of being on given the last state of all.

use std::collections::BTreeSet;

use ndarray::{AsArray, Ix2};

use super::{Candidate, MAX_UNITS, evaluate, masks::subsets};
use crate::{Error, Result, Unattended, control::at_once, wording::grouped};

/// A table's chances may be off by this much, as they are when written with few digits.
const ROUNDING: f64 = 1e-3;

/// A network of binary units that are independent given the past.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// `[unit][state]`: the chances of being off and on next. Both are kept, since 1 − p loses a small one.
    pub(super) chances: Vec<Vec<[f64; 2]>>,
}

impl Network {
    /// From each unit's chance of being on after each state.
    pub fn from_fn(units: usize, on: impl Fn(usize, u32) -> f64) -> Result<Self> {
        Self::of_chances(units, |unit, state| {
            let on = on(unit, state as u32);
            [1.0 - on, on]
        })
    }

    /// From `weights[(from, to)]` and a bias for each unit. States count as ±1, and the chance of being
    /// on is the logistic function of `slope` times the weighted sum.
    pub fn from_weights<'a>(
        weights: impl AsArray<'a, f64, Ix2>,
        biases: &[f64],
        slope: f64,
    ) -> Result<Self> {
        let weights = weights.into();
        if weights.dim() != (biases.len(), biases.len()) {
            return Err(Error::Input("the weights need a row and a column for each bias".into()));
        }
        Self::of_chances(biases.len(), |unit, state| {
            let signed = |(from, &weight): (usize, &f64)| {
                if state >> from & 1 == 1 { weight } else { -weight }
            };
            let sum =
                biases[unit] + weights.column(unit).iter().enumerate().map(signed).sum::<f64>();
            let odds = libm::exp(-(slope * sum).abs());
            let [less, more] = [odds, 1.0].map(|share| share / (1.0 + odds));
            if sum > 0.0 { [less, more] } else { [more, less] }
        })
    }

    /// From a transition table with a row for each state, the first unit changing fastest. It has a
    /// column for each unit, or one for each next state.
    pub fn from_table<'a>(table: impl AsArray<'a, f64, Ix2>) -> Result<Self> {
        let table = table.into();
        let ((rows, columns), refuse) = (table.dim(), |flaw: String| Err(Error::Input(flaw)));
        let units = rows.trailing_zeros() as usize;
        if rows < 2 || !rows.is_power_of_two() {
            return refuse(format!(
                "it has {} rows, which is no power of two. It needs one for each state of the units",
                grouped(rows)
            ));
        }
        if columns != units && columns != rows {
            return refuse(format!(
                "its {rows} rows are the states of {units} units, so it needs {units} columns, one for each unit, or {rows}, one for each next state. It has {columns}"
            ));
        }
        if let Some(((row, column), value)) =
            table.indexed_iter().find(|(_, value)| !(-1e-12..=1.0 + 1e-12).contains(*value))
        {
            return refuse(format!(
                "row {}, column {} has {value}, which is not a chance from 0 to 1",
                row + 1,
                column + 1
            ));
        }
        let table = table.mapv(|chance| chance.clamp(0.0, 1.0));
        if columns == units {
            return Self::from_fn(units, |unit, state| table[(state as usize, unit)]);
        }
        let sums = Vec::from_iter(table.rows().into_iter().map(|row| row.sum()));
        if let Some(row) = sums.iter().position(|sum| (sum - 1.0).abs() > ROUNDING) {
            return refuse(format!(
                "row {} sums to {:.6}, and the chances of the next states must sum to 1",
                row + 1,
                sums[row]
            ));
        }
        let network = Self::of_chances(units, |unit, state| {
            let mut chances = [0.0; 2];
            table
                .row(state)
                .iter()
                .enumerate()
                .for_each(|(next, chance)| chances[next >> unit & 1] += chance);
            chances.map(|chance| chance / (chances[0] + chances[1]))
        })?;
        match table.indexed_iter().find(|&((state, next), chance)| {
            (chance - network.chance(state, next)).abs() > ROUNDING
        }) {
            Some(((state, next), chance)) => refuse(format!(
                "its units are not independent given the past. Row {}, column {} has {chance}, and the units' own chances give {:.6}",
                state + 1,
                next + 1,
                network.chance(state, next)
            )),
            None => Ok(network),
        }
    }

    fn of_chances(units: usize, chances: impl Fn(usize, usize) -> [f64; 2]) -> Result<Self> {
        Self::check_size(units)?;
        let own = |unit| Vec::from_iter((0..1 << units).map(|state| chances(unit, state)));
        let chances = Vec::from_iter((0..units).map(own));
        let is_sound =
            chances.iter().flatten().flatten().all(|chance| (0.0..=1.0).contains(chance));
        is_sound
            .then_some(Self { chances })
            .ok_or(Error::Input("a chance is not from 0 to 1".into()))
    }

    pub(crate) fn check_size(units: usize) -> Result<()> {
        let refusal = || {
            format!(
                "the network has {} units, and from 1 to {MAX_UNITS} are allowed",
                grouped(units)
            )
        };
        (1..=MAX_UNITS).contains(&units).then_some(()).ok_or_else(|| Error::Input(refusal()))
    }

    /// How many units it has.
    pub fn units(&self) -> usize {
        self.chances.len()
    }

    /// A unit's chance of being on after a state.
    pub fn on(&self, unit: usize, state: usize) -> f64 {
        self.chances[unit][state][1]
    }

    /// The chance that one state is followed by another.
    pub(super) fn chance(&self, state: usize, next: usize) -> f64 {
        self.chances.iter().enumerate().map(|(unit, own)| own[state][next >> unit & 1]).product()
    }

    /// Whether any state leads to this one. A state that none leads to has no causes.
    pub fn can_reach(&self, state: usize) -> bool {
        (0..1 << self.units()).any(|before| self.chance(before, state) > 0.0)
    }

    /// The states that can be reached, in rising order.
    pub(crate) fn reachable(&self) -> Vec<usize> {
        let all = (1 << self.units()) - 1;
        let mut is_reached = vec![false; all + 1];
        let mut seen = BTreeSet::new();
        for before in 0..=all {
            let may = |value: usize| {
                let units = self.chances.iter().enumerate();
                units
                    .map(|(unit, own)| usize::from(own[before][value] > 0.0) << unit)
                    .sum::<usize>()
            };
            let (sure, free) = (all & !may(0), may(0) & may(1));
            if seen.insert((sure, free)) {
                subsets(free).for_each(|on| is_reached[sure | on] = true);
            }
        }
        (0..=all).filter(|&state| is_reached[state]).collect()
    }

    /// Whether one unit's state ever changes another's chance.
    pub fn has_wire(&self, from: usize, to: usize) -> bool {
        let own = &self.chances[to];
        (0..own.len()).any(|state| (own[state][1] - own[state ^ 1 << from][1]).abs() > 1e-12)
    }

    /// φ_s of the whole network in a state, in bits.
    pub fn system_phi(&self, state: usize) -> Result<f64> {
        let whole = Candidate::new(self, (1 << self.units()) - 1, state)?;
        Ok(at_once(evaluate(&whole, &Unattended))?.phi)
    }
}
