//! The exact Φ of integrated information theory 4.0, for binary units.
//!
//! The source is Albantakis et al., *Integrated information theory (IIT) 4.0*, PLOS Computational
//! Biology 19, 2023. A set of units is a bit mask, and so is a state, with the first unit lowest.
//!
//! ```
//! use phiscope::phi::exact::Network;
//!
//! // A ring of three units, each of which copies the one before it.
//! let ring = Network::from_fn(3, |unit, state| f64::from(state >> ((unit + 2) % 3) & 1))?;
//! assert_eq!(ring.system_phi(0b001)?, 2.0);
//! # Ok::<(), phiscope::Error>(())
//! ```

mod candidate;
mod complexes;
mod distinctions;
mod listing;
mod masks;
mod network;
mod relations;
mod repertoires;
mod structure;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use candidate::Candidate;
pub(crate) use complexes::{Complexes, complexes};
pub(crate) use listing::list_partitions;
pub(crate) use masks::{bits, expand};
pub use network::Network;
pub(crate) use structure::{Distinction, Structure, unfold};
pub(crate) use system::{System, evaluate};

/// The most units of a network, of one whose complexes are found, and of a system whose structure is.
pub(crate) const MAX_UNITS: usize = 16;
pub(crate) const MAX_COMPLEX_UNITS: usize = 14;
pub(crate) const MAX_STRUCTURE_UNITS: usize = 10;
/// The most whose partitions are listed one by one.
pub(crate) const MAX_LISTED_UNITS: usize = 8;

/// The past and the future, in that order wherever there is one of each.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Cause,
    Effect,
}

const SIDES: [Side; 2] = [Side::Cause, Side::Effect];

/// Under this many bits, a figure is the rounding of 0.
const ZERO: f64 = 1e-13;

/// How far from a figure another may be, and still tie with it.
fn slack(figure: f64) -> f64 {
    ZERO + 1e-10 * figure.abs()
}

/// The items that tie for the greatest key.
fn greatest<T>(mut items: Vec<T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let best = items.iter().map(&key).fold(f64::NEG_INFINITY, f64::max);
    items.retain(|item| key(item) == best || key(item) >= best - slack(best));
    items
}
