//! The information atoms of every pair of some variables, and how they are written down.

use super::soundness::check_count_of;
use crate::{
    Measured, Undefined,
    experiment::Sheet,
    figure::{Figure, Note, Unit},
    math::statistics::mean,
    phi::{atoms::Atoms, gaussian::sample::Sample},
    wording::{grouped, quoted},
};

/// A name in a result, a label, and how it is had from a pair's atoms.
type Summary = (&'static str, &'static str, fn(&Atoms) -> f64);

/// The quantities that are given as matrices.
pub(super) const SUMMARIES: [Summary; 3] = [
    ("synergy", "Synergy", Atoms::synergy),
    ("redundancy", "Redundancy", Atoms::redundancy),
    ("phi_r", "Revised Φ (Φ_R)", Atoms::phi_r),
];

pub(super) const CAVEAT: &str = "Atoms describe a pair, and are no test of coupling. Two unrelated \
    variables have synergy if both have a memory: twice what the more forgetful one's past tells of \
    its present. Φ_R is 0 for such a pair, but it counts shared noise and mixed sources.";

/// Every pair's atoms.
#[derive(Debug, Clone)]
pub struct Decomposition {
    /// Of the variables.
    pub names: Vec<String>,
    /// Each variable with each later one. A pair has no atoms if one is a copy of the other.
    pub pairs: Vec<([usize; 2], Option<Atoms>)>,
    /// How many transitions they rest on.
    pub transitions: usize,
}

impl Decomposition {
    /// The past is one row, whatever the sample's order.
    pub(super) fn new(sample: &Sample, names: Vec<String>) -> Measured<Self> {
        let (sample, n) = (sample.at(sample.lag, 1), sample.variables());
        check_count_of(2, &sample)?;
        let lagged = sample.lagged();
        let pairs = (0..n).flat_map(|x| (x + 1..n).map(move |y| [x, y]));
        let pairs = pairs.map(|pair| (pair, Atoms::new(&lagged, pair))).collect();
        Ok(Self { names, pairs, transitions: sample.count() })
    }

    /// Over the pairs that have atoms.
    pub fn mean(&self, of: impl Fn(&Atoms) -> f64) -> Measured<f64> {
        mean(self.pairs.iter().filter_map(|(_, atoms)| atoms.as_ref().map(&of))).ok_or_else(|| {
            Undefined::new("in every pair, one variable or their past determines the other")
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        for (name, label, of) in SUMMARIES {
            let figure = Figure::new(format!("{label}, mean of pairs"), Unit::Bits, self.mean(of));
            let figure = figure.headline().with_caveats([Note::new("atoms", CAVEAT)]);
            sheet.show(&format!("{name}_bits"), &figure);
            sheet.series(&format!("{name}_matrix_bits"), self.matrix(of));
        }
        sheet.fact("atom_variables", self.names.clone());
        for (side, name) in ["pair_x", "pair_y"].into_iter().enumerate() {
            sheet.series(name, self.pairs.iter().map(|(pair, _)| pair[side] + 1));
        }
        let mut means = Vec::new();
        for (place, name) in Atoms::names().enumerate() {
            let of = |atoms: &Atoms| atoms.bits()[place];
            let label = format!("The atom {name}, mean of pairs");
            let mean = self.mean(of);
            sheet.record(&format!("{name}_bits"), &Figure::new(label, Unit::Bits, mean.clone()));
            let each = self.pairs.iter().map(|(_, atoms)| atoms.as_ref().map(of));
            sheet.series(&format!("pair_{name}_bits"), each);
            means.extend(mean.map(|bits| format!("{name} {bits:7.4}")));
        }
        for (line, means) in means.chunks(4).enumerate() {
            sheet.line(if line == 0 { "Atoms, mean of pairs" } else { "" }, means.join("   "));
        }

        let mut without = self.pairs.iter().filter(|(_, atoms)| atoms.is_none());
        if let Some((pair, _)) = without.next() {
            let ([x, y], count) = (pair.map(|own| quoted(&self.names[own])), 1 + without.count());
            let text = format!(
                "Pairs with no atoms: {}, such as {x} and {y}. One variable or their past determines \
                 the other exactly.",
                grouped(count)
            );
            sheet.note(Note::new("atoms", text));
        }
    }

    /// It is symmetric, with 0 on its diagonal.
    fn matrix(&self, of: fn(&Atoms) -> f64) -> Vec<Vec<Option<f64>>> {
        let mut matrix = vec![vec![Some(0.0); self.names.len()]; self.names.len()];
        for &([x, y], atoms) in &self.pairs {
            matrix[x][y] = atoms.as_ref().map(of);
            matrix[y][x] = matrix[x][y];
        }
        matrix
    }
}
