//! The wasm that the page loads at once: every settings table, and the reservoir.

mod reservoir;
mod settings;
