//! The integrated information decomposition (ΦID) of a pair of variables, x and y, after Mediano and
//! others, "Beyond integrated information: a taxonomy of information dynamics phenomena" (2019).
//!
//! The pair can hold information in four ways: redundantly in both (r), only in x, only in y, or
//! synergistically in the two together (s). An atom is what passes from one of these ways in the past
//! to one in the present, so there are 16. Redundancy is taken as the least mutual information.
//!
//! ```
//! use phiscope::phi::{Autoregression, atoms::Atoms};
//!
//! let atoms = Atoms::new(&Autoregression::pair(0.3, 0.0).lagged(1), [0, 1]).unwrap();
//! assert!(atoms.phi_r() > 0.1);
//! ```

use super::lagged::Lagged;

/// The four ways, as the atoms' names spell them.
const WAYS: [char; 4] = ['r', 'x', 'y', 's'];
const REDUNDANT: usize = 0;
const SYNERGISTIC: usize = 3;
/// A determinant of correlations that is under this is rounding noise.
const SINGULAR: f64 = 1e-10;

/// A pair's atoms in bits, by the way in the past and then the way in the present.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Atoms(pub [[f64; 4]; 4]);

impl Atoms {
    /// Of two variables of a system, from the latest moment of their past. There are none if either
    /// is constant, or is determined by the other or by their past.
    pub fn new(lagged: &Lagged, pair: [usize; 2]) -> Option<Self> {
        let [xx, xy, xs, yx, yy, ys, sx, sy, ss] = informations(lagged, pair)?;
        // Each way's own information, with that of every way beneath it.
        let with_least = |[x, y, s]: [f64; 3]| [x.min(y), x, y, s];
        let [x, y, s] = [[xx, xy, xs], [yx, yy, ys], [sx, sy, ss]].map(with_least);
        let totals = [std::array::from_fn(|to| x[to].min(y[to])), x, y, s];
        // Möbius inversion, over the present's ways and then over the past's.
        let own = |[r, x, y, s]: [f64; 4]| [r, x - r, y - r, s - x - y + r];
        let totals = totals.map(own);
        let by_present = [0, 1, 2, 3].map(|to| own(totals.map(|from| from[to])));
        Some(Self([0, 1, 2, 3].map(|from| by_present.map(|to| to[from]))))
    }

    /// Each atom's name, in the order of [`bits`](Self::bits). `xts` is "x to synergy".
    pub fn names() -> impl Iterator<Item = String> {
        WAYS.into_iter().flat_map(|from| WAYS.map(|to| format!("{from}t{to}")))
    }

    /// All 16. They add up to what the pair's past tells of its present.
    pub fn bits(&self) -> &[f64] {
        self.0.as_flattened()
    }

    /// What either variable holds, and goes on holding: `rtr`.
    pub fn redundancy(&self) -> f64 {
        self.0[REDUNDANT][REDUNDANT]
    }

    /// What only the two together hold, and go on holding: `sts`.
    pub fn synergy(&self) -> f64 {
        self.0[SYNERGISTIC][SYNERGISTIC]
    }

    /// Φ_R is whole-minus-sum with the redundancy added back, which that takes off twice.
    pub fn phi_r(&self) -> f64 {
        let of_itself = |way: usize| {
            let ways = [REDUNDANT, way];
            ways.iter().flat_map(|&from| ways.map(|to| self.0[from][to])).sum::<f64>()
        };
        self.bits().iter().sum::<f64>() - of_itself(1) - of_itself(2) + self.redundancy()
    }
}

/// What the past of x, of y and of both tells of the present of x, of y and of both, in bits.
fn informations(lagged: &Lagged, [x, y]: [usize; 2]) -> Option<[f64; 9]> {
    let (joint, present) = (lagged.joint(), lagged.past().nrows());
    let correlation = |a: usize, b: usize| joint[(a, b)] / (joint[(a, a)] * joint[(b, b)]).sqrt();
    let [before, now] = [0, present].map(|first| correlation(first + x, first + y));
    let [[xx, xy], [yx, yy]] = [x, y].map(|from| [x, y].map(|to| correlation(from, present + to)));

    // The covariance that two variables with a correlation of r explain in two others.
    let explained = |[a, b]: [f64; 2], [c, d]: [f64; 2], r: f64| {
        (a * c + b * d - r * (a * d + b * c)) / (1.0 - r * r)
    };
    let left = |with_both: [f64; 2], r: f64| 1.0 - explained(with_both, with_both, r);
    let [sx, sy] = [[xx, yx], [xy, yy]].map(|to| left(to, before));
    let [xs, ys] = [[xx, xy], [yx, yy]].map(|from| left(from, now));
    let noise = sx * sy - (now - explained([xx, yx], [xy, yy], before)).powi(2);
    let is_sound =
        [1.0 - before * before, 1.0 - now * now, sx, sy, noise].map(|own| own > SINGULAR);

    // The share of a variance, or of a determinant, that is left unexplained.
    let [xx, xy, yx, yy] = [xx, xy, yx, yy].map(|r| 1.0 - r * r);
    let shares = [xx, xy, xs, yx, yy, ys, sx, sy, noise / (1.0 - now * now)];
    (is_sound == [true; 5]).then(|| shares.map(|share| -libm::log2(share) / 2.0))
}
