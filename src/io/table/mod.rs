//! Users' time series, from arrays, or from CSV, TSV or .npy files as people save them.
//!
//! A reader gives rows of cells, `roles` says what each column is for, and `assemble` checks the
//! rows into a [`Series`]. Whatever is left out on the way is named in a note.
//!
//! ```
//! use phiscope::{settings::TableSettings, table::Series};
//!
//! let file = "Pilot study\nTime;Fz;Cz\n0,0;1,5;2\n0,1;0,5;3\n0,2;2,5;1\n";
//! let series = Series::read(file.as_bytes(), &TableSettings::default())?;
//! assert_eq!((series.rows(), series.names.join(" ")), (3, "Fz Cz".into()));
//! # Ok::<(), phiscope::Error>(())
//! ```

mod assemble;
mod cell;
mod delimited;
mod layout;
mod npy;
mod read;
mod roles;
mod rows;
mod series;
mod values;

pub(crate) use npy::matrix_of_npy;
pub(crate) use read::check_hash;
pub use read::{column_names, hash};
pub(crate) use roles::choose;
pub use series::Series;
pub(crate) use series::Stretch;
