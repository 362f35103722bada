//! One binary for every integration test, since each further one costs a link.

mod cli;
mod docs;
mod support;
