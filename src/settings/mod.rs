//! Every setting, declared once.
//!
//! Each experiment has a table, written with `settings!`. The flags and their help, links, settings
//! files, validation, the page's controls and `docs/settings.md` are all made from it. The tables here
//! are those that the layers under `experiment` read too. Any other stands in its experiment's module.

#[macro_use]
mod choices;
#[macro_use]
mod declare;
#[macro_use]
mod network;
mod adapt;
mod agent;
mod atoms;
mod body;
mod cells;
mod forecast;
mod group;
mod link;
mod logistic;
mod ngram;
mod phi;
mod preparation;
mod reading;
mod reservoir;
mod scoreboard;
mod spelling;
mod table;
mod text;
mod transformer;
mod upgrade;
mod values;
mod writing;

pub use adapt::{AdaptSettings, Fault, Lesion, PracticeSettings};
pub use agent::{Actuator, AgentSettings, Clock, Damage, Event, WorldKind};
pub use atoms::AtomsSettings;
pub use body::{Body, Mishap, TimedMishap};
pub use cells::{Cell, CellChoice};
pub use choices::{Choice, Choices, Switch};
pub(crate) use declare::{assign, insert};
pub use forecast::{ForecastSettings, SignalMeasure, Simulation};
pub use group::GroupSettings;
pub use link::{FORMAT, Link};
pub use logistic::{LogisticSettings, StateFormat};
pub(crate) use network::MAX_UNITS;
pub use network::{BackendChoice, NetworkSettings, ReservoirCut, Topology, Variant};
pub use ngram::{NgramSettings, Smoothing};
pub use phi::{DataCut, PhiMeasure, PhiSettings, Ranking, TableSettings};
pub use preparation::{Cleaning, PreparationSettings};
pub use reading::{Decimal, Gaps, Header, Layout, ReadingSettings};
pub use reservoir::{Measure, ReservoirSettings};
pub use scoreboard::ScoreboardSettings;
pub(crate) use spelling::text_of;
pub use table::{Kind, Placement, Setting, Table};
pub use text::TextSettings;
pub use transformer::TransformerSettings;
pub use values::{Conflict, Preset, Settings};
pub use writing::WritingSettings;
