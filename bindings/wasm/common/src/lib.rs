//! What phiscope's wasm modules share. Settings cross as links, and results as plain objects whose
//! TypeScript types tsify writes.
//!
//! The page has a module for each group of views, so that none waits for another's code. The npm
//! library has one of its own, with every experiment in it.

#[cfg(not(target_feature = "simd128"))]
compile_error!(
    "phiscope's wasm needs SIMD, without which it is several times slower. Build it with \
     `cargo xtask build`, and unset RUSTFLAGS, which replaces the flags in .cargo/config.toml"
);

mod control;
mod host;
mod lab;
mod values;

pub use control::{JsControl, Paced};
pub use host::{JsHost, NoHost};
pub use lab::{Purpose, run_task, wired};
pub use values::{Result, Thrown, caught, from_bytes, from_js, from_link, to_bytes, to_js};

/// Makes a panic say why in the console.
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
