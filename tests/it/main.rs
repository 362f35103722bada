//! One binary for every integration test, since each further one costs a link.

mod agent;
mod agent_cell;
mod agent_phi;
mod backends;
mod baselines;
mod cli;
mod data;
mod docs;
mod logistic;
mod measures;
mod model_files;
mod plain;
mod properties;
mod random_input;
mod reservoir;
mod retrieval;
mod stored;
mod support;
mod sweep;
mod tables;
