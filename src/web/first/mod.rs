//! The wasm that the page loads at once: every settings table, and all that reads a text.

mod host;
mod reservoir;
mod scoreboard;
mod settings;
mod text;

use super::{from_link, to_js};
