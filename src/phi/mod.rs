//! Integrated information, and its proxies.
//!
//! [`exact`] is the theory's own Φ, for small networks of binary units. Five Gaussian measures come from one [`Lagged`] covariance and a [`Partition`], which
//! [`search`] can find. [`auto`] is the RIIU's statistic of a single covariance. [`causal`] is no Φ:
//! it cuts a network's wires, where the others only watch its states.
//!
//! ```
//! use phiscope::phi::{Autoregression, Dynamics, Partition};
//! use phiscope::settings::PhiMeasure;
//!
//! // Two nodes that share noise, and do not touch each other.
//! let dynamics = Dynamics::new(&Autoregression::pair(0.0, 0.8).lagged(1))?;
//! let phi = |measure| dynamics.phi(measure, &Partition::halves(2));
//! assert!(phi(PhiMeasure::StochasticInteraction)? > 0.7);
//! assert!(phi(PhiMeasure::Geometric)? < 1e-9);
//! # Ok::<(), String>(())
//! ```

pub mod auto;
pub mod causal;
pub mod exact;
pub(crate) mod gaussian;
mod partition;

pub use gaussian::{
    atoms,
    autoregression::Autoregression,
    dynamics::{Anatomy, Dynamics},
    lagged::Lagged,
    search,
};
pub use partition::Partition;
