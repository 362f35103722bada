//! The agent experiment: train, break an actuator, and time the repair, over cells and seeds.

mod claims;
mod findings;
mod health;
mod procedure;
mod race;
mod seed;
mod tally;

pub use claims::Claim;
pub use findings::Findings;
pub use procedure::{Agent, jobs, train};
pub use race::{Frame, Race};
pub use tally::{Band, Tally};
