//! Φ of several recordings, and how it differs between two conditions across them.
//!
//! The files are sorted into [`Subject`]s. Each is measured by itself into a [`Member`], which is
//! small, so that only a few recordings are ever in memory. The members make a [`Cohort`].

mod cohort;
mod comparison;
mod findings;
mod member;
mod procedure;
mod subjects;

pub use cohort::Cohort;
pub use comparison::Comparison;
pub use findings::Findings;
pub use member::{Figures, Member, Row};
pub use procedure::Group;
pub use subjects::{Contents, Subject};
