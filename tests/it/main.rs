//! One binary for every integration test, since each further one costs a link.

mod adapt;
mod agent;
mod agent_cell;
mod agent_phi;
mod atoms;
mod baselines;
mod calibration;
mod cleaning;
mod cli;
mod components;
mod control;
mod data;
mod destinations;
mod docs;
#[cfg(target_os = "linux")]
mod driver_reset;
mod exact;
mod forecast;
mod group;
mod integration;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod logistic;
mod measures;
mod model_files;
mod properties;
mod random_input;
mod reservoir;
mod retrieval;
mod stored;
mod streams;
mod support;
mod sweep;
mod sweep_figures;
mod sweep_plots;
mod table_columns;
mod table_formats;
mod table_plain_rows;
mod tables;
#[path = "../../src/testing.rs"]
mod testing;
mod wiring;
