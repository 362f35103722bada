//! Each unit's chance when only some of its inputs are known, and the others are averaged.

use super::{Candidate, masks::bits};

/// Tables over every way of knowing the inputs. A place has a digit in base 3 for each: 0 if it is
/// unknown, 1 if it is off and 2 if it is on.
pub(super) struct Repertoires {
    /// A set of units as such digits.
    ternary: Vec<usize>,
    /// `[unit][place]`: the chance of the unit's present value, and its logarithm.
    causes: Vec<Vec<(f64, f64)>>,
    /// `[unit][value][place]`: the chance of its next value, and its logarithm.
    effects: Vec<[Vec<(f64, f64)>; 2]>,
}

impl Repertoires {
    pub(super) fn new(candidate: &Candidate) -> Self {
        let ternary =
            (0..=candidate.all()).map(|set| bits(set).map(|unit| 3usize.pow(unit as u32)).sum());
        let logged = |chances: &[f64]| {
            averaged(chances).into_iter().map(|chance| (chance, libm::log2(chance))).collect()
        };
        let of_value = |own: &[[f64; 2]], value: usize| {
            logged(&Vec::from_iter(own.iter().map(|chances| chances[value])))
        };
        Self {
            ternary: ternary.collect(),
            causes: candidate.causes.iter().map(|own| logged(own)).collect(),
            effects: candidate
                .effects
                .iter()
                .map(|own| [0, 1].map(|value| of_value(own, value)))
                .collect(),
        }
    }

    fn place(&self, known: usize, state: usize) -> usize {
        self.ternary[known] + self.ternary[known & state]
    }

    /// A unit's chance of its present value, and its logarithm, given the past state of the `known` units.
    pub(super) fn cause(&self, unit: usize, known: usize, state: usize) -> (f64, f64) {
        self.causes[unit][self.place(known, state)]
    }

    /// A unit's chance of a next value, and its logarithm, given the state of the `known` units.
    pub(super) fn effect(
        &self,
        unit: usize,
        value: usize,
        known: usize,
        state: usize,
    ) -> (f64, f64) {
        self.effects[unit][value][self.place(known, state)]
    }
}

/// From a table by state to one by place.
fn averaged(table: &[f64]) -> Vec<f64> {
    if table.len() == 1 {
        return table.to_vec();
    }
    let (off, on) = table.split_at(table.len() / 2);
    let (off, on) = (averaged(off), averaged(on));
    let unknown = off.iter().zip(&on).map(|(off, on)| (off + on) / 2.0);
    unknown.chain(off.iter().chain(&on).copied()).collect()
}
