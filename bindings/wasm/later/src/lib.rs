//! The wasm that is loaded when a view needs it: the agents, and the reader of tables.

mod adapt;
mod agent;
mod data;
mod group;
mod network;
mod survey;
