//! One binary for every integration test, since each further one costs a link.

mod agent;
mod agent_cell;
mod agent_phi;
mod backends;
mod baselines;
mod cli;
mod docs;
mod logistic;
mod model_files;
mod plain;
mod properties;
mod reservoir;
mod support;
mod sweep;
