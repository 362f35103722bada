//! Users' time series, from arrays, or from files as people save them: text tables, spreadsheets,
//! EDF recordings, and NumPy's and MATLAB's arrays.
//!
//! Each of the `formats` gives a frame, which holds every column as it is. `kinds` says what each
//! column holds, `roles` what it is used for, and `assemble` checks the rows into a [`Series`].
//! Whatever is left out on the way is named in a note.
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
mod clock;
mod column;
mod dates;
mod faults;
mod formats;
mod frame;
mod held;
mod holes;
mod join;
mod kinds;
mod labels;
mod loading;
mod read;
mod roles;
mod selection;
mod series;
mod steps;
mod survey;
mod values;

pub(crate) use formats::array_of_npy;
pub use held::{Cells, Held, Npy};
pub(crate) use read::check_hash;
pub use read::{column_names, hash};
pub(crate) use selection::{choose, place_of};
pub use series::Series;
pub(crate) use series::Stretch;
pub use survey::{ColumnRole, ColumnSurvey, Survey};
